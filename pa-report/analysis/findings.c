#include "analysis/findings.h"

#include "analysis/findings_rules.h"
#include "text/figure.h"

static const double UNEVEN = 0.2; /* ModelSpread.imbalance */

static void tally(Case *c, const gboolean *holds_loop, gboolean runs_loops)
{
    for (guint i = 0; i < c->loop->parts->len; i++) {
        const ModelPart *part = c->loop->parts->pdata[i];
        CodeKind kind = code_kind(part);
        if (kind == CODE_VECTOR && part->entries != MODEL_NO_COUNT) {
            c->has_vector_body = TRUE;
            c->step = part->factor && (!c->step || part->factor < c->step) ? part->factor : c->step;
        }
        if (part->entries <= 0 || code_wraps(c->loop, i))
            continue;
        double seconds = fmax(part->time.self, 0);
        double iterations = part->iterations >= 0 ? (double)part->iterations : NAN;
        c->seconds[kind] += seconds;
        c->entries[kind] += (double)part->entries;
        c->iterations[kind] += iterations;
        c->all_seconds += seconds;
        c->all_iterations += iterations;
        if (kind == CODE_SCALAR && part->kind == PA_PART_LOOP && !holds_loop[part->id] &&
            !(runs_loops && code_mix(part).calls))
            c->innermost_scalar += seconds;
    }
    c->seconds[CODE_SETUP] = fmax(c->loop->setup.self, 0);
    c->all_seconds += c->seconds[CODE_SETUP];
}

static void check_spread(Case *c, const ModelSpread *spread, const char *title, const char *noun)
{
    double idle = (spread->max - spread->mean) * spread->count;
    if (spread->count < 2 || spread->imbalance < UNEVEN || !rules_matter(c, idle))
        return;
    rules_add(
        c, idle, title,
        g_strdup_printf("Over %u %s its self time goes from %s to %s, with a mean of %s: an imbalance of %s.",
                        spread->count, noun, figure_seconds(spread->min).text,
                        figure_seconds(spread->max).text, figure_seconds(spread->mean).text,
                        figure_percent(spread->imbalance).text),
        g_strdup(spread == &c->loop->over_ranks
                     ? "Divide the data by its work, not by its size. If the counts are even, look at how "
                       "the ranks are placed on cores."
                     : "Deal the work out evenly; in OpenMP try `schedule(dynamic)` or `schedule(static,1)`. "
                       "If the counts are even, look at how the threads are placed on cores."));
}

/* Uneven ranks make their threads uneven too, which is no second finding. */
static void check_balance(Case *c)
{
    guint before = c->findings->len;
    check_spread(c, &c->loop->over_ranks, "Uneven over ranks", "ranks");
    if (c->findings->len == before ||
        c->loop->over_threads.imbalance > c->loop->over_ranks.imbalance + UNEVEN / 2)
        check_spread(c, &c->loop->over_threads, "Uneven over threads", "threads");
}

typedef struct {
    const ModelLoop *loop;
    double self;
} Driver;

/* For each loop by id, the project's loop above the context in which it has the most self time. */
static void find_drivers(const ModelContext *context, const ModelLoop *above, Driver *drivers)
{
    if (context->loop && context->self > drivers[context->loop->id].self)
        drivers[context->loop->id] = (Driver){above, context->self};
    above = context->loop && !code_is_foreign(context->loop) ? context->loop : above;
    for (guint i = 0; i < context->children->len; i++)
        find_drivers(context->children->pdata[i], above, drivers);
}

/* Marks, by id, each loop under which an object loop ran. Returns whether one did at or under `context`. */
static gboolean find_outer_loops(const ModelContext *context, gboolean *runs_loops)
{
    gboolean below = FALSE;
    for (guint i = 0; i < context->children->len; i++)
        below |= find_outer_loops(context->children->pdata[i], runs_loops);
    if (!context->loop)
        return below;
    runs_loops[context->loop->id] |= below;
    const ModelPart *part = code_main_part(context->loop);
    return below || (part && part->kind == PA_PART_LOOP);
}

static void clear_finding(gpointer data)
{
    Finding *finding = data;
    g_free(finding->evidence);
    g_free(finding->remedy);
}

static gint by_stake(gconstpointer left, gconstpointer right)
{
    const Finding *a = left, *b = right;
    return (a->stake < b->stake) - (a->stake > b->stake);
}

GArray *findings_collect(const Model *model)
{
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    g_array_set_clear_func(findings, clear_finding);
    g_autofree gboolean *holds_loop = g_new0(gboolean, model->parts->len + 1);
    for (guint i = 0; i < model->parts->len; i++) {
        const ModelPart *part = model->parts->pdata[i];
        if (part->parent && part->kind == PA_PART_LOOP)
            holds_loop[part->parent->id] = TRUE;
    }
    g_autofree Driver *drivers = g_new0(Driver, model->loops->len + 1);
    find_drivers(model->context, NULL, drivers);
    g_autofree gboolean *runs_loops = g_new0(gboolean, model->loops->len + 1);
    find_outer_loops(model->context, runs_loops);
    for (guint i = 0; i < model->hottest->len; i++) {
        Case c = {.model = model, .loop = model->hottest->pdata[i], .findings = findings};
        c.length = code_mean_length(c.loop);
        c.driver = drivers[c.loop->id].loop;
        tally(&c, holds_loop, runs_loops[c.loop->id]);
        check_balance(&c);
        rules_check_vector(&c);
        rules_check_pace(&c);
    }
    g_array_sort(findings, by_stake);
    return findings;
}
