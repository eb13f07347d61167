#include "output/html_blocks.h"

#include "analysis/code.h"
#include "chart/bars.h"
#include "chart/icicle.h"
#include "output/run_tables.h"
#include "text/text.h"

enum { NEST_DEPTH = 24 };
static const double NEST_LEAST = 0.007; /* about eight pixels */
static const double CHAINED = 0.99;

/* By CodeKind. */
static const ChartKey CODE_KEYS[CODE_KINDS] = {
    {"vector body", INK_VECTOR}, {"remainder and peel", INK_REMAINDER}, {"fallback", INK_FALLBACK},
    {"scalar", INK_SCALAR},      {"library call", INK_FUNCTION},        {"guards and set-up", INK_SETUP}};

void html_blocks_table(Page *page, Table *table, PageTableKind kind)
{
    page_table(page, table, kind);
    table_free(table);
}

void html_blocks_facts(Page *page, Table *facts)
{
    page_facts(page, facts);
    table_free(facts);
}

void html_blocks_finding(Page *page, const View *view, const Finding *finding, gboolean with_place)
{

    page_open(page, "finding");
    page_set(page, "title", finding->title);
    page_set(page, "stake", figure_seconds(finding->stake).text);
    page_set(page, "share", view_stake(view, finding).text);
    if (with_place) {
        page_set(page, "place", view_loop_name(finding->loop).text);
        page_set(page, "href", view_link_loop(view, finding->loop).text);
    }
    page_open(page, "quote");
    page_set(page, "place", view_mention(view, finding->loop->file, finding->file, finding->line).text);
    page_set(page, "href", view_link_line(view, finding->file, finding->line).text);
    page_text(page, view_quote(finding->file, finding->line), TEXT_LINE_LIMIT);
    page_close(page);
    Table *facts = table_new();
    table_add_fact(facts, "why", "%s", finding->evidence);
    table_add_fact(facts, "try", "%s", finding->remedy);
    html_blocks_facts(page, facts);
    page_close(page);
}

static CodeKind main_kind(const double seconds[CODE_KINDS])
{
    CodeKind most = CODE_SCALAR;
    for (CodeKind kind = 0; kind < CODE_KINDS; kind++)
        most = seconds[kind] > seconds[most] ? kind : most;
    return most;
}

typedef struct {
    const View *view;
    GArray *icicles;
    GStringChunk *strings;
    gboolean used[INK_COUNT];
    gboolean too_deep;
} Nest;

static Ink ink_of(const ModelContext *context)
{
    if (!context->loop)
        return INK_OTHER;
    double seconds[CODE_KINDS] = {0};
    code_split(context->loop, seconds);
    return CODE_KEYS[main_kind(seconds)].ink;
}

/* The end of a chain of functions that each give nearly all their time to the next. */
static const ModelContext *end_of_chain(const ModelContext *context)
{
    const ModelContext *end = context;
    while (end->function && !end->function->scope && end->children->len > 0) {
        const ModelContext *next = end->children->pdata[0];
        if (!next->function || next->function->scope || next->total < CHAINED * context->total)
            break;
        end = next;
    }
    return end;
}

static void add_icicles(Nest *nest, const ModelContext *context, guint depth, double start)
{
    const ModelContext *end = end_of_chain(context);
    const View *view = nest->view;
    double whole = view->model->context->total;
    Label name = view_context_name(end);
    const char *place = context->loop ? strrchr(name.text, ' ') : NULL;
    g_autofree char *label = end == context
                                 ? g_strdup(name.text)
                                 : g_strconcat(view_context_name(context).text,
                                               end->parent == context ? " › " : " › … › ", name.text, NULL);
    g_autofree char *tip =
        g_strdup_printf("%s: total %s (%s), self %s", label, figure_seconds(context->total).text,
                        view_share(view, context->total).text, figure_seconds(end->self).text);
    Icicle icicle = {depth,
                     start,
                     context->total / whole,
                     ink_of(context),
                     g_string_chunk_insert(nest->strings, label),
                     g_string_chunk_insert(nest->strings, place ? place + 1 : name.text),
                     g_string_chunk_insert(nest->strings, tip),
                     g_string_chunk_insert(nest->strings, view_link_context(view, end).text)};
    g_array_append_val(nest->icicles, icicle);
    nest->used[icicle.ink] = TRUE;
    for (guint i = 0; i < end->children->len; i++) {
        const ModelContext *child = end->children->pdata[i];
        if (child->total < NEST_LEAST * whole)
            break;
        if (depth + 1 < NEST_DEPTH)
            add_icicles(nest, child, depth + 1, start);
        else
            nest->too_deep = TRUE;
        start += child->total / whole;
    }
}

static guint used_keys(const gboolean used[INK_COUNT], ChartKey *keys)
{
    guint count = 0;
    for (CodeKind kind = 0; kind < CODE_KINDS; kind++)
        if (used[CODE_KEYS[kind].ink])
            keys[count++] = CODE_KEYS[kind];
    return count;
}

void html_blocks_nest(Page *page, const View *view)
{
    if (!(view->model->context->total > 0))
        return;
    g_autoptr(GArray) icicles = g_array_new(FALSE, FALSE, sizeof(Icicle));
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    Nest nest = {view, icicles, strings, {FALSE}, FALSE};
    add_icicles(&nest, view->model->context, 0, 0);
    ChartKey keys[CODE_KINDS + 1];
    guint count = used_keys(nest.used, keys);
    if (view->model->functions->len > 0)
        keys[count++] = (ChartKey){"function or scope", INK_OTHER};
    page_paragraph(page, "A box is as wide as its total time and hangs under the one that runs it. A loop "
                         "has the colour of the code that took most of its self time.");
    page_chart(page, icicle_draw((Icicle *)icicles->data, icicles->len, keys, count),
               "The loop nest by time");
    if (nest.too_deep)
        page_paragraph(page, "The chart stops at %d levels.", NEST_DEPTH);
}

static Bar bar_for(const View *view, Table *table, const ModelLoop *loop, const char *note)
{
    return (Bar){.label = table_keep(table, view_loop_name(loop).text),
                 .note = table_keep(table, note),
                 .link = table_keep(table, view_link_loop(view, loop).text)};
}

void html_blocks_split(Page *page, const View *view, guint count)
{
    g_autoptr(Table) table = table_new();
    g_autofree Bar *bars = g_new(Bar, count);
    gboolean used[INK_COUNT] = {FALSE};
    for (guint i = 0; i < count; i++) {
        const ModelLoop *loop = view->model->hottest->pdata[i];
        double seconds[CODE_KINDS] = {0};
        code_split(loop, seconds);
        bars[i] = bar_for(view, table, loop, figure_seconds(loop->time.self).text);
        table_add_row(table);
        view_add_loop(view, table, "loop", loop);
        for (CodeKind kind = 0; kind < CODE_KINDS; kind++) {
            bars[i].seconds[CODE_KEYS[kind].ink] = seconds[kind];
            used[CODE_KEYS[kind].ink] |= seconds[kind] > 0;
            table_add_figure(table, CODE_KEYS[kind].label, figure_seconds(seconds[kind]));
        }
    }
    ChartKey keys[CODE_KINDS];
    page_chart(page, bars_draw(bars, count, keys, used_keys(used, keys)),
               "The self time of the hottest loops, by kind of code");
    page_fold(page, "The same as a table");
    page_table(page, table, PAGE_SORTED);
    page_close(page);
}

void html_blocks_spread(Page *page, const View *view, guint count)
{
    g_autoptr(Table) table = run_tables_spread(view, count);
    g_autoptr(GArray) bars = g_array_new(FALSE, FALSE, sizeof(Bar));
    for (guint i = 0; i < run_tables_hot_count(view->model, count); i++) {
        const ModelLoop *loop = view->model->hottest->pdata[i];
        const ModelSpread *spreads[2];
        for (guint s = 0, all = run_tables_spreads(loop, spreads); s < all; s++) {
            g_autofree char *note =
                g_strdup_printf("%s over %u %s", figure_percent(spreads[s]->imbalance).text,
                                spreads[s]->count, spreads[s] == &loop->over_ranks ? "ranks" : "threads");
            Bar bar = bar_for(view, table, loop, note);
            bar.seconds[INK_SCALAR] = spreads[s]->mean;
            bar.least = spreads[s]->min;
            bar.most = spreads[s]->max;
            g_array_append_val(bars, bar);
        }
    }
    if (bars->len == 0)
        return;
    page_section(page, "balance", "Balance over threads and ranks");
    page_paragraph(page, "A bar is the mean self time, and its whisker goes from the least to the most. The "
                         "imbalance is the share of the slowest one's time that an even split would save.");
    page_chart(page, bars_draw((Bar *)bars->data, bars->len, NULL, 0),
               "Least, mean and most time over threads and ranks");
    page_table(page, table, PAGE_SORTED);
}
