#include "output/run_tables.h"

#include "model/marks.h"
#include "output/loop_tables.h"
#include "text/text.h"

enum { BRIEF_NAME_LIMIT = 32, TREE_DEPTH = 60 };

static void add_loop(const View *view, Table *table, const ModelLoop *loop, gboolean brief)
{
    g_autofree char *function =
        text_shorten(loop->function, brief ? BRIEF_NAME_LIMIT : TEXT_NAME_LIMIT / 3 * 2);
    double each = figure_ratio(loop->time.self, (double)loop->iterations);
    table_add_row(table);
    view_add_time(view, table, "self", loop->time.self);
    view_add_loop(view, table, "loop", loop);
    table_add_code(table, "function", function);
    table_add_code(table, "marks", loop->marks);

    table_add_figure(table, "total", view_seconds(view, brief ? NAN : loop->time.total));
    table_add_figure(table, "iterations", figure_tally(loop->iterations));
    table_add_figure(table, "each", view_seconds(view, each > 0 ? each : NAN));
    table_add_words(table, "method", view_method(view, loop->time.method));
    table_add_figure(table, "error of self", figure_error(brief ? NAN : loop->time.error));
}

Table *run_tables_loops(const View *view, guint limit, gboolean brief)
{
    Table *table = table_new();
    const GPtrArray *loops = view->model->ran ? view->model->hottest : view->model->loops;
    for (guint i = 0; i < loops->len && table->rows < limit; i++)
        if (loop_tables_has_details(view, loops->pdata[i]))
            add_loop(view, table, loops->pdata[i], brief);
    return table;
}

static char *describe_range(const View *view, const ModelRange *range)
{
    GString *text = g_string_new(range->file);
    if (range->first_line && !view->steady)
        g_string_append_printf(text, range->last_line > range->first_line ? ":%u-%u" : ":%u",
                               range->first_line, range->last_line);
    if (*range->module && !g_str_equal(range->module, "*") &&
        (range->depth == 0 || !g_str_equal(range->module, range->parent->module)))
        g_string_append_printf(text, " %s", range->module);
    return g_string_free(text, FALSE);
}

static void add_range(const View *view, Table *table, const ModelRange *range)
{
    const ModelPart *part = range->part;
    g_autofree char *place = describe_range(view, range);
    g_autofree char *what = part ? g_strdup_printf("%s%s%s%s", part->vector_bits ? "vector " : "",
                                                   part->loop ? map_roles[part->role] : "",
                                                   part->loop ? " " : "", loop_tables_kind(part).text)
                                 : g_strconcat(range->depth == 0 ? "*" : "",
                                               range->depth == 0 ? map_modes[range->mode] : "", NULL);
    table_add_row(table);
    table_add_code(table, "range", range->number);
    Cell *cell = table_add_code(table, "where", place);
    if (part)
        cell->link = table_keep(table, part->loop ? view_link_loop(view, part->loop).text
                                                  : view_link_line(view, part->file, part->first_line).text);
    table_add_words(table, "what", what);
    table_add_figure(table, "entries", figure_tally(range->entries));
    table_add_figure(table, "trips", figure_tally(part ? part->trips : MODEL_NO_COUNT));
    view_add_time(view, table, "time", range->time.total);
    table_add_words(table, "method", view_method(view, range->time.method));
    gboolean partly = !view->steady && view->model->events->len > 0 && range->measured_entries > 0 &&
                      range->measured_entries < range->entries;
    table_add_figure(table, "events read for",
                     figure_tally(partly ? range->measured_entries : MODEL_NO_COUNT));
    loop_tables_add_events(view, table, range->events);
    table_add_words(table, "note", range->remark);
}

Table *run_tables_ranges(const View *view)
{
    Table *table = table_new();
    for (guint i = 0; i < view->model->ranges->len; i++) {
        const ModelRange *range = view->model->ranges->pdata[i];
        if (range->shown)
            add_range(view, table, range);
    }
    return table;
}

static void add_spread(const View *view, Table *table, const ModelLoop *loop, const ModelSpread *spread)
{
    g_autofree char *over =
        g_strdup_printf("%u %s", spread->count, spread == &loop->over_ranks ? "ranks" : "threads");
    table_add_row(table);
    view_add_loop(view, table, "loop", loop);
    table_add_code(table, "function", loop->function);
    table_add_words(table, "over", over);
    table_add_figure(table, "min", figure_seconds(spread->min));
    table_add_figure(table, "mean", figure_seconds(spread->mean));
    table_add_figure(table, "max", figure_seconds(spread->max));
    table_add_figure(table, "imbalance", figure_percent(spread->imbalance))->bar = spread->imbalance;
}

guint run_tables_spreads(const ModelLoop *loop, const ModelSpread *spreads[2])
{
    guint count = 0;
    if (loop->over_ranks.count > 1)
        spreads[count++] = &loop->over_ranks;
    if (loop->over_threads.count > MAX(loop->over_ranks.count, 1))
        spreads[count++] = &loop->over_threads;
    return count;
}

Table *run_tables_spread(const View *view, guint limit)
{
    Table *table = table_new();
    for (guint i = 0; i < run_tables_hot_count(view->model, limit); i++) {
        const ModelLoop *loop = view->model->hottest->pdata[i];
        const ModelSpread *spreads[2];
        for (guint s = 0, count = run_tables_spreads(loop, spreads); s < count; s++)
            add_spread(view, table, loop, spreads[s]);
    }
    return table;
}

guint run_tables_hot_count(const Model *model, guint limit)
{
    guint count = 0;
    while (count < MIN(limit, model->hottest->len) &&
           ((const ModelLoop *)model->hottest->pdata[count])->time.self >= RUN_TABLES_LEAST * model->seconds)
        count++;
    return count;
}

static void add_function(const View *view, Table *table, const char *title, const ModelFunction *function)
{
    Cell *cell = table_add_code(table, title, function ? function->name : "(not measured)");
    if (function)
        cell->link = table_keep(table, view_link_line(view, function->file, function->line).text);
}

Table *run_tables_functions(const View *view, guint limit)
{
    Table *table = table_new();
    for (guint i = 0; i < MIN(limit, view->model->functions->len); i++) {
        const ModelFunction *function = view->model->functions->pdata[i];
        table_add_row(table);
        add_function(view, table, "function", function);
        table_add_words(table, "kind", function->scope ? "scope" : "");
        table_add_code(table, "where", view_place(function->file, function->line).text);
        table_add_figure(table, "calls", figure_tally(function->calls));
        view_add_time(view, table, "self", function->time.self);
        table_add_figure(table, "in loops", view_seconds(view, function->in_loops));
        table_add_figure(table, "total", view_seconds(view, function->time.total));
        table_add_words(table, "method", view_method(view, function->time.method));
    }
    return table;
}

Table *run_tables_calls(const View *view, guint limit)
{
    Table *table = table_new();
    for (guint i = 0; i < MIN(limit, view->model->functions->len); i++) {
        const ModelFunction *function = view->model->functions->pdata[i];
        for (guint a = 0; a < function->callers->len; a++) {
            const ModelArc *arc = function->callers->pdata[a];
            Figure share = figure_percent(figure_ratio(arc->total, function->time.total));
            table_add_row(table);
            add_function(view, table, "function", function);
            add_function(view, table, "called by", arc->caller);
            table_add_figure(table, "calls", figure_tally(arc->calls));
            table_add_figure(table, "total", view_seconds(view, arc->total));
            table_add_figure(table, "of its total", share)->bar = share.value;
        }
    }
    return table;
}

static void add_context(const View *view, Table *table, const ModelContext *context, guint depth,
                        double least)
{
    table_add_row(table);
    view_add_time(view, table, "total", context->total);
    table_add_figure(table, "self", view_seconds(view, context->self));
    table_add_words(table, "kind",
                    context->loop              ? "loop"
                    : !context->function       ? ""
                    : context->function->scope ? "scope"
                                               : "function");
    table_add_code(table, "marks", context->loop ? context->loop->marks : "");
    Cell *cell = table_add_code(
        table, "name", depth < TREE_DEPTH ? view_context_name(context).text : "(goes on in stacks.folded)");
    cell->depth = depth;
    cell->link = table_keep(table, view_link_context(view, context).text);
    for (guint i = 0; i < context->children->len && depth < TREE_DEPTH; i++) {
        const ModelContext *child = context->children->pdata[i];
        if (child->total > 0 && child->total >= least * view->model->seconds)
            add_context(view, table, child, depth + 1, least);
    }
}

Table *run_tables_tree(const View *view, double least)
{
    Table *table = table_new();
    if (view->model->ran && view->model->context->children->len > 0)
        add_context(view, table, view->model->context, 0, least);
    return table;
}

Table *run_tables_outside(const View *view, guint limit)
{
    Table *table = table_new();
    for (guint i = 0; i < MIN(limit, view->model->outside->len); i++) {
        const ModelPlace *place = PA_AT(view->model->outside, ModelPlace, i);
        table_add_row(table);
        table_add_code(table, "function or library", place->name);
        view_add_time(view, table, "time", place->seconds);
        table_add_figure(table, "samples",
                         figure_tally(place->samples > 0 ? place->samples : MODEL_NO_COUNT));
    }
    return table;
}

static gint by_seconds(gconstpointer left, gconstpointer right)
{
    const ModelTest *a = left, *b = right;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

Table *run_tables_tests(const View *view, guint limit)
{
    Table *table = table_new();
    g_autoptr(GArray) tests = g_array_copy(view->model->tests);
    g_array_sort(tests, by_seconds);
    for (guint i = 0; i < MIN(limit, tests->len) && tests->len > 1; i++) {
        const ModelTest *test = PA_AT(tests, ModelTest, i);
        table_add_row(table);
        table_add_code(table, "test", *test->name ? test->name : "(no label)");
        table_add_figure(table, "processes", figure_count(test->processes));
        view_add_time(view, table, "time", test->seconds);
    }
    return table;
}

Table *run_tables_legend(void)
{
    Table *facts = table_new();
    for (const Mark *mark = marks_legend; mark->mark; mark++)
        table_add_fact(facts, mark->mark, "%s", mark->meaning);
    return facts;
}

char *run_tables_explain_marks(const char *marks)
{
    GString *text = g_string_new(NULL);
    for (const Mark *mark = marks_legend; mark->mark; mark++)
        if (strchr(marks, mark->mark[0]))
            g_string_append_printf(text, "%s%s: %s.", text->len ? " " : "", mark->mark, mark->meaning);
    return g_string_free(text, FALSE);
}

char *run_tables_explain_hottest(const Model *model, guint count)
{
    g_autoptr(GString) marks = g_string_new(NULL);
    for (guint i = 0; i < MIN(count, model->hottest->len); i++)
        g_string_append(marks, ((const ModelLoop *)model->hottest->pdata[i])->marks);
    return run_tables_explain_marks(marks->str);
}
