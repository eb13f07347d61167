/* Lays a file out in rows: its lines, with the loops that begin and end on each, and gaps for the rest. */
#ifndef PA_OUTPUT_ANNOTATE_H
#define PA_OUTPUT_ANNOTATE_H

#include "model/model.h"

/* A line has one row, or one for each loop that begins on it. */
typedef struct {
    guint line;
    guint skipped;           /* above 0: the row stands for that many lines from `line` on */
    const char *text;        /* NULL if it is not shown, or stood in the row before */
    const ModelLoop *begins; /* or NULL */
    const ModelLoop *inside; /* the innermost open loop, or NULL */
    guint depth;             /* the loops that are open, those that begin or end here included */
    guint ending;            /* how many of them end here */
} Row;

typedef struct {
    guint first, last;
} Lines;

/* Appends a loop's extent to a GArray of Lines, with a closing brace that follows it. */
void annotate_want(GArray *wanted, const ModelLoop *loop);

/* Gives a GArray of Row. The lines in `wanted`, a GArray of Lines that gets sorted, are shown if there is
 * text; and the first line of each loop among them, or with `all_loops` of each loop. */
GArray *annotate_file(const ModelFile *file, GArray *wanted, gboolean all_loops);

#endif
