/* One HTML page, put together from blocks as XML and then given to the templates. docs/templates.md lists the
 * elements. All text is cleaned on the way in. A page counts its size, and takes no more rows once it is
 * full. */
#ifndef PA_OUTPUT_PAGE_H
#define PA_OUTPUT_PAGE_H

#include "chart/chart.h"
#include "output/site.h"
#include "text/table.h"

typedef struct Page Page;

typedef enum {
    PAGE_FIXED,   /* the order of the rows has a meaning */
    PAGE_SORTED,  /* script may sort them */
    PAGE_FILTERED /* and filter them */
} PageTableKind;

/* `name` is the file's, without ".html". The subtitle may be NULL. */
Page *page_new(const Site *site, const char *name, const char *title, const char *subtitle);

/* Writes the page and its charts, and frees it. */
gboolean page_finish(Page *page, GError **error);

/* Ends the section before and begins another. */
void page_section(Page *page, const char *id, const char *title);

void page_paragraph(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
void page_warning(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
void page_link(Page *page, const char *text, const char *link);

/* A headline figure. Tiles that follow each other form a row. One with an empty value is left out. */
void page_tile(Page *page, const char *name, const char *value, const char *detail);

void page_table(Page *page, const Table *table, PageTableKind kind);
void page_facts(Page *page, const Table *facts);

/* Takes the chart. The description is for readers who cannot see it. */
void page_chart(Page *page, Chart *chart, const char *description);

/* Begins a block that is folded away under `summary`, up to page_close. */
void page_fold(Page *page, const char *summary);

/* Other elements. Blocks go inside an open element until it is closed. An attribute with an empty or NULL
 * value is left out. */
void page_open(Page *page, const char *element);
void page_set(Page *page, const char *attribute, const char *value);
void page_set_number(Page *page, const char *attribute, guint value);
void page_set_bar(Page *page, double ratio);
void page_text(Page *page, const char *text, guint limit);
void page_close(Page *page);

/* About the bytes of HTML so far; never fewer, with the standard templates. */
gsize page_size(const Page *page);
gboolean page_is_full(const Page *page);

#endif
