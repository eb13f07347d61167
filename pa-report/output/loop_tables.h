/* What is told of one source loop, for the listing and the pages alike. The caller frees each result. */
#ifndef PA_OUTPUT_LOOP_TABLES_H
#define PA_OUTPUT_LOOP_TABLES_H

#include "output/view.h"

/* Its times, or why it has none; and its entries and iterations. Either may be "". */
char *loop_tables_time(const View *view, const ModelLoop *loop);
char *loop_tables_counts(const View *view, const ModelLoop *loop);

/* Whether it has anything to show beyond its marks. */
gboolean loop_tables_has_details(const View *view, const ModelLoop *loop);

Table *loop_tables_parts(const View *view, const ModelLoop *loop);
Table *loop_tables_distribution(const View *view, const ModelLoop *loop);

/* Facts: what the compiler said; and that with the code, the distribution, the events and the findings. */
Table *loop_tables_remarks(const View *view, const ModelLoop *loop);
Table *loop_tables_notes(const View *view, const ModelLoop *loop);

/* "9 instructions: 4 vector, 2 loads, 1 divide" */
char *loop_tables_mix(const ModelPart *part);

/* "1.3 cycles a trip by the table, 7.1 measured"; "" if the table has no cost for it. */
char *loop_tables_cost(const View *view, const ModelPart *part);

/* "loop", "block" or "call of memset" */
Label loop_tables_kind(const ModelPart *part);

/* Adds a cell for each event, and for each figure derived from them. */
void loop_tables_add_events(const View *view, Table *table, const double *events);

/* Adds facts on its least, mean and most time over ranks and threads. */
void loop_tables_add_spreads(Table *facts, const ModelLoop *loop);

#endif
