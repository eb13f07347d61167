/* Annotated source on pages: a page for each file, and the excerpt on a loop's page. */
#ifndef PA_OUTPUT_HTML_SOURCE_H
#define PA_OUTPUT_HTML_SOURCE_H

#include "output/page.h"
#include "output/view.h"

/* Which files get a page and how much of each is shown. The hottest files are served first. */
typedef struct {
    gboolean *has_page;    /* by file index */
    GPtrArray *wanted;     /* by file index: a GArray of Lines */
    GPtrArray *samples;    /* by file index: NULL, or the samples of each line as a gint64, from line 0 */
    gboolean *has_details; /* by loop id: its parts stand under its first line */
} SourcePlan;

/* Needs the view's `loop_pages`. */
SourcePlan *html_source_plan(const View *view);
void html_source_free_plan(SourcePlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourcePlan, html_source_free_plan)

gboolean html_source_write(const View *view, const Site *site, const SourcePlan *plan, const ModelFile *file,
                           GError **error);
void html_source_excerpt(Page *page, const View *view, const SourcePlan *plan, const ModelLoop *loop);

#endif
