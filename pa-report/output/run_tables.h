/* The tables of a whole run, for the listing and the pages alike. Those with a `limit` hold that many of the
 * largest rows. The caller frees each. */
#ifndef PA_OUTPUT_RUN_TABLES_H
#define PA_OUTPUT_RUN_TABLES_H

#include "output/view.h"

/* The share of the run below which a loop is not hot. */
#define RUN_TABLES_LEAST 0.001

/* How many of Model.hottest are hot, up to `limit`. */
guint run_tables_hot_count(const Model *model, guint limit);

/* Gives those of a loop's two spreads that tell something, and returns their number. */
guint run_tables_spreads(const ModelLoop *loop, const ModelSpread *spreads[2]);

/* The hottest loops; if nothing ran, those that have code, by position. A brief table fits a terminal. */
Table *run_tables_loops(const View *view, guint limit, gboolean brief);
Table *run_tables_ranges(const View *view);
Table *run_tables_spread(const View *view, guint limit);
Table *run_tables_functions(const View *view, guint limit);
Table *run_tables_calls(const View *view, guint limit);
Table *run_tables_outside(const View *view, guint limit);
Table *run_tables_tests(const View *view, guint limit);

/* The contexts that have at least the share `least` of the run. */
Table *run_tables_tree(const View *view, double least);

/* Facts: the meaning of each mark. */
Table *run_tables_legend(void);

/* The meanings of some marks on one line: "V8 vectorized, ...; U unrolled". The caller frees it. */
char *run_tables_explain_marks(const char *marks);

/* The same for all marks in the first `count` of Model.hottest. */
char *run_tables_explain_hottest(const Model *model, guint count);

#endif
