/* Horizontal bars of time: stacked by ink, and with the spread from least to most where there is one. */
#ifndef PA_CHART_BARS_H
#define PA_CHART_BARS_H

#include "chart/chart.h"

typedef struct {
    const char *label;
    const char *note;          /* stands after the bar */
    const char *link;          /* or NULL */
    double seconds[INK_COUNT]; /* the pieces of the bar */
    double least, most;        /* a whisker, if `most` is above 0 */
} Bar;

Chart *bars_draw(const Bar *bars, guint count, const ChartKey *keys, guint key_count);

#endif
