/* What was built and run, and how far its figures can be trusted. The caller frees each result. */
#ifndef PA_OUTPUT_RUN_FACTS_H
#define PA_OUTPUT_RUN_FACTS_H

#include "output/view.h"

/* The programs that ran, or what was inspected, and the release. */
char *run_facts_title(const Model *model);

/* "3 runs, 12 processes, 48 threads" */
char *run_facts_extent(const Model *model);

/* Lists of facts. */
Table *run_facts_header(const View *view);
Table *run_facts_trust(const View *view);

/* The notes of one kind, with their subjects. */
Table *run_facts_notes(const Model *model, ModelNoteKind kind, guint limit);

/* Why no loop is shown; NULL if some are. */
const char *run_facts_why_empty(const Model *model);

/* Why a file's text is not shown; NULL if it is. */
const char *run_facts_why_no_source(const ModelFile *file);

#endif
