#include "output/html_loop.h"

#include "analysis/code.h"
#include "chart/bars.h"
#include "output/html_blocks.h"
#include "output/loop_tables.h"
#include "output/run_tables.h"

enum { SHORT_SOURCE = 30, LISTED_PARTS = 6, INSTRUCTIONS = 300, TESTS = 50, THREADS = 32 };

static void add_tiles(Page *page, const View *view, const ModelLoop *loop)
{
    const ModelTime *time = &loop->time;
    double iterations = loop->iterations >= 0 ? (double)loop->iterations : NAN;
    g_autofree char *self = g_strdup_printf(
        "%s%s%s, %s of the run", figure_error(time->error).text, isfinite(time->error) ? ", " : "",
        model_method_name(time->method), view_share(view, time->self).text);
    g_autofree char *total = g_strconcat(view_share(view, time->total).text, " of the run", NULL);
    g_autofree char *each =
        loop->entries > 0
            ? g_strdup_printf("%s an entry, in %s entr%s",
                              figure_number(iterations / (double)loop->entries).text,
                              figure_tally(loop->entries).text, loop->entries == 1 ? "y" : "ies")
            : NULL;
    page_tile(page, "Self time", figure_seconds(time->self).text, self);
    page_tile(page, "Total time", figure_seconds(time->total).text, total);
    page_tile(page, "Iterations", figure_tally(loop->iterations).text, each);
    page_tile(page, "One iteration",
              figure_seconds(time->self > 0 ? figure_ratio(time->self, iterations) : NAN).text,
              "of self time");
}

static void add_compiler(Page *page, const View *view, const ModelLoop *loop)
{
    g_autofree char *marks = run_tables_explain_marks(loop->marks);
    Table *facts = loop_tables_remarks(view, loop);
    table_add_fact(facts, "marks", "%s", marks);
    if (loop->build)
        table_add_fact(facts, "built by", "%s %s", loop->build->compiler, loop->build->flags);
    page_section(page, "compiler", "What the compiler did");
    html_blocks_facts(page, facts);
}

static const char *note_on(const ModelInstruction *instruction)
{
    guint flags = instruction->flags;
    return flags & PA_INSN_DIVIDE   ? "divide"
           : flags & PA_INSN_GATHER ? "gather"
           : flags & PA_INSN_SPILL  ? "spill"
           : flags & PA_INSN_CALL   ? "call"
                                    : "";
}

static void add_instruction(const View *view, Table *table, const ModelFile *file,
                            const ModelInstruction *instruction, gint64 samples)
{
    gboolean sampled = samples > 0 && instruction->samples >= 0;
    table_add_row(table);
    table_add_figure(table, "samples", figure_tally(sampled ? instruction->samples : MODEL_NO_COUNT))->bar =
        sampled ? (double)instruction->samples / (double)samples : NAN;
    table_add_figure(table, "table cycles", figure_number(instruction->cycles));
    table_add_code(table, "instruction", instruction->text);
    table_add_words(table, "note", note_on(instruction));
    table_add_code(table, "from",
                   instruction->line ? view_mention(view, file, instruction->file, instruction->line).text
                                     : "")
        ->link = table_keep(table, view_link_line(view, instruction->file, instruction->line).text);
}

static void add_origin(const View *view, Table *table, const ModelPart *part,
                       const ModelInstruction *instruction)
{
    gboolean shared = part->shares->len > 1 && (instruction->flags & PA_INSN_SHARED);
    if (shared)
        table_add_code(table, "source loop", "shared");
    else
        view_add_loop(view, table, "source loop", part->shares->len > 1 ? instruction->loop : NULL);
}

/* Of a long part, the instructions around the one with the most samples. */
static void add_disassembly(Page *page, const View *view, const ModelPart *part)
{
    CodeMix mix = code_mix(part);
    guint centre =
        mix.most_sampled ? (guint)(mix.most_sampled - PA_AT(part->instructions, ModelInstruction, 0)) : 0;
    guint count = MIN(mix.all, INSTRUCTIONS), first = MIN(centre - MIN(centre, count / 2), mix.all - count);
    Table *table = table_new();
    for (guint i = first; i < first + count; i++) {
        const ModelInstruction *instruction = PA_AT(part->instructions, ModelInstruction, i);
        add_instruction(view, table, part->file, instruction, mix.samples);
        add_origin(view, table, part, instruction);
    }
    html_blocks_table(page, table, PAGE_FIXED);
    if (count < mix.all)
        page_paragraph(page, "These are instructions %u to %u of %u.", first + 1, first + count, mix.all);
    if (mix.samples < part->time.samples)
        page_paragraph(page,
                       "Samples in its probes: %s. The probe after a loop also waits out a wrong prediction "
                       "of the loop's end.",
                       figure_tally(part->time.samples - mix.samples).text);
}

static void add_setup(Page *page, const View *view, const ModelLoop *loop)
{
    gint64 samples = 0;
    for (guint i = 0; i < loop->setup_code->len; i++)
        samples += PA_AT(loop->setup_code, ModelInstruction, i)->samples;
    if (samples <= 0)
        return;
    Table *table = table_new();
    for (guint i = 0; i < MIN(loop->setup_code->len, INSTRUCTIONS); i++)
        add_instruction(view, table, loop->file, PA_AT(loop->setup_code, ModelInstruction, i), samples);
    page_fold(page, "Guards and set-up code: the instructions that samples hit.");
    html_blocks_table(page, table, PAGE_FIXED);
    if (loop->setup_code->len > INSTRUCTIONS)
        page_paragraph(page, "These are the first %d of %u.", INSTRUCTIONS, loop->setup_code->len);
    page_close(page);
}

static gint by_time(gconstpointer left, gconstpointer right)
{
    const ModelPart *a = *(const ModelPart *const *)left, *b = *(const ModelPart *const *)right;
    double x = fmax(a->time.self, 0), y = fmax(b->time.self, 0);
    return x != y ? (x < y) - (x > y) : (b->entries > 0) - (a->entries > 0);
}

static void add_code(Page *page, const View *view, const ModelLoop *loop)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (guint i = 0; i < code_part_count(loop); i++)
        if (code_part(loop, i)->instructions->len > 0)
            g_ptr_array_add(parts, (gpointer)code_part(loop, i));
    g_ptr_array_sort(parts, by_time);
    if (parts->len > 0)
        page_section(page, "code", "Machine code");
    for (guint i = 0; i < MIN(parts->len, LISTED_PARTS); i++) {
        const ModelPart *part = parts->pdata[i];
        g_autofree char *mix = loop_tables_mix(part), *cost = loop_tables_cost(view, part);
        g_autofree char *summary = g_strdup_printf("%s, %s %s. %s%s%s.", part->label, map_roles[part->role],
                                                   loop_tables_kind(part).text, mix, *cost ? "; " : "", cost);
        page_fold(page, summary);
        page_set(page, "open", i == 0 ? "open" : NULL);
        add_disassembly(page, view, part);
        page_close(page);
    }
    add_setup(page, view, loop);
    if (parts->len > LISTED_PARTS)
        page_paragraph(page, "The code of %u more parts, with less time, is in profile.xml.",
                       parts->len - LISTED_PARTS);
}

static void add_events(Page *page, const View *view, const ModelLoop *loop)
{
    g_autoptr(Table) table = table_new();
    for (guint i = 0; i < loop->parts->len; i++) {
        const ModelPart *part = loop->parts->pdata[i];
        gboolean counted = FALSE;
        for (guint event = 0; event < view->model->events->len; event++)
            counted |= !isnan(part->events[event]);
        if (!counted)
            continue;
        table_add_row(table);
        table_add_code(table, "part", part->label);
        table_add_words(table, "role", map_roles[part->role]);
        table_add_figure(table, "entries", figure_tally(part->entries));
        table_add_figure(table, "events read for", figure_tally(part->measured_entries));
        loop_tables_add_events(view, table, part->events);
    }
    if (table->rows > 0)
        page_section(page, "events", "Counters");
    page_table(page, table, PAGE_FIXED);
}

static gint by_self(gconstpointer left, gconstpointer right)
{
    const ModelSlice *a = left, *b = right;
    return (a->self < b->self) - (a->self > b->self);
}

static void add_slice(Table *table, const char *title, const char *name, double self, const ModelLoop *loop)
{
    Figure share = figure_percent(figure_ratio(self, loop->time.self));
    table_add_row(table);
    table_add_code(table, title, name);
    table_add_figure(table, "self", figure_seconds(self));
    table_add_figure(table, "of this loop", share)->bar = share.value;
}

static void add_tests(Page *page, const View *view, const ModelLoop *loop)
{
    const GArray *tests = view->model->tests;
    if (loop->by_test->len == 0 || (tests->len == 1 && !*PA_AT(tests, ModelTest, 0)->name))
        return;
    g_autoptr(GArray) slices = g_array_copy(loop->by_test);
    g_array_sort(slices, by_self);
    Table *table = table_new();
    for (guint i = 0; i < MIN(slices->len, TESTS); i++) {
        const ModelSlice *slice = PA_AT(slices, ModelSlice, i);
        const char *name = PA_AT(tests, ModelTest, slice->index)->name;
        add_slice(table, "test", *name ? name : "(no label)", slice->self, loop);
    }
    page_section(page, "tests", "Time by test");
    html_blocks_table(page, table, PAGE_SORTED);
    if (slices->len > TESTS)
        page_paragraph(page, "%s more tests are in tests.csv.", figure_count(slices->len - TESTS).text);
}

static void add_threads(Page *page, const View *view, const ModelLoop *loop)
{
    const ModelSpread *spreads[2];
    guint spread_count = run_tables_spreads(loop, spreads);
    if (spread_count == 0)
        return;
    g_autoptr(GArray) slices = g_array_copy(loop->by_thread);
    if (slices->len > THREADS)
        g_array_sort(slices, by_self);
    g_autoptr(Table) table = table_new();
    Bar bars[THREADS];
    for (guint i = 0; i < MIN(slices->len, THREADS); i++) {
        const ModelSlice *slice = PA_AT(slices, ModelSlice, i);
        const ModelThread *thread = PA_AT(view->model->threads, ModelThread, slice->index);
        g_autofree char *name =
            g_strdup_printf("%s %u, thread %u", thread->rank >= 0 ? "rank" : "process",
                            thread->rank >= 0 ? (guint)thread->rank : thread->process, thread->thread);
        bars[i] = (Bar){.label = table_keep(table, name),
                        .note = table_keep(table, figure_seconds(slice->self).text),
                        .seconds[INK_SCALAR] = slice->self};
        add_slice(table, "thread", name, slice->self, loop);
    }
    page_section(page, "threads", "Time by thread");
    Table *facts = table_new();
    loop_tables_add_spreads(facts, loop);
    html_blocks_facts(page, facts);
    page_chart(page, bars_draw(bars, table->rows, NULL, 0), "The loop's self time in each thread");
    if (slices->len > THREADS)
        page_paragraph(page, "These are the slowest %d of %s threads. All are in threads.csv.", THREADS,
                       figure_count(slices->len).text);
    page_fold(page, "The same as a table");
    page_table(page, table, PAGE_SORTED);
    page_close(page);
}

static void add_parts(Page *page, const View *view, const ModelLoop *loop)
{
    page_section(page, "parts", "Parts");
    html_blocks_table(page, loop_tables_parts(view, loop), PAGE_FIXED);
    g_autoptr(Table) distribution = loop_tables_distribution(view, loop);
    if (distribution->rows > 0) {
        page_section(page, "distribution", "Distribution");
        page_paragraph(page, "These parts do the work of several source loops, which share their time.");
        page_table(page, distribution, PAGE_FIXED);
    }
}

static void add_source(Page *page, const View *view, const SourcePlan *plan, const ModelLoop *loop)
{
    page_section(page, "source", "Source");
    html_source_excerpt(page, view, plan, loop);
    if (loop->parent && *view_link_loop(view, loop->parent).text)
        page_link(page, "The loop around it", view_link_loop(view, loop->parent).text);
}

gboolean html_loop_write(const View *view, const Site *site, const SourcePlan *plan, const ModelLoop *loop,
                         GError **error)
{
    g_autofree char *name = g_strdup_printf("loop-%u", loop->id);
    g_autofree char *subtitle =
        g_strconcat(*loop->function ? "Loop in " : "Loop", loop->function, loop->file->outside ? ", in " : "",
                    loop->file->outside ? loop->file->path : "", NULL);
    Page *page = page_new(site, name, view_place(loop->file, loop->first_line).text, subtitle);
    add_tiles(page, view, loop);
    for (guint n = view->first_finding[loop->id]; n; n = view->next_finding[n])
        html_blocks_finding(page, view, PA_AT(view->findings, Finding, n - 1), FALSE);
    gboolean is_short = loop->last_line < loop->first_line + SHORT_SOURCE;
    if (is_short)
        add_source(page, view, plan, loop);
    add_parts(page, view, loop);
    add_compiler(page, view, loop);
    add_events(page, view, loop);
    if (!is_short)
        add_source(page, view, plan, loop);
    add_code(page, view, loop);
    add_tests(page, view, loop);
    add_threads(page, view, loop);
    return page_finish(page, error);
}
