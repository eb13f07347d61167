#include "output/html_source.h"

#include "output/annotate.h"
#include "output/html_blocks.h"
#include "output/loop_tables.h"
#include "output/run_facts.h"
#include "output/run_tables.h"
#include "text/text.h"

/* Bounds on the work of the templates. A page of PAGE_LINES ordinary lines stays under its limit of size. */
enum {
    FILE_PAGES = 500,
    PAGE_LINES = 8000,
    PAGE_BYTES = 500000,
    ALL_LINES = 60000,
    DETAILED_LOOPS = 1000,
    EXCERPT_LINES = 200,
    FILE_LOOPS = 8,
    RAILS = 7
};
static const double HOT_LINE = 0.01, HOT_IN_EXCERPT = 0.1; /* of the samples */

static guint count_lines(const GArray *wanted)
{
    guint count = 0, reached = 0;
    for (guint i = 0; i < wanted->len; i++) {
        const Lines *lines = PA_AT(wanted, Lines, i);
        count += lines->last > reached ? lines->last - MAX(reached + 1, lines->first) + 1 : 0;
        reached = MAX(reached, lines->last);
    }
    return count;
}

static gsize count_bytes(const ModelFile *file)
{
    gsize bytes = 0;
    for (guint i = 0; i < file->lines->len; i++)
        bytes += MIN(strlen(file->lines->pdata[i]), TEXT_LINE_LIMIT);
    return bytes;
}

/* The whole of a project's file if there is room, else the loops that ran, else the start of each loop that
 * has a page. */
static guint choose_lines(const View *view, const ModelFile *file, GArray *wanted, guint room)
{
    if (!file->outside && file->lines->len > 0 && file->lines->len + file->loops->len <= room &&
        count_bytes(file) <= PAGE_BYTES) {
        g_array_append_vals(wanted, &(Lines){1, file->lines->len}, 1);
        return file->lines->len;
    }
    for (guint i = 0; i < file->loops->len; i++)
        if (loop_tables_has_details(view, file->loops->pdata[i]))
            annotate_want(wanted, file->loops->pdata[i]);
    if (count_lines(wanted) <= room)
        return count_lines(wanted);
    g_array_set_size(wanted, 0);
    for (guint i = 0; i < file->loops->len; i++) {
        const ModelLoop *loop = file->loops->pdata[i];
        if (view->loop_pages[loop->id])
            g_array_append_vals(
                wanted,
                &(Lines){loop->first_line, MIN(loop->last_line, loop->first_line + EXCERPT_LINES / 4)}, 1);
    }
    return count_lines(wanted);
}

static void count_samples(SourcePlan *plan, const GArray *instructions)
{
    for (guint i = 0; i < instructions->len; i++) {
        const ModelInstruction *instruction = PA_AT(instructions, ModelInstruction, i);
        if (instruction->samples <= 0 || !model_line(instruction->file, instruction->line))
            continue;
        gpointer *samples = &plan->samples->pdata[instruction->file->index];
        if (!*samples)
            *samples = g_new0(gint64, instruction->file->lines->len + 1);
        ((gint64 *)*samples)[instruction->line] += instruction->samples;
    }
}

SourcePlan *html_source_plan(const View *view)
{
    const Model *model = view->model;
    SourcePlan *plan = g_new(SourcePlan, 1);
    *plan = (SourcePlan){g_new0(gboolean, model->files->len),
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                         g_ptr_array_new_with_free_func(g_free), g_new0(gboolean, model->loops->len + 1)};
    g_ptr_array_set_size(plan->samples, (gint)model->files->len);
    for (guint i = 0; i < model->parts->len; i++)
        count_samples(plan, ((const ModelPart *)model->parts->pdata[i])->instructions);
    for (guint i = 0; i < model->loops->len; i++)
        count_samples(plan, ((const ModelLoop *)model->loops->pdata[i])->setup_code);
    for (guint i = 0; i < model->files->len; i++)
        g_ptr_array_add(plan->wanted, g_array_new(FALSE, FALSE, sizeof(Lines)));

    const GPtrArray *loops = model->ran ? model->hottest : model->loops;
    for (guint i = 0; i < MIN(loops->len, DETAILED_LOOPS); i++)
        plan->has_details[((const ModelLoop *)loops->pdata[i])->id] =
            loop_tables_has_details(view, loops->pdata[i]);

    g_autoptr(GPtrArray) files = view_files_by_time(model);
    guint room = ALL_LINES, pages = 0;
    for (guint i = 0; i < files->len && pages < FILE_PAGES; i++) {
        const ModelFile *file = files->pdata[i];
        GArray *wanted = plan->wanted->pdata[file->index];
        guint lines = choose_lines(view, file, wanted, MIN(room, PAGE_LINES));
        room -= MIN(room, lines);
        plan->has_page[file->index] = wanted->len > 0;
        pages += wanted->len > 0;
    }
    return plan;
}

void html_source_free_plan(SourcePlan *plan)
{
    g_free(plan->has_page);
    g_free(plan->has_details);
    g_ptr_array_unref(plan->wanted);
    g_ptr_array_unref(plan->samples);
    g_free(plan);
}

typedef struct {
    Page *page;
    const View *view;
    const SourcePlan *plan;
    const gint64 *samples;  /* or NULL */
    double excerpt_samples; /* above 0: each line shows its samples, with a bar of these, in place of the
                               loops' times */
} Source;

static double samples_of(const Source *source, const Row *row)
{
    return source->samples && row->text ? (double)source->samples[row->line] : 0;
}

/* A count of samples shows how little a line's share may rest on. */
static void set_figure(const Source *source, const Row *row)
{
    Figure figure = figure_percent(NAN);
    if (source->excerpt_samples > 0 && samples_of(source, row) > 0)
        figure = figure_count(samples_of(source, row));
    else if (source->excerpt_samples == 0 && row->begins && row->begins->state == MODEL_LOOP_RAN)
        figure = view_share(source->view, row->begins->time.self);
    page_set(source->page, "time", figure.text);
    page_set_bar(source->page, figure.value / fmax(source->excerpt_samples, 1));
}

static void add_line(const Source *source, const Row *row)
{
    Page *page = source->page;
    double samples = samples_of(source, row);
    gboolean hot = samples > 1 &&
                   samples >= (source->excerpt_samples > 0 ? HOT_IN_EXCERPT * source->excerpt_samples
                                                           : HOT_LINE * (double)source->view->model->samples);
    gboolean idle = row->inside && row->inside->state != MODEL_LOOP_RAN && source->view->model->ran;
    g_autofree char *state = g_strconcat(row->begins ? "begins " : "", row->ending ? "ends " : "",
                                         hot    ? "hot"
                                         : idle ? "idle"
                                                : "",
                                         NULL);
    page_open(page, "line");
    page_set_number(page, "number", row->line);
    page_set_number(page, "depth", MIN(row->depth, RAILS));
    page_set(page, "state", g_strchomp(state));
    set_figure(source, row);
    if (row->begins) {
        g_autofree char *meaning = run_tables_explain_marks(row->begins->marks),
                        *headline = loop_tables_time(source->view, row->begins);
        g_autofree char *title = g_strconcat(meaning, *headline ? " This loop: " : "", headline, NULL);
        page_set(page, "marks", row->begins->marks);
        page_set(page, "title", title);
        if (source->view->loop_pages[row->begins->id])
            page_set(page, "href", view_link_loop(source->view, row->begins).text);
    }
    page_text(page, row->text ? row->text : "", TEXT_LINE_LIMIT);
    page_close(page);
}

static void add_details(const Source *source, const Row *row)
{
    Page *page = source->page;
    g_autofree char *time = loop_tables_time(source->view, row->begins),
                    *counts = loop_tables_counts(source->view, row->begins);
    g_autofree char *headline = g_strconcat(time, *time && *counts ? "; " : "", counts, NULL);
    page_open(page, "aside");
    page_set_number(page, "depth", MIN(row->depth - row->ending, RAILS));
    page_fold(page, *headline ? headline : "parts and remarks");
    html_blocks_table(page, loop_tables_parts(source->view, row->begins), PAGE_FIXED);
    html_blocks_facts(page, loop_tables_notes(source->view, row->begins));
    if (source->view->loop_pages[row->begins->id])
        page_link(page, "This loop's page", view_link_loop(source->view, row->begins).text);
    page_close(page);
    page_close(page);
}

static void add_gap(const Source *source, const Row *row)
{
    g_autofree char *text =
        g_strdup_printf("%s line%s not shown", figure_count(row->skipped).text, figure_plural(row->skipped));
    page_open(source->page, "gap");
    page_set_number(source->page, "depth", MIN(row->depth, RAILS));
    page_text(source->page, text, TEXT_NAME_LIMIT);
    page_close(source->page);
}

static void add_rows(const Source *source, const GArray *rows, gboolean with_details)
{
    page_open(source->page, "source");
    page_set(source->page, "figure", source->excerpt_samples > 0 ? "samples" : "self, of run");
    guint i = 0;
    for (; i < rows->len && !page_is_full(source->page); i++) {
        const Row *row = PA_AT(rows, Row, i);
        if (row->skipped)
            add_gap(source, row);
        else
            add_line(source, row);
        if (with_details && row->begins && source->plan->has_details[row->begins->id])
            add_details(source, row);
    }
    page_close(source->page);
    if (i < rows->len)
        page_warning(source->page, "This page is full. The loops from line %u on are in listing.txt.",
                     PA_AT(rows, Row, i)->line);
}

static void add_hottest(Page *page, const View *view, const ModelFile *file)
{
    Table *table = table_new();
    for (guint i = 0, hot = run_tables_hot_count(view->model, G_MAXUINT); i < hot && table->rows < FILE_LOOPS;
         i++) {
        const ModelLoop *loop = view->model->hottest->pdata[i];
        if (loop->file != file)
            continue;
        table_add_row(table);
        table_add_code(table, "hottest loops", view_mention(view, file, file, loop->first_line).text)->link =
            table_keep(table, view_link_line(view, file, loop->first_line).text);
        table_add_code(table, "function", loop->function);
        table_add_code(table, "marks", loop->marks);
        view_add_time(view, table, "self", loop->time.self);
    }
    html_blocks_table(page, table, PAGE_SORTED);
}

gboolean html_source_write(const View *view, const Site *site, const SourcePlan *plan, const ModelFile *file,
                           GError **error)
{
    g_autofree char *name = g_strdup_printf("file-%u", file->index + 1);
    g_autofree char *subtitle =
        isnan(file->self) ? NULL
                          : g_strdup_printf("%s in its loops, %s of the run", figure_seconds(file->self).text,
                                            view_share(view, file->self).text);
    Page *page = page_new(site, name, file->path, subtitle);
    GArray *wanted = plan->wanted->pdata[file->index];
    g_autoptr(GArray) rows = annotate_file(file, wanted, FALSE);
    if (run_facts_why_no_source(file))
        page_warning(page, "%s", run_facts_why_no_source(file));
    add_hottest(page, view, file);
    page_section(page, "source", "Source");
    if (count_lines(wanted) < file->lines->len)
        page_paragraph(
            page, "Of this file's %s lines, only loops are shown. Every loop that ran is in listing.txt.",
            figure_count(file->lines->len).text);
    add_rows(&(Source){page, view, plan, plan->samples->pdata[file->index], 0}, rows, TRUE);
    return page_finish(page, error);
}

void html_source_excerpt(Page *page, const View *view, const SourcePlan *plan, const ModelLoop *loop)
{
    if (run_facts_why_no_source(loop->file)) {
        page_warning(page, "%s", run_facts_why_no_source(loop->file));
        return;
    }
    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(Lines));
    annotate_want(wanted, loop);
    Lines *lines = PA_AT(wanted, Lines, 0);
    Source source = {page, view, plan, plan->samples->pdata[loop->file->index], 0};
    for (guint line = lines->first; source.samples && line <= MIN(lines->last, loop->file->lines->len);
         line++)
        source.excerpt_samples += (double)source.samples[line];
    gboolean cut = lines->last - lines->first >= EXCERPT_LINES;
    lines->last = cut ? lines->first + EXCERPT_LINES - 1 : lines->last;
    g_autoptr(GArray) rows = annotate_file(loop->file, wanted, FALSE);
    add_rows(&source, rows, FALSE);
    if (cut)
        page_paragraph(page, "These are its first %d lines.", EXCERPT_LINES);
    if (view->file_pages[loop->file->index])
        page_link(page, "See it in its file", view_link_line(view, loop->file, loop->first_line).text);
}
