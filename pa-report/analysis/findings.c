#include "analysis/findings.h"

#include "analysis/code.h"
#include "analysis/remedies.h"
#include "text/figure.h"

static const double LEAST_STAKE = 0.01; /* of the run */
static const double MUCH = 0.25;        /* of a loop's time or iterations */
static const double UNEVEN = 0.2;       /* ModelSpread.imbalance */
static const double STALLED = 6;        /* measured cycles over the table's */
enum { ENOUGH_SAMPLES = 20 };

/* A loop's own parts, summed by kind. Their times include the loops that were unrolled or fused into them,
 * since a remedy acts on the whole part. */
typedef struct {
    const Model *model;
    const ModelLoop *loop;
    GArray *findings;
    double seconds[CODE_KINDS], entries[CODE_KINDS], iterations[CODE_KINDS];
    double all_seconds, all_iterations;
    double length;           /* code_mean_length */
    double innermost_scalar; /* the seconds in scalar object loops that hold no other */
    guint step;              /* the fewest iterations that a trip of a vector body does; 0 if not known */
    gboolean has_vector_body;
} Case;

static Finding *add(Case *c, double stake, const char *title, char *evidence, char *remedy)
{
    Finding finding = {c->loop, stake, title, NULL, NULL, c->loop->file, c->loop->first_line};
    finding.evidence = evidence;
    finding.remedy = remedy;
    g_array_append_val(c->findings, finding);
    return PA_AT(c->findings, Finding, c->findings->len - 1);
}

static void blame(Finding *finding, const ModelFile *file, guint line)
{
    if (file && line) {
        finding->file = file;
        finding->line = line;
    }
}

static gboolean matters(const Case *c, double stake)
{
    return stake > 0 && stake >= LEAST_STAKE * c->model->seconds;
}

static void tally(Case *c, const gboolean *holds_loop)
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
        if (kind == CODE_SCALAR && part->kind == PA_PART_LOOP && !holds_loop[part->id])
            c->innermost_scalar += seconds;
    }
}

/* How many times slower than the table the loop's main part ran; NAN if calls or too few samples hide that.
 */
static double stall_factor(const Case *c, const ModelPart *part, const CodeMix *mix)
{
    if (part->kind != PA_PART_LOOP || mix->calls > 0 || mix->samples < ENOUGH_SAMPLES)
        return NAN;
    return figure_ratio(code_measured_cycles(c->model, part), part->cycles);
}

static void check_scalar(Case *c)
{
    if (!matters(c, c->innermost_scalar))
        return;
    Obstacle obstacle = remedies_find(c->loop);
    blame(add(c, c->innermost_scalar, c->has_vector_body ? "A hot copy is not vectorized" : "Not vectorized",
              obstacle.reason, obstacle.remedy),
          obstacle.file, obstacle.line);
}

/* "28% of its time and 13% of its iterations" */
static char *describe_share(const Case *c, CodeKind kind)
{
    Figure time = figure_percent(figure_ratio(c->seconds[kind], c->all_seconds));
    Figure work = figure_percent(figure_ratio(c->iterations[kind], c->all_iterations));
    return *work.text ? g_strdup_printf("%s of its time and %s of its iterations", time.text, work.text)
                      : g_strdup_printf("%s of its time", time.text);
}

static double share_of(const Case *c, CodeKind kind)
{
    return fmax(figure_ratio(c->seconds[kind], c->all_seconds),
                figure_ratio(c->iterations[kind], c->all_iterations));
}

/* Compilers also take the fallback when a loop is too short, and that is no fault of aliasing. */
static gboolean check_fallback(Case *c)
{
    double length = figure_ratio(c->iterations[CODE_FALLBACK], c->entries[CODE_FALLBACK]);
    if (!matters(c, c->seconds[CODE_FALLBACK]) || share_of(c, CODE_FALLBACK) < MUCH || length < 2 * c->step)
        return FALSE;
    g_autofree char *share = describe_share(c, CODE_FALLBACK);
    gboolean always = c->entries[CODE_VECTOR] == 0;
    add(c, c->seconds[CODE_FALLBACK], always ? "Always in the fallback" : "Often in the fallback",
        g_strdup_printf("The run-time check before the vector body failed %s time%s%s. The fallback has %s.",
                        figure_count(c->entries[CODE_FALLBACK]).text,
                        figure_plural(c->entries[CODE_FALLBACK]), always ? " and never passed" : "", share),
        g_strdup(
            "The check fails when arrays overlap, or when a stride is not 1. Give the loop separate, "
            "contiguous arrays, or write a version for the case that occurs. Do not assert restrict or ivdep "
            "on arrays that really overlap."));
    return TRUE;
}

/* "It averages 23 iterations an entry, and ..."; "" if that is not known. */
static char *describe_length(const Case *c)
{
    if (!(c->length > 0) || !c->step)
        return g_strdup("");
    return g_strdup_printf("It averages %s%s iterations an entry, and one trip of the vector body does %u. ",
                           c->loop->entries > 0 ? "" : "about ", figure_number(c->length).text, c->step);
}

static gboolean check_short(Case *c)
{
    if (!matters(c, c->all_seconds) || !(c->length < c->step))
        return FALSE;
    g_autofree char *share = describe_share(c, CODE_VECTOR), *length = describe_length(c);
    add(c, c->all_seconds, "Too few iterations for its vector width",
        g_strdup_printf("%s%s%s.", length,
                        c->entries[CODE_VECTOR] ? "That body has " : "No test reaches that body",
                        c->entries[CODE_VECTOR] ? share : ""),
        g_strdup("Make a longer loop the innermost, or collapse the nest. If the length is fixed, make it a "
                 "constant so that the loop is unrolled completely. Or ask for narrower vectors with "
                 "`omp simd simdlen(N)`."));
    return TRUE;
}

static void check_remainder(Case *c)
{
    if (!matters(c, c->seconds[CODE_REMAINDER]) || share_of(c, CODE_REMAINDER) < MUCH)
        return;
    g_autofree char *share = describe_share(c, CODE_REMAINDER);
    g_autofree char *length = describe_length(c);
    g_autofree char *padding = c->step && c->length == round(c->length) && fmod(c->length, c->step) > 0
                                   ? g_strdup_printf("from %s to %s", figure_count(c->length).text,
                                                     figure_count(ceil(c->length / c->step) * c->step).text)
                                   : g_strdup("to a multiple of what one trip does");
    gboolean mostly = c->seconds[CODE_REMAINDER] > c->all_seconds / 2;
    add(c, c->seconds[CODE_REMAINDER], mostly ? "Mostly in the remainder" : "Much in the remainder",
        g_strdup_printf("%sThe remainder has %s.", length, share),
        g_strdup_printf("Pad the length %s, or make the loop longer by collapsing or interchanging the nest.",
                        padding));
}

/* Reported however little time is at stake, since it is also code that ships untested. */
static void report_unreached(Case *c)
{
    g_autofree char *length = describe_length(c);
    add(c, c->all_seconds, "No test reaches its vector body",
        g_strconcat(length, "The loop ran, but never in its vector body.", NULL),
        g_strdup(
            "Add a test with inputs as long as real ones, and with separate arrays. Until then the vector "
            "code is neither measured nor checked."));
}

static void check_vector(Case *c)
{
    if (!c->has_vector_body || check_fallback(c) || check_short(c))
        return;
    if (c->entries[CODE_VECTOR] == 0)
        report_unreached(c);
    else
        check_remainder(c);
}

static void check_pace(Case *c)
{
    const ModelPart *part = code_main_part(c->loop);
    if (!part || !matters(c, part->time.self))
        return;
    CodeMix mix = code_mix(part);
    double factor = stall_factor(c, part, &mix), dividing = figure_ratio(mix.divide_cycles, part->cycles);
    if (factor >= STALLED && matters(c, part->time.self * (1 - 1 / factor))) {
        char *evidence =
            g_strdup_printf("A trip takes %s cycles, and its instructions cost %s by the table. %s of its "
                            "samples wait for `%s`.",
                            figure_number(factor * part->cycles).text, figure_number(part->cycles).text,
                            figure_percent((double)mix.most_sampled->samples / (double)mix.samples).text,
                            mix.most_sampled->text);
        Finding *finding = add(
            c, part->time.self * (1 - 1 / factor), "Slower than its instructions explain", evidence,
            g_strdup(
                "It waits: for memory, for a chain of results, or after mispredicted branches. Count "
                "cache and branch misses with PA_EVENTS. For memory, walk the data in order or in blocks; "
                "for a chain, keep several partial results."));
        blame(finding, mix.most_sampled->file, mix.most_sampled->line);
    } else if (mix.first_divide && dividing >= 0.5 && mix.calls == 0 && mix.branches <= 1 &&
               matters(c, part->time.self * dividing)) {
        Finding *finding = add(
            c, part->time.self * dividing, "Bound by division",
            g_strdup_printf(
                "Divisions and square roots are %u of its %u instructions, and %s of its cost by the table.",
                mix.divides, mix.all, figure_percent(dividing).text),
            g_strdup("Multiply by a reciprocal that is computed once, or combine divisions. Both change the "
                     "rounding. For integers, make the divisor a constant or a power of two."));
        blame(finding, mix.first_divide->file, mix.first_divide->line);
    }
}

static void check_spread(Case *c, const ModelSpread *spread, const char *title, const char *noun)
{
    double idle = (spread->max - spread->mean) * spread->count;
    if (spread->count < 2 || spread->imbalance < UNEVEN || !matters(c, idle))
        return;
    add(c, idle, title,
        g_strdup_printf("Over %u %s its self time goes from %s to %s, with a mean of %s: an imbalance of %s.",
                        spread->count, noun, figure_seconds(spread->min).text,
                        figure_seconds(spread->max).text, figure_seconds(spread->mean).text,
                        figure_percent(spread->imbalance).text),
        g_strdup(
            spread == &c->loop->over_ranks
                ? "Divide the data by its work, not by its size. If the counts are even, look at how the "
                  "ranks "
                  "are placed on cores."
                : "Deal the work out evenly; in OpenMP try schedule(dynamic) or schedule(static,1). If the "
                  "counts are even, look at how the threads are placed on cores."));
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
    for (guint i = 0; i < model->hottest->len; i++) {
        Case c = {.model = model, .loop = model->hottest->pdata[i], .findings = findings};
        c.length = code_mean_length(c.loop);
        tally(&c, holds_loop);
        check_scalar(&c);
        check_vector(&c);
        check_pace(&c);
        check_balance(&c);
    }
    g_array_sort(findings, by_stake);
    return findings;
}
