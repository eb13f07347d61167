/* The model as one document sees it: with times or without, and with or without pages to link to. */
#ifndef PA_OUTPUT_VIEW_H
#define PA_OUTPUT_VIEW_H

#include "analysis/findings.h"
#include "text/table.h"

/* A short text, returned by value like a Figure. */
typedef struct {
    char text[640];
} Label;

typedef struct {
    const Model *model;
    const GArray *findings; /* Finding */
    /* A loop's findings as a chain of their numbers, which count from 1; 0 ends it. */
    const guint *first_finding; /* by loop id */
    const guint *next_finding;  /* by number */
    /* For decisions.txt: nothing that changes with a run's timing, or when unrelated lines or loops are
     * added. */
    gboolean steady;
    /* NULL in a text. */
    const gboolean *loop_pages; /* by loop id */
    const gboolean *file_pages; /* by file index */
} View;

/* These are empty in a steady view. */
Figure view_seconds(const View *view, double seconds);
Figure view_share(const View *view, double seconds); /* of the run */
const char *view_method(const View *view, ModelMethod method);

/* Adds two cells: the time, and its share of the run with a bar. */
void view_add_time(const View *view, Table *table, const char *title, double seconds);

/* "9.2% of the run", with a warning if the loop's time is only modelled. */
Label view_stake(const View *view, const Finding *finding);

/* "src/heat.f90:42", or for a library's header "…/stl_algo.h:1865" */
Label view_place(const ModelFile *file, guint line);

/* "relax heat.f90:42", without folders */
Label view_loop_name(const ModelLoop *loop);
Label view_context_name(const ModelContext *context);

/* How a line is referred to from within `here`: by number, or in a steady view by its text. */
Label view_mention(const View *view, const ModelFile *here, const ModelFile *file, guint line);

/* A line without its indentation; "" if the source is not shown. */
const char *view_quote(const ModelFile *file, guint line);

/* The best page for a line, a loop or a context; "" if there is none. */
Label view_link_line(const View *view, const ModelFile *file, guint line);
Label view_link_loop(const View *view, const ModelLoop *loop);
Label view_link_context(const View *view, const ModelContext *context);

/* Adds a cell with the loop's place, which links to it. The loop may be NULL. */
void view_add_loop(const View *view, Table *table, const char *title, const ModelLoop *loop);

/* The files, that with the most time in its loops first. The caller frees the list. */
GPtrArray *view_files_by_time(const Model *model);

#endif
