/* Numbers as people read them. Every format prints through these, so all show the same figures.
 * NAN means "not measured" and gives an empty text. */
#ifndef PA_TEXT_FIGURE_H
#define PA_TEXT_FIGURE_H

#include <glib.h>

/* Returned by value, so `figure_count(n).text` may stand as an argument but must not be kept. */
typedef struct {
    char text[40];
    double value;
} Figure;

Figure figure_count(double count);     /* 1,250,000 */
Figure figure_tally(gint64 count);     /* the same; a negative count was not measured */
Figure figure_number(double number);   /* 0.35, 12.5, 1,250: three digits, or the whole part */
Figure figure_seconds(double seconds); /* 1.96 s, 12.0 ms, 8.50 ns */
Figure figure_percent(double ratio);   /* 24.5%; <0.1% and >99.9% where rounding would say none or all */
Figure figure_error(double seconds);   /* ±90 ms */

/* part / whole, or NAN if there is no whole. */
double figure_ratio(double part, double whole);

/* "" or "s", to follow a noun. */
const char *figure_plural(double count);

#endif
