#include "compare/comparison.h"

#include "compare/conditions.h"
#include "compare/match.h"

#include <string.h>

/* Without repeats: the least noise, as a share of the loop and in seconds, and the share of the run from
 * which an unchanged loop is a witness of the machine's noise. */
#define LEAST_NOISE 0.05
#define LEAST_SECONDS 0.012 /* three ticks of the sampling clock, or a lost time slice */
#define WITNESS_SHARE 0.05

/* With repeats: a few may agree by chance. */
#define LEAST_REPEATED_SECONDS 0.002

static gboolean has_code(const ModelLoop *loop)
{
    return loop && (loop->state == MODEL_LOOP_RAN || loop->state == MODEL_LOOP_IDLE);
}

Side comparison_side(const Model *model, const ModelLoop *loop)
{
    Side side = {loop, NAN, NAN, NAN, NAN, NAN};
    double repeats = MAX(model->repeats, 1);

    if (loop && loop->state == MODEL_LOOP_IDLE)
        side.seconds = side.error = side.iterations = side.trips = 0;
    if (!loop || loop->state != MODEL_LOOP_RAN)
        return side;

    side.seconds = loop->time.self / repeats;
    side.error = loop->time.error / repeats;
    side.trips = loop->parts->len > 0 ? 0 : NAN;
    for (guint i = 0; i < loop->parts->len; i++) {
        const ModelPart *part = loop->parts->pdata[i];
        side.trips += part->trips < 0 ? NAN : (double)part->trips / repeats;
    }
    if (loop->iterations >= 0)
        side.iterations = (double)loop->iterations / repeats;
    if (loop->iterations > 0)
        side.leftover = 1 - (double)MAX(loop->role_iterations[PA_ROLE_BODY], 0) / (double)loop->iterations;
    return side;
}

gboolean comparison_decisions_differ(const ModelLoop *old, const ModelLoop *new)
{
    return old && new && old->state != MODEL_LOOP_UNPROBED &&new->state != MODEL_LOOP_UNPROBED &&
           (old->vector_bits != new->vector_bits || strcmp(old->marks, new->marks) != 0);
}

/* symbol -> the widest vectors of a loop's parts there, plus 1 */
static GHashTable *widths_by_symbol(const ModelLoop *loop)
{
    GHashTable *widths = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < loop->parts->len; i++) {
        const ModelPart *part = loop->parts->pdata[i];
        guint known = GPOINTER_TO_UINT(g_hash_table_lookup(widths, part->symbol));
        if (part->kind != PA_PART_CALL)
            g_hash_table_insert(widths, (char *)part->symbol,
                                GUINT_TO_POINTER(MAX(known, part->vector_bits + 1)));
    }
    return widths;
}

/* One template instance or inlined copy can lose its vectors while another keeps them. */
static void compare_widths(Change *change)
{
    const ModelLoop *old = change->old.loop;
    const ModelLoop *new = change->new.loop;
    g_autoptr(GHashTable) before = widths_by_symbol(old);
    g_autoptr(GHashTable) after = widths_by_symbol(new);

    change->old_bits = old->vector_bits;
    change->new_bits = new->vector_bits;
    /* A call of memset or the like has no width to show, and is no loss. */
    if (new->parts->len > 0 && g_hash_table_size(after) == 0)
        change->new_bits = change->old_bits;
    for (guint i = 0; change->new_bits >= change->old_bits && i < new->parts->len; i++) {
        const ModelPart *part = new->parts->pdata[i];
        guint was = GPOINTER_TO_UINT(g_hash_table_lookup(before, part->symbol));
        guint is = GPOINTER_TO_UINT(g_hash_table_lookup(after, part->symbol));
        if (part->entries > 0 && is > 0 && is < was) {
            change->old_bits = was - 1;
            change->new_bits = is - 1;
            change->copy = part->function;
            change->decided = TRUE;
        }
    }
}

static gboolean same_parts(const ModelLoop *old, const ModelLoop *new)
{
    for (guint i = 0; old->parts->len == new->parts->len &&i < old->parts->len; i++) {
        const ModelPart *a = old->parts->pdata[i];
        const ModelPart *b = new->parts->pdata[i];
        if (a->kind != b->kind || a->role != b->role || a->vector_bits != b->vector_bits ||
            a->factor != b->factor)
            return FALSE;
    }
    return old->parts->len == new->parts->len;
}

static void add_change(Comparison *comparison, const ModelLoop *old, const ModelLoop *new, gboolean edited)
{
    Change change = {
        .old = comparison_side(comparison->old, old),
        .new = comparison_side(comparison->new, new),
        .edited = edited,
        .decided = comparison_decisions_differ(old, new),
        .copy = "",
        .noise = NAN,
    };

    if (!(old && old->state == MODEL_LOOP_RAN) && !(new &&new->state == MODEL_LOOP_RAN))
        return;
    change.old_work = change.old.iterations;
    change.new_work = change.new.iterations;
    if (has_code(old) && has_code(new)) {
        compare_widths(&change);
        if (isnan(change.old_work + change.new_work) && !change.decided && same_parts(old, new)) {
            change.old_work = change.old.trips;
            change.new_work = change.new.trips;
        }
    }
    g_array_append_val(comparison->changes, change);
}

double comparison_delta(const Change *change)
{
    gboolean gone = !change->new.loop || change->new.loop->state == MODEL_LOOP_DELETED;
    gboolean fresh = !change->old.loop || change->old.loop->state == MODEL_LOOP_DELETED;
    return (gone ? 0 : change->new.seconds) - (fresh ? 0 : change->old.seconds);
}

static gboolean has_measured_time(const Side *side)
{
    return has_code(side->loop) &&
           (side->loop->state == MODEL_LOOP_IDLE || side->loop->time.method > MODEL_MODELLED);
}

/* How far the time of a large loop moved though its text, code and counts did not; 0 for any other. */
static double drift_of(const Comparison *comparison, const Change *change)
{
    double run = comparison->old->seconds / MAX(comparison->old->repeats, 1);

    if (!has_measured_time(&change->old) || !has_measured_time(&change->new) || change->edited ||
        change->decided || change->old_work != change->new_work ||
        !(change->old.seconds > WITNESS_SHARE * run))
        return 0;
    return fabs(comparison_delta(change)) / change->old.seconds;
}

static double or_zero(double value)
{
    return isnan(value) ? 0 : value;
}

/* Student's t for 99% on both sides, at the degrees of freedom of Welch's test. */
static double spread_factor(const Comparison *comparison, const Change *change)
{
    static const double factors[] = {9.92, 5.84, 4.60, 4.03, 3.71, 3.50, 3.36, 3.25};
    double before = pow(or_zero(change->old.error), 2), after = pow(or_zero(change->new.error), 2);
    double freedom = pow(before + after, 2) / (before * before / (comparison->old->repeats - 1) +
                                               after * after / (comparison->new->repeats - 1));
    return factors[(guint)fmin(fmax(round(freedom) - 2, 0), G_N_ELEMENTS(factors) - 1)];
}

/* The most of a loop's time that is taken to have been waits for a core. They fall unevenly, so a loop may
 * have twice its share. */
static double waits_in(const Model *model, const Side *side)
{
    double waited = or_zero(model->waited_seconds);
    return waited > 0 ? fmin(waited / MAX(model->repeats, 1), 2 * side->seconds * waited / model->seconds)
                      : 0;
}

/* A single run shows its sampling error, but not how the machine varies. Unchanged loops are witnesses of
 * that. */
static void estimate_noise(Comparison *comparison)
{
    guint repeats = MIN(comparison->old->repeats, comparison->new->repeats);
    double worst[2] = {0, 0};

    comparison->repeated = repeats >= 3;
    for (guint i = 0; !comparison->repeated && i < comparison->changes->len; i++) {
        double drift = drift_of(comparison, PA_AT(comparison->changes, Change, i));
        worst[1] = MAX(worst[1], MIN(worst[0], drift));
        worst[0] = MAX(worst[0], drift);
    }
    for (guint i = 0; i < comparison->changes->len; i++) {
        Change *change = PA_AT(comparison->changes, Change, i);
        if (!has_measured_time(&change->old) || !has_measured_time(&change->new))
            continue;
        double error = hypot(or_zero(change->old.error), or_zero(change->new.error));
        /* In another build a loop may be slower for what it calls, so it is no witness against itself. */
        double drift = worst[!comparison->same_build && drift_of(comparison, change) == worst[0]];
        double waits = fmax(waits_in(comparison->old, &change->old), waits_in(comparison->new, &change->new));
        change->noise = comparison->repeated
                            ? LEAST_REPEATED_SECONDS + spread_factor(comparison, change) * error
                            : LEAST_SECONDS + 3 * error + waits + (LEAST_NOISE + drift) * change->old.seconds;
    }
}

gboolean comparison_beyond_noise(const Change *change)
{
    return fabs(comparison_delta(change)) > change->noise;
}

gboolean comparison_vectorized_but_slower(const Change *change)
{
    double growth = change->old_work > 0 && change->new_work > 0 ? change->new_work / change->old_work : 1;
    return change->new_bits > change->old_bits && change->old.seconds > 0 &&
           change->new.seconds - growth * change->old.seconds > change->noise *MAX(growth, 1);
}

static gint compare_changes(gconstpointer a, gconstpointer b)
{
    double left = fabs(or_zero(comparison_delta(a)));
    double right = fabs(or_zero(comparison_delta(b)));
    return (left < right) - (left > right);
}

void comparison_free(Comparison *comparison)
{
    if (!comparison)
        return;
    g_array_unref(comparison->changes);
    g_ptr_array_unref(comparison->warnings);
    g_free(comparison);
}

Comparison *comparison_new(const Model *old, const Model *new, gboolean same_build)
{
    Comparison *comparison = g_new0(Comparison, 1);
    g_autoptr(Match) match = match_new(old, new);

    *comparison = (Comparison){
        .old = old,
        .new = new,
        .same_build = same_build,
        .same_processor = strcmp(old->processor, new->processor) == 0,
        .changes = g_array_new(FALSE, FALSE, sizeof(Change)),
        .warnings = conditions_compare(old, new),
    };
    for (guint id = 1; id <= new->loops->len; id++)
        add_change(comparison, match->old_of[id], new->loops->pdata[id - 1], match->edited[id]);
    for (guint id = 1; id <= old->loops->len; id++)
        if (!match->new_of[id])
            add_change(comparison, old->loops->pdata[id - 1], NULL, FALSE);
    g_array_sort(comparison->changes, compare_changes);
    estimate_noise(comparison);
    return comparison;
}
