#include "output/loop_tables.h"

#include "analysis/code.h"
#include "analysis/remedies.h"

static void append_clause(GString *text, const char *clause)
{
    g_string_append(g_string_append(text, text->len ? ", " : ""), clause);
}

static void append_count(GString *text, gint64 count, const char *one, const char *many)
{
    if (count > 0) {
        append_clause(text, figure_tally(count).text);
        g_string_append(g_string_append_c(text, ' '), count == 1 ? one : many);
    }
}

static void append_time(GString *text, const ModelTime *time)
{
    Figure self = figure_seconds(time->self), total = figure_seconds(time->total),
           error = figure_error(time->error);
    g_string_append_printf(text, "self %s%s%s (%s", self.text, *error.text ? " " : "", error.text,
                           model_method_name(time->method));
    if (time->method == MODEL_SAMPLED)
        append_count(text, time->samples, "sample", "samples");
    g_string_append_c(text, ')');
    if (*total.text && !g_str_equal(self.text, total.text))
        g_string_append_printf(text, ", total %s", total.text);
}

char *loop_tables_time(const View *view, const ModelLoop *loop)
{
    if (loop->state == MODEL_LOOP_DELETED)
        return g_strdup("deleted by the optimizer");
    if (loop->state == MODEL_LOOP_UNPROBED)
        return g_strdup("not measured");
    if (loop->state == MODEL_LOOP_IDLE)
        return g_strdup(view->model->ran ? "never ran" : "");
    GString *text = g_string_new(NULL);
    if (!view->steady && !isnan(loop->time.self))
        append_time(text, &loop->time);
    return g_string_free(text, FALSE);
}

char *loop_tables_counts(const View *view, const ModelLoop *loop)
{
    GString *text = g_string_new(NULL);
    append_count(text, loop->entries, "entry", "entries");
    append_count(text, loop->iterations, "iteration", "iterations");
    if (!view->steady && loop->iterations > 0 && loop->time.self > 0)
        g_string_append_printf(text, " of %s each",
                               figure_seconds(loop->time.self / (double)loop->iterations).text);
    return g_string_free(text, FALSE);
}

gboolean loop_tables_has_details(const View *view, const ModelLoop *loop)
{
    return view->model->ran ? loop->state == MODEL_LOOP_RAN : code_part_count(loop) + loop->remarks->len > 0;
}

Label loop_tables_kind(const ModelPart *part)
{
    Label label;
    g_snprintf(label.text, sizeof label.text, *part->callee ? "%s of %s" : "%s", map_part_kinds[part->kind],
               part->callee);
    return label;
}

static const char *label_of(const View *view, const ModelPart *part)
{
    return view->steady && !part->range ? "" : part->label;
}

static void add_part(const View *view, Table *table, const ModelLoop *loop, const ModelPart *part)
{
    ModelShare share = code_share(part, loop);
    gboolean ran = part->entries > 0, own = part->loop == loop;
    double trips = ran && part->trips >= 0 ? (double)part->trips : NAN, self = part->time.self * share.ratio;
    Figure time_share = figure_percent(view->steady || !ran ? NAN : figure_ratio(self, loop->time.self));
    table_add_row(table);
    table_add_code(table, "part", label_of(view, part));
    table_add_words(table, "role", map_roles[part->role])->depth = own ? code_depth(part) : 0;
    table_add_words(table, "kind", own ? loop_tables_kind(part).text : "share");
    table_add_figure(table, "bits", figure_count(part->vector_bits ? (double)part->vector_bits : NAN));
    table_add_figure(table, "iter/trip", figure_count(share.factor ? (double)share.factor : NAN));
    table_add_figure(table, "entries", figure_tally(part->entries));
    table_add_figure(table, "trips", figure_tally(part->trips));
    table_add_figure(table, "trips/entry", figure_number(trips / (double)part->entries));
    table_add_figure(
        table, "iter%",
        figure_percent(share.factor ? figure_ratio(trips * share.factor, (double)loop->iterations) : NAN));
    table_add_figure(table, "self", view_seconds(view, ran ? self : NAN));
    table_add_figure(table, "time%", time_share)->bar = time_share.value;
    table_add_words(table, "method", part->entries == 0 ? "never ran" : view_method(view, part->time.method));
    table_add_code(table, "compiled into", g_str_equal(part->function, loop->function) ? "" : part->function);
}

static void add_setup(Table *table, const ModelLoop *loop)
{
    Figure share = figure_percent(figure_ratio(loop->setup.self, loop->time.self));
    table_add_row(table);
    table_skip_to(table, "role");
    table_add_words(table, "role", "set-up");
    table_skip_to(table, "self");
    table_add_figure(table, "self", figure_seconds(loop->setup.self));
    table_add_figure(table, "time%", share)->bar = share.value;
    table_add_words(table, "method", model_method_name(loop->setup.method));
    table_skip_to(table, NULL);
}

/* A loop in a header can have hundreds of copies, of which few ran. The parts of the others are left out. */
Table *loop_tables_parts(const View *view, const ModelLoop *loop)
{
    Table *table = table_new();

    g_autofree gboolean *ran = g_new0(gboolean, code_copy_count(loop));
    for (guint i = 0; i < loop->parts->len; i++)
        ran[code_part(loop, i)->copy] |= code_part(loop, i)->entries > 0;
    for (guint i = 0; i < code_part_count(loop); i++) {
        const ModelPart *part = code_part(loop, i);
        if (loop->state != MODEL_LOOP_RAN || (part->loop == loop ? ran[part->copy] : part->entries > 0))
            add_part(view, table, loop, part);
    }
    if (!view->steady && loop->setup.self > 0 && table->rows > 0)
        add_setup(table, loop);
    return table;
}

static gboolean is_distributed(const View *view, const ModelPart *part)
{
    return part->shares->len > 1 && (part->entries > 0 || !view->model->ran);
}

Table *loop_tables_distribution(const View *view, const ModelLoop *loop)
{
    Table *table = table_new();
    for (guint i = 0; i < code_part_count(loop); i++) {
        const ModelPart *part = code_part(loop, i);
        for (guint s = 0; s < part->shares->len && is_distributed(view, part); s++) {
            const ModelShare *share = PA_AT(part->shares, ModelShare, s);
            table_add_row(table);
            table_add_code(table, "part", part->label);
            view_add_loop(view, table, "source loop", share->loop);
            table_add_code(table, "source",
                           share->loop ? view_quote(share->loop->file, share->loop->first_line)
                                       : "plain statements");
            table_add_figure(table, "ratio", figure_percent(share->ratio))->bar = share->ratio;
            table_add_figure(table, "time", view_seconds(view, part->time.self * share->ratio));
            table_add_words(table, "basis", model_basis_name(part->basis));
        }
    }
    return table;
}

static void add_remarks(const View *view, Table *facts, const ModelLoop *loop, gboolean done)
{
    const char *name = done ? "done" : "missed";
    for (guint i = 0; i < loop->remarks->len; i++) {
        const ModelRemark *remark = loop->remarks->pdata[i];
        if (!remark->done != !done)
            continue;
        g_autofree char *message = remedies_trim(remark->message);
        gboolean elsewhere = remark->line && (remark->file != loop->file || remark->line != loop->first_line);
        table_add_fact(facts, name, "%s%s%s: %s%s", remark->kind, elsewhere ? " at " : "",
                       elsewhere ? view_mention(view, loop->file, remark->file, remark->line).text : "",
                       message, remark->inferred ? " (read from the code)" : "");
        name = "";
    }
}

Table *loop_tables_remarks(const View *view, const ModelLoop *loop)
{
    Table *facts = table_new();
    add_remarks(view, facts, loop, TRUE);
    /* Otherwise the misses are of attempts that a later one made good. */
    if (!loop->vector_bits || code_has_scalar_body(loop))
        add_remarks(view, facts, loop, FALSE);
    return facts;
}

char *loop_tables_mix(const ModelPart *part)
{
    CodeMix mix = code_mix(part);
    g_autoptr(GString) kinds = g_string_new(NULL);
    append_count(kinds, mix.vector, "vector", "vector");
    append_count(kinds, mix.loads, "load", "loads");
    append_count(kinds, mix.stores, "store", "stores");
    append_count(kinds, mix.divides, "divide", "divides");
    append_count(kinds, mix.gathers, "gather", "gathers");
    append_count(kinds, mix.spills, "spill", "spills");
    append_count(kinds, mix.calls, "call", "calls");
    append_count(kinds, mix.branches, "branch", "branches");
    return g_strdup_printf("%s instruction%s%s%s", figure_count(mix.all).text, figure_plural(mix.all),
                           kinds->len ? ": " : "", kinds->str);
}

char *loop_tables_cost(const View *view, const ModelPart *part)
{
    if (view->steady || !(part->cycles > 0))
        return g_strdup("");
    Figure measured = figure_number(code_measured_cycles(view->model, part));
    return g_strdup_printf("%s cycles a trip by the table%s%s%s", figure_number(part->cycles).text,
                           *measured.text ? ", " : "", measured.text,
                           !*measured.text        ? ""
                           : code_mix(part).calls ? " measured with its calls"
                                                  : " measured");
}

static void add_code(const View *view, Table *facts, const ModelLoop *loop)
{
    const ModelPart *part = code_main_part(loop);
    if (!part || part->kind == PA_PART_CALL || part->instructions->len == 0)
        return;
    g_autofree char *mix = loop_tables_mix(part), *cost = loop_tables_cost(view, part);
    table_add_fact(facts, "code", "%s of %s", map_roles[part->role], mix);
    if (*cost)
        table_add_fact(facts, "", "%s", cost);
}

static void add_shares(const View *view, Table *facts, const ModelLoop *loop)
{
    const char *name = "shared";
    for (guint i = 0; i < code_part_count(loop); i++) {
        const ModelPart *part = code_part(loop, i);
        if (!is_distributed(view, part))
            continue;
        g_autoptr(GString) text = g_string_new(NULL);
        for (guint s = 0; s < part->shares->len; s++) {
            const ModelShare *share = PA_AT(part->shares, ModelShare, s);
            append_clause(
                text, share->loop == loop ? "this loop"
                      : share->loop
                          ? view_mention(view, loop->file, share->loop->file, share->loop->first_line).text
                          : "plain statements");
            if (!view->steady)
                g_string_append_printf(text, " %s", figure_percent(share->ratio).text);
        }
        if (view->steady)
            table_add_fact(facts, name, "%s", text->str);
        else
            table_add_fact(facts, name, "%s, by the %s: %s", part->label, model_basis_name(part->basis),
                           text->str);
        name = "";
    }
}

void loop_tables_add_events(const View *view, Table *table, const double *events)
{
    if (view->steady)
        return;
    for (guint i = 0; i < view->model->events->len; i++)
        table_add_figure(table, PA_AT(view->model->events, ModelEvent, i)->name, figure_count(events[i]));
    ModelDerived derived = model_derive(view->model, events);
    table_add_figure(table, "instr/cycle", figure_number(derived.instructions_per_cycle));
    table_add_figure(table, "misses/1000 instr", figure_number(derived.misses_per_thousand));
}

static void add_events(const View *view, Table *facts, const ModelLoop *loop)
{
    if (view->model->events->len == 0)
        return;
    g_autoptr(Table) row = table_new();
    table_add_row(row);
    loop_tables_add_events(view, row, loop->events);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < row->columns->len; i++) {
        if (*table_cell(row, 0, i)->text) {
            append_clause(text, PA_AT(row->columns, Column, i)->title);
            g_string_append_printf(text, " %s", table_cell(row, 0, i)->text);
        }
    }
    if (text->len)
        table_add_fact(facts, "events", "%s", text->str);
}

static void add_spread(Table *facts, const char *name, const ModelSpread *spread)
{
    if (spread->count > 1)
        table_add_fact(facts, name, "%u: min %s, mean %s, max %s, imbalance %s", spread->count,
                       figure_seconds(spread->min).text, figure_seconds(spread->mean).text,
                       figure_seconds(spread->max).text, figure_percent(spread->imbalance).text);
}

void loop_tables_add_spreads(Table *facts, const ModelLoop *loop)
{
    add_spread(facts, "ranks", &loop->over_ranks);
    if (loop->over_threads.count > loop->over_ranks.count)
        add_spread(facts, "threads", &loop->over_threads);
}

Table *loop_tables_notes(const View *view, const ModelLoop *loop)
{
    Table *facts = loop_tables_remarks(view, loop);
    add_code(view, facts, loop);
    add_shares(view, facts, loop);
    if (view->steady)
        return facts;
    add_events(view, facts, loop);
    loop_tables_add_spreads(facts, loop);
    for (guint n = view->first_finding[loop->id]; n; n = view->next_finding[n]) {
        const Finding *finding = PA_AT(view->findings, Finding, n - 1);
        table_add_fact(facts, "finding", "%u. %s, %s at stake. %s", n, finding->title,
                       figure_seconds(finding->stake).text, finding->evidence);
        table_add_fact(facts, "try", "%s", finding->remedy);
    }
    return facts;
}
