#include "output/diff_tables.h"

#include "model/marks.h"
#include "output/run_facts.h"

const DiffHeading diff_tables_headings[DIFF_LIST_COUNT] = {
    [DIFF_DECIDED] = {"decisions", "The compiler decided otherwise"},
    [DIFF_SLOWER_VECTORS] = {"slower", "Vectorized but slower"},
    [DIFF_TIMES] = {"times", "Largest changes in time"},
    [DIFF_NEW] = {"new", "New loops"},
    [DIFF_REMOVED] = {"removed", "Removed loops"},
};

static gboolean belongs(const Change *change, DiffList list)
{
    switch (list) {
    case DIFF_DECIDED:
        return change->decided;
    case DIFF_SLOWER_VECTORS:
        return comparison_vectorized_but_slower(change);
    case DIFF_NEW:
        return !change->old.loop;
    case DIFF_REMOVED:
        return !change->new.loop;
    default:
        return change->old.loop && change->new.loop;
    }
}

/* "+12.5%"; empty if there is no base. */
static Figure figure_growth(double before, double after)
{
    double ratio = figure_ratio(after - before, before);
    Figure figure = {.value = ratio};

    if (ratio == 0)
        g_strlcpy(figure.text, "same", sizeof figure.text);
    else if (!isnan(ratio))
        g_snprintf(figure.text, sizeof figure.text, "%c%s", ratio < 0 ? '-' : '+',
                   figure_percent(fabs(ratio)).text);
    return figure;
}

static void add_note(GString *notes, gboolean holds, const char *text)
{
    if (holds)
        g_string_append_printf(notes, "%s%s", notes->len ? "; " : "", text);
}

static char *note_change(const Change *change)
{
    GString *notes = g_string_new(NULL);
    const ModelLoop *old = change->old.loop;
    const ModelLoop *new = change->new.loop;
    g_autofree char *was = g_strconcat("was ", view_loop_name(old).text, NULL);
    g_autofree char *copy =
        g_strdup_printf("%u to %u bits in %s", change->old_bits, change->new_bits, change->copy);
    g_autofree char *leftover =
        g_strdup_printf("remainder %s to %s", figure_percent(change->old.leftover).text,
                        figure_percent(change->new.leftover).text);

    add_note(notes, fabs(comparison_delta(change)) <= change->noise, "within noise");
    add_note(notes, old->time.method == MODEL_MODELLED || new->time.method == MODEL_MODELLED, "modelled");
    add_note(notes, old->state == MODEL_LOOP_IDLE, "did not run before");
    add_note(notes, new->state == MODEL_LOOP_IDLE, "no longer runs");
    add_note(notes, old->state == MODEL_LOOP_UNPROBED || new->state == MODEL_LOOP_UNPROBED,
             "probed in one only");
    add_note(notes, *change->copy != '\0', copy);
    add_note(notes, fabs(change->new.leftover - change->old.leftover) >= 0.01, leftover);
    add_note(notes, change->edited, "edited");
    add_note(notes,
             !g_str_equal(old->file->path, new->file->path) || !g_str_equal(old->function, new->function),
             was);
    return g_string_free(notes, FALSE);
}

static void add_pair(Table *table, const Change *change)
{
    const char *before = change->old.loop->marks;
    const char *after = change->new.loop->marks;
    g_autofree char *marks =
        g_str_equal(before, after) ? g_strdup(after) : g_strconcat(before, " to ", after, NULL);
    g_autofree char *notes = note_change(change);

    table_add_figure(table, "Old", figure_seconds(change->old.seconds));
    table_add_figure(table, "New", figure_seconds(change->new.seconds));
    table_add_figure(table, "Change", figure_growth(change->old.seconds, change->new.seconds));
    table_add_code(table, "Marks", marks);
    table_add_figure(table, "Iterations", figure_growth(change->old_work, change->new_work));
    table_add_words(table, "Notes", notes);
}

static void add_single(Table *table, const Side *side)
{
    table_add_figure(table, "Self", figure_seconds(side->seconds));
    table_add_words(table, "Method", model_method_name(side->loop->time.method));
    table_add_code(table, "Marks", side->loop->marks);
    table_add_figure(table, "Iterations", figure_count(side->iterations));
}

Table *diff_tables_list(const Diff *diff, DiffList list, guint limit, guint *count)
{
    Table *table = table_new();

    *count = 0;
    for (guint i = 0; i < diff->comparison->changes->len; i++) {
        const Change *change = PA_AT(diff->comparison->changes, Change, i);
        const Side *side = change->new.loop ? &change->new : &change->old;
        if (!belongs(change, list) || (*count)++ >= limit)
            continue;
        table_add_row(table);
        table_add_code(table, "Loop", view_place(side->loop->file, side->loop->first_line).text);
        table_add_code(table, "Function", side->loop->function);
        if (change->old.loop && change->new.loop)
            add_pair(table, change);
        else
            add_single(table, side);
    }
    return table;
}

static void add_release(Table *table, const char *side, const char *name, const Model *model)
{
    const ModelBuild *build = model->builds->len > 0 ? model->builds->pdata[0] : NULL;
    double repeats = MAX(model->repeats, 1);
    g_autofree char *extent = run_facts_extent(model);

    table_add_fact(table, side, "%s%s%s", name, *model->revision ? ", revision " : "", model->revision);
    if (build)
        table_add_fact(table, "", "%s %s%s", build->compiler, build->flags,
                       model->builds->len > 1 ? ", and others" : "");
    table_add_fact(table, "", "%s%s%s; %s", figure_seconds(model->seconds / repeats).text,
                   isnan(model->error) ? "" : " ", figure_error(model->error / repeats).text, extent);
}

Table *diff_tables_releases(const Diff *diff)
{
    Table *table = table_new();
    add_release(table, "Old", diff->old_name, diff->comparison->old);
    add_release(table, "New", diff->new_name, diff->comparison->new);
    return table;
}

Table *diff_tables_verdicts(const Diff *diff)
{
    Table *table = table_new();

    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        const Verdict *verdict = &diff->gate->verdicts[rule];
        if (verdict->skipped)
            table_add_fact(table, rules_names[rule], "not applied: %s", verdict->skipped);
        else if (verdict->on)
            table_add_fact(table, rules_names[rule], "%s: %u loop%s checked, %u broke it, %u waived",
                           verdict->broken ? "FAILED" : "passed", verdict->checked,
                           figure_plural(verdict->checked), verdict->broken, verdict->waived);
        if (verdict->unchecked)
            table_add_fact(table, "", "%u not checked, for want of %s in both releases", verdict->unchecked,
                           rule == RULE_TIME            ? "a measured time"
                           : rule == RULE_VECTORIZATION ? "probes"
                                                        : "a certain count");
    }
    for (guint i = 0; i < diff->gate->unused->len; i++) {
        const Waiver *waiver = diff->gate->unused->pdata[i];
        table_add_fact(table, i ? "" : "unused waivers", "line %u: %s", waiver->row, waiver->reason);
    }
    return table;
}

static void describe_widths(GString *text, const Change *change)
{
    const GPtrArray *remarks = change->new.loop->remarks;

    if (change->new_bits)
        g_string_append_printf(text, "vectors narrowed from %u to %u bits", change->old_bits,
                               change->new_bits);
    else
        g_string_append_printf(text, "no longer vectorized; it had %u-bit vectors", change->old_bits);
    if (*change->copy)
        g_string_append_printf(text, ", in its copy in %s", change->copy);
    for (guint i = 0; i < remarks->len; i++) {
        const ModelRemark *remark = remarks->pdata[i];
        if (!remark->done && g_str_equal(remark->kind, "vectorization")) {
            g_string_append_printf(text, " (%s: %s)", view_place(remark->file, remark->line).text,
                                   remark->message);
            break;
        }
    }
}

char *diff_tables_describe(const Breach *breach)
{
    const Change *change = breach->change;
    const ModelLoop *loop = change->new.loop;
    GString *text = g_string_new(NULL);

    g_string_printf(text, "%s:%u in %s: ", loop->file->path, loop->first_line, loop->function);
    if (breach->rule == RULE_VECTORIZATION)
        describe_widths(text, change);
    else if (breach->rule == RULE_REMAINDER)
        g_string_append_printf(text, "the iterations outside its main body rose from %s to %s",
                               figure_percent(change->old.leftover).text,
                               figure_percent(change->new.leftover).text);
    else if (breach->rule == RULE_ITERATIONS)
        g_string_append_printf(text, "%s rose from %s to %s",
                               isnan(change->old.iterations + change->new.iterations) ? "trips"
                                                                                      : "iterations",
                               figure_count(change->old_work).text, figure_count(change->new_work).text);
    else
        g_string_append_printf(text, "self time rose from %s to %s; the noise is %s",
                               figure_seconds(change->old.seconds).text,
                               figure_seconds(change->new.seconds).text, figure_seconds(change->noise).text);
    return g_string_free(text, FALSE);
}

/* Those that fail the gate come first. */
Table *diff_tables_breaches(const Diff *diff, guint limit)
{
    Table *table = table_new();
    const GArray *breaches = diff->gate->breaches;
    guint shown = 0;

    for (gboolean waived = FALSE; waived <= TRUE; waived++) {
        for (guint i = 0; i < breaches->len && shown < limit; i++) {
            const Breach *breach = PA_AT(breaches, Breach, i);
            if ((breach->waiver != NULL) != waived)
                continue;
            g_autofree char *text = diff_tables_describe(breach);
            table_add_fact(table, waived ? "waived" : "FAILED", "%s", text);
            if (breach->waiver)
                table_add_fact(table, "", "reason: %s", breach->waiver->reason);
            shown++;
        }
    }
    if (breaches->len > shown)
        table_add_fact(table, "...", "and %u more, which diff.txt lists", breaches->len - shown);
    return table;
}

Table *diff_tables_legend(void)
{
    Table *table = table_new();
    for (const Mark *mark = marks_legend; mark->mark; mark++)
        table_add_fact(table, mark->mark, "%s", mark->meaning);
    return table;
}

const char *diff_tables_noise(const Diff *diff)
{
    return diff->comparison->repeated
               ? "Times are self times of one repeat. The noise is taken from the spread of the repeats."
               : "Times are self times. The noise is judged from the samples and from loops that did not "
                 "change; three "
                 "repeats or more of each release give a surer bound.";
}
