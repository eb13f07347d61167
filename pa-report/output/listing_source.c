#include "output/listing_source.h"

#include "output/annotate.h"
#include "output/loop_tables.h"
#include "output/run_facts.h"
#include "text/text.h"

enum {
    LEAST_GUTTER = 10,
    DEEPEST = 24,
    SHARE_WIDTH = 7,
    TIME_WIDTH = 9,
    LONG_LOOP = 40, /* in a loop of more lines, the details of those inside do not wait for its end */
    DETAIL_INDENT = 8
};

typedef struct {
    const View *view;
    Sink *sink;
    guint gutter;
    GPtrArray *waiting; /* ModelLoop: those whose details are still to come */
} Printer;

static void print_right(GString *out, const char *text, guint width)
{
    text_pad(out, width - MIN(width, (guint)g_utf8_strlen(text, -1)));
    g_string_append(out, text);
}

/* The columns before the gutter. */
static void print_figures(const View *view, GString *out, const char *line, const char *share,
                          const char *time)
{
    if (!view->steady)
        print_right(out, line, 6);
    if (!view->steady && view->model->ran) {
        print_right(out, share, SHARE_WIDTH + 1);
        print_right(out, time, TIME_WIDTH + 1);
    }
    text_pad(out, 2);
}

static void print_gutter(const Printer *printer, const Row *row)
{
    GString *out = printer->sink->text;
    gsize start = out->len;
    guint turning = row->begins ? 1 : row->ending, depth = MIN(row->depth, DEEPEST);
    for (guint level = 0; level < depth; level++)
        g_string_append_c(out, level + turning < depth ? '|' : '+');
    if (turning)
        g_string_append(g_string_append_c(out, '-'), row->begins ? row->begins->marks : "");
    text_pad(out, printer->gutter - MIN(printer->gutter, out->len - start) + 1);
}

static void print_row(const Printer *printer, const Row *row)
{
    const View *view = printer->view;
    GString *out = printer->sink->text;
    char number[16] = "";
    if (!row->skipped)
        g_snprintf(number, sizeof number, "%u", row->line);
    double self = row->begins && row->begins->state == MODEL_LOOP_RAN ? row->begins->time.self : NAN;
    print_figures(view, out, number, view_share(view, self).text, view_seconds(view, self).text);
    print_gutter(printer, row);
    if (row->skipped)
        g_string_append(out, "...");
    else if (row->text)
        text_append(out, row->text, TEXT_LINE_LIMIT);
    else if (row->begins)
        g_string_append_printf(out, "(loop in %s)", view_loop_name(row->begins).text);
    if (row->begins && row->begins->state != MODEL_LOOP_RAN) {
        g_autofree char *state = loop_tables_time(view, row->begins);
        if (*state)
            g_string_append_printf(out, "    [%s]", state);
    }
    text_end_line(out);
}

static void print_details(const Printer *printer, const ModelLoop *loop)
{
    const View *view = printer->view;
    GString *out = printer->sink->text;
    g_autofree char *time = loop_tables_time(view, loop), *counts = loop_tables_counts(view, loop);
    g_autofree char *function = text_shorten(loop->function, TEXT_NAME_LIMIT);
    g_string_append_printf(out, "\n    loop at %s%s%s%s%s\n",
                           view_mention(view, loop->file, loop->file, loop->first_line).text,
                           *function ? " in " : "", function, *time ? ": " : "", time);
    if (*counts) {
        text_pad(out, DETAIL_INDENT);
        text_wrap(out, counts, DETAIL_INDENT);
    }
    g_autoptr(Table) parts = loop_tables_parts(view, loop);
    g_autoptr(Table) notes = loop_tables_notes(view, loop);
    table_print(parts, out, DETAIL_INDENT);
    table_print_facts(notes, out, DETAIL_INDENT);
    sink_drain(printer->sink);
}

/* Whether the nest, or a piece of a long one, ends between two rows. */
static gboolean is_pause(const Row *row, const Row *next)
{
    if (!next || next->depth == (next->begins ? 1 : 0))
        return !next || next->line != row->line;
    const ModelLoop *around = next->begins ? next->begins->parent : next->inside;
    return row->ending > 0 && next->line != row->line && around &&
           around->last_line - next->line > LONG_LOOP && around->last_line > next->line;
}

static void print_rows(Printer *printer, const GArray *rows)
{
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = PA_AT(rows, Row, i);
        if (!row->skipped || row->depth > 0)
            print_row(printer, row);
        else if (!g_str_has_suffix(printer->sink->text->str + MAX(printer->sink->text->len, 2) - 2, "\n\n"))
            g_string_append_c(printer->sink->text, '\n');
        if (row->begins && loop_tables_has_details(printer->view, row->begins))
            g_ptr_array_add(printer->waiting, (gpointer)row->begins);
        if (printer->waiting->len > 0 && is_pause(row, i + 1 < rows->len ? row + 1 : NULL)) {
            for (guint w = 0; w < printer->waiting->len; w++)
                print_details(printer, printer->waiting->pdata[w]);
            g_ptr_array_set_size(printer->waiting, 0);
            g_string_append_c(printer->sink->text, '\n');
        }
    }
}

static void print_file(Printer *printer, const ModelFile *file, GArray *wanted)
{
    GString *out = printer->sink->text;
    g_autoptr(GArray) rows = annotate_file(file, wanted, !file->outside);
    printer->gutter = LEAST_GUTTER;
    for (const Row *row = (const Row *)rows->data; row < (const Row *)rows->data + rows->len; row++)
        if (row->begins && !printer->view->steady)
            printer->gutter = MAX(printer->gutter, MIN(row->depth, DEEPEST) + 1 + strlen(row->begins->marks));

    text_append(g_string_append(out, "\nFILE "), file->path, TEXT_PROSE_LIMIT);
    if (*view_seconds(printer->view, file->self).text)
        g_string_append_printf(out, ": %s in loops, %s of the run", figure_seconds(file->self).text,
                               view_share(printer->view, file->self).text);
    g_string_append(out, "\n\n");
    if (run_facts_why_no_source(file))
        g_string_append_printf(out, "  %s\n\n", run_facts_why_no_source(file));
    print_figures(printer->view, out, "line", "of run", "self");
    g_string_append_printf(out, "%-*s source\n", (int)printer->gutter, "nest");
    print_rows(printer, rows);
}

/* For each file, the lines of the loops that have details and of the plain statements in ranges. */
static GPtrArray *wanted_lines(const View *view)
{
    const Model *model = view->model;
    GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < model->files->len; i++)
        g_ptr_array_add(files, g_array_new(FALSE, FALSE, sizeof(Lines)));
    for (guint i = 0; i < model->loops->len; i++) {
        const ModelLoop *loop = model->loops->pdata[i];
        if (loop_tables_has_details(view, loop))
            annotate_want(files->pdata[loop->file->index], loop);
    }
    for (guint i = 0; i < model->parts->len; i++) {
        const ModelPart *part = model->parts->pdata[i];
        if (!part->loop && part->file && part->range && part->first_line)
            g_array_append_vals(files->pdata[part->file->index], &(Lines){part->first_line, part->last_line},
                                1);
    }
    return files;
}

void listing_source_print(const View *view, Sink *sink)
{
    g_autoptr(GPtrArray) wanted = wanted_lines(view);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    Printer printer = {view, sink, LEAST_GUTTER, waiting};
    for (guint i = 0; i < view->model->files->len; i++)
        if (((GArray *)wanted->pdata[i])->len > 0)
            print_file(&printer, view->model->files->pdata[i], wanted->pdata[i]);
}
