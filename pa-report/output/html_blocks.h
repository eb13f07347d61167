/* Findings and charts of the model, as blocks for several pages. */
#ifndef PA_OUTPUT_HTML_BLOCKS_H
#define PA_OUTPUT_HTML_BLOCKS_H

#include "output/page.h"
#include "output/view.h"

/* These take the table. */
void html_blocks_table(Page *page, Table *table, PageTableKind kind);
void html_blocks_facts(Page *page, Table *facts);

void html_blocks_finding(Page *page, const View *view, const Finding *finding, gboolean with_place);

/* The context tree. */
void html_blocks_nest(Page *page, const View *view);

/* The first `count` of the hottest loops: by kind of code; and over threads and ranks. */
void html_blocks_split(Page *page, const View *view, guint count);
void html_blocks_spread(Page *page, const View *view, guint count);

#endif
