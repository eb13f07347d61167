/* What is worth a look in a run, each with its evidence and what to try. docs/findings.md has the rules. */
#ifndef PA_ANALYSIS_FINDINGS_H
#define PA_ANALYSIS_FINDINGS_H

#include "model/model.h"

typedef struct {
    const ModelLoop *loop;
    double stake; /* the seconds spent in the code concerned: the most that a remedy could save */
    const char *title;
    char *evidence, *remedy;
    const ModelFile *file; /* with `line`: the line to blame, or else the loop's first */
    guint line;
} Finding;

/* A GArray of Finding, the largest stake first. */
GArray *findings_collect(const Model *model);

#endif
