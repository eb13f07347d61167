/* A drawn chart: one SVG for light pages and one for dark, and the areas in it that have a tip or a link.
 * cairo draws text as paths and drops links, so pages lay the areas over the image. */
#ifndef PA_CHART_CHART_H
#define PA_CHART_CHART_H

#include <glib.h>

enum { CHART_WIDTH = 1100 };

/* All but the last stand for kinds of code wherever they appear. */
typedef enum {
    INK_VECTOR,
    INK_REMAINDER,
    INK_FALLBACK,
    INK_SCALAR,
    INK_FUNCTION,
    INK_SETUP,
    INK_OTHER,
    INK_COUNT
} Ink;

typedef struct {
    double x, y, width, height;
} Box;

typedef struct {
    Box box;
    char *tip, *link; /* the link may be NULL */
} ChartArea;

typedef struct {
    guint height;
    GString *light, *dark;
    GArray *areas; /* ChartArea */
} Chart;

/* An entry of a legend. */
typedef struct {
    const char *label;
    Ink ink;
} ChartKey;

void chart_free(Chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chart, chart_free)

#endif
