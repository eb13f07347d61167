/* Recognizes the body of an object loop in straight-line code, by the positions of its instructions. */
#ifndef PA_ORIGIN_PATTERNS_H
#define PA_ORIGIN_PATTERNS_H

#include "origin/survey.h"

/* What a copy of an object loop's body must hold. */
typedef struct {
    Part *loop;
    GArray *anchors, *loads;     /* keys */
    GArray *lines, *store_lines; /* keys of lines */
    GArray *operations;          /* signatures */
} Pattern;

/* The instructions of an instance in one basic block. */
typedef struct {
    const Instance *instance;
    const guint *insns;
    guint count;
} Run;

/* Sets the loop's `anchor` too. Clearing takes a pointer to a Pattern. */
Pattern patterns_describe(const Survey *survey, Part *loop);
void patterns_clear(gpointer data);

/* The instructions of a run that stand for iterations, as guint. Sets `fixed` if they are accesses at fixed
 * addresses. */
GArray *patterns_find_anchors(const Survey *survey, Run run, const Pattern *pattern, gboolean *fixed);

/* Whether a run has an anchor of one kind on one of these lines; and whether it has each operation. */
gboolean patterns_find_line(const Survey *survey, Run run, Anchor anchor, const GArray *lines);
gboolean patterns_find_operations(const Survey *survey, Run run, const Pattern *pattern);

#endif
