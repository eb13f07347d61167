/* A tree of times: each box is as wide as its total, and hangs under the one that holds it. */
#ifndef PA_CHART_ICICLE_H
#define PA_CHART_ICICLE_H

#include "chart/chart.h"

typedef struct {
    guint depth;
    double start, width; /* as ratios of the whole */
    Ink ink;
    const char *label, *short_label; /* the second is for a box that cannot hold the first */
    const char *tip, *link;          /* the link may be NULL */
} Icicle;

Chart *icicle_draw(const Icicle *icicles, guint count, const ChartKey *keys, guint key_count);

#endif
