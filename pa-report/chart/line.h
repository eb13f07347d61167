/* One time over a series of releases, with error bars and marked points. */
#ifndef PA_CHART_LINE_H
#define PA_CHART_LINE_H

#include "chart/chart.h"

typedef struct {
    const char *label; /* under the axis; some are skipped when they are crowded */
    double seconds;    /* NAN leaves a gap */
    double error;      /* NAN or 0 for no error bar */
    const char *mark;  /* a few letters that flag the point, such as "V4 to S"; or NULL */
    const char *tip;   /* or NULL */
} LinePoint;

Chart *line_draw(const LinePoint *points, guint count);

#endif
