#include "analysis/findings_rules.h"
#include "analysis/remedies.h"
#include "text/figure.h"

static const double STALLED = 6;      /* measured cycles over the table's */
static const double LONG_CALL = 1000; /* cycles a trip: far more than any function with a vector form takes */
static const double RARE_CALL = 0.1;  /* of a part's samples */
static const double SHORT_LOOP = 4;   /* iterations an entry */
static const double HOT_LINE = 0.25;  /* of a loop's samples */
enum { ENOUGH_SAMPLES = 20 };

/* The part that does most of the work. */
typedef struct {
    const ModelPart *part;
    CodeMix mix;
    double cycles; /* measured, a trip */
} Work;

static void blame_instruction(Finding *finding, const ModelInstruction *instruction)
{
    if (instruction)
        rules_blame(finding, instruction->file, instruction->line);
}

static double share_of_samples(const Work *work, gint64 samples)
{
    return work->mix.samples >= ENOUGH_SAMPLES ? (double)samples / (double)work->mix.samples : NAN;
}

/* The compiler's own replacement of an inner loop, or one that is as good. */
static gboolean only_copies(const Work *work)
{
    return work->mix.calls == 1 && work->mix.branches <= 1 &&
           g_regex_match_simple("\\bmem(cpy|move|set)\\b", work->mix.main_call->text, 0, 0);
}

/* Allocation, I/O, waiting and locking: no flag or directive gives these a vector form. */
static gboolean is_service(const ModelInstruction *instruction)
{
    static const char services[] =
        "\\b(__|__isoc\\d\\d_)?((m|c|re|aligned_)alloc|free|strdup|_Z(n[wa]m|d[la]Pv)\\w*|"
        "[fp]?(read|write|open|close|seek)(64)?|\\w*(printf|scanf)|f?(get|put)(c|s|char)|getline|fflush|"
        "(u|nano)?sleep|poll|select|recv|send|(pthread|sem|MPI|mpi|GOMP|kmpc|_gfortran_st)_\\w+)(_chk|_"
        "unlocked)?\\b";
    return (instruction->flags & PA_INSN_CALL) && g_regex_match_simple(services, instruction->text, 0, 0);
}

static gboolean calls_a_service(const ModelPart *part)
{
    for (guint i = 0; i < part->instructions->len; i++)
        if (is_service(PA_AT(part->instructions, ModelInstruction, i)))
            return TRUE;
    return FALSE;
}

static gboolean is_uncounted(const ModelLoop *loop)
{
    for (guint i = 0; i < loop->remarks->len; i++)
        if (g_strcmp0(((const ModelRemark *)loop->remarks->pdata[i])->cause, "trip-count") == 0)
            return TRUE;
    return FALSE;
}

/* Behind a branch, a service may be a rare case that can leave the loop, but only samples can show that. */
static gboolean serves(const Work *work)
{
    return work->mix.calls && calls_a_service(work->part) &&
           !(work->mix.branches > 1 && share_of_samples(work, work->mix.call_samples) < RARE_CALL);
}

static char *advise_on_calls(const Case *c, const Work *work)
{
    if (only_copies(work))
        return g_strdup("The library's copy or fill is vector code already. Move less data, as by swapping "
                        "arrays, or move it in fewer and longer pieces.");
    if (g_regex_match_simple("\\b(GOMP|__kmpc)_", work->mix.main_call->text, 0, 0))
        return g_strdup(
            "The time is OpenMP's: it starts threads, and waits for the slowest of them. Even out "
            "their work, use no more threads than free cores, or make the parallel region larger.");
    if (is_service(work->mix.main_call))
        return g_strdup(
            "The time is a library's or the system's. Call less often: reuse memory, move data in "
            "larger pieces, or do other work while it waits.");
    if (c->model->functions->len > 0)
        return g_strdup(
            "Follow the call tree below this loop. A callee that is not there was built without pa-build.");
    return g_strdup("Call less often, or look inside: build the callees with `pa-build --functions`.");
}

/* A counted loop whose only branch closes it may be vectorized together with its calls, unless they are long.
 */
static gboolean check_calls(Case *c, const Work *work)
{
    const ModelPart *part = work->part;
    if (!work->mix.calls)
        return FALSE;
    double share = share_of_samples(work, work->mix.call_samples),
           stake = part->time.self * (isnan(share) ? 1 : share);
    gboolean is_long = work->cycles >= LONG_CALL + 2 * STALLED * part->cycles && !(share < 0.5);
    gboolean stays_scalar = work->mix.branches > 1 || is_uncounted(c->loop) || serves(work);
    if (!(is_long || only_copies(work) || (share >= 0.5 && stays_scalar)))
        return FALSE;
    if (!rules_matter(c, stake))
        return TRUE;
    char *evidence =
        isnan(share)
            ? g_strdup_printf("A trip takes %s, and has only %u instructions of its own.",
                              figure_seconds(figure_ratio(part->time.self, (double)part->trips)).text,
                              work->mix.all)
            : g_strdup_printf(
                  "%s of its samples fell in the functions that it calls, outside any measured loop.",
                  figure_percent(share).text);
    blame_instruction(rules_add(c, stake, "Its time is in its calls", evidence, advise_on_calls(c, work)),
                      work->mix.calls == 1 || work->mix.call_samples > 0 ? work->mix.main_call : NULL);
    return TRUE;
}

/* Arithmetic in a header, such as std::accumulate, still answers to the user's flags. */
static gboolean check_foreign(Case *c)
{
    if (!code_is_foreign(c->loop) || c->has_vector_body ||
        (c->innermost_scalar > 0 && code_has_reals(c->loop)))
        return FALSE;
    Finding *finding =
        rules_add(c, c->all_seconds, "Hot inside a library's header",
                  g_strconcat("It belongs to a container or an algorithm from outside the project.",
                              c->driver ? " This loop of the project runs most of it." : "", NULL),
                  g_strdup("Use it less often, or choose one that suits the work better: flat storage, "
                           "reserved space, or cheaper keys and comparisons."));
    if (c->driver)
        rules_blame(finding, c->driver->file, c->driver->first_line);
    return TRUE;
}

static void check_scalar(Case *c)
{
    if (!rules_matter(c, c->innermost_scalar))
        return;
    if (c->length < SHORT_LOOP && !c->has_vector_body) {
        rules_add(
            c, c->innermost_scalar + c->seconds[CODE_SETUP], "Entered often for few iterations",
            g_strdup_printf("It averages %s iteration%s an entry, too few for vectors to pay.",
                            figure_number(c->length).text, figure_plural(c->length)),
            g_strdup("Enter it less often, or make a longer loop the innermost. If the length is fixed, make "
                     "it a constant. In a lookup, suspect a cache miss on the first load."));
        return;
    }
    Obstacle obstacle = remedies_find(c->loop);
    rules_blame(rules_add(c, c->innermost_scalar,
                          c->has_vector_body ? "Only partly vectorized" : "Not vectorized", obstacle.reason,
                          obstacle.remedy),
                obstacle.file, obstacle.line);
}

static gboolean check_stall(Case *c, const Work *work)
{
    const ModelPart *part = work->part;
    const ModelInstruction *worst = work->mix.most_sampled;
    double factor = figure_ratio(work->cycles, part->cycles), stake = part->time.self * (1 - 1 / factor);
    if (work->mix.calls || !worst || work->mix.samples < ENOUGH_SAMPLES || !(factor >= STALLED) ||
        !rules_matter(c, stake))
        return FALSE;
    char *evidence = g_strdup_printf(
        "A trip takes %s cycles, and its instructions cost %s by the table. %s of its samples wait for `%s`.",
        figure_number(work->cycles).text, figure_number(part->cycles).text,
        figure_percent(share_of_samples(work, worst->samples)).text, worst->text);
    blame_instruction(
        rules_add(c, stake, "Slower than its instructions explain", evidence,
                  g_strdup("Find out what it waits for, by counting cache and branch misses with "
                           "`PA_EVENTS`. For memory, walk the data in order or in blocks. With few misses it "
                           "is a chain of results: keep several partial ones.")),
        worst);
    return TRUE;
}

static void check_division(Case *c, const Work *work)
{
    double share = figure_ratio(work->mix.divide_cycles, work->part->cycles),
           stake = work->part->time.self * share;
    if (!(share >= 0.5) || work->mix.calls || work->mix.branches > 1 || !rules_matter(c, stake))
        return;
    char *evidence = g_strdup_printf(
        "Divisions and square roots are %u of its %u instructions, and %s of its cost by the table.",
        work->mix.divides, work->mix.all, figure_percent(share).text);
    blame_instruction(
        rules_add(
            c, stake, "Bound by division", evidence,
            g_strdup("Multiply by a reciprocal that is computed once, or combine divisions. Both change the "
                     "rounding. For integers, make the divisor a constant or a power of two.")),
        work->mix.first_divide);
}

/* The samples of all the loop's parts on the line of `like`, or with NULL on every line. */
static gint64 count_samples(const ModelLoop *loop, const ModelInstruction *like)
{
    gint64 samples = 0;
    for (guint p = 0; p < loop->parts->len; p++) {
        const GArray *instructions = code_part(loop, p)->instructions;
        for (guint i = 0; i < instructions->len; i++) {
            const ModelInstruction *instruction = PA_AT(instructions, ModelInstruction, i);
            if (!like || (instruction->file == like->file && instruction->line == like->line))
                samples += MAX(instruction->samples, 0);
        }
    }
    return samples;
}

/* For a hot loop of which nothing else can be said. */
static void check_hot_line(Case *c, const Work *work)
{
    const ModelInstruction *worst = work->mix.most_sampled;
    gint64 all = count_samples(c->loop, NULL);
    if (!worst || !worst->line || all < ENOUGH_SAMPLES)
        return;
    double share = (double)count_samples(c->loop, worst) / (double)all, stake = c->all_seconds * share;
    if (share < HOT_LINE || !rules_matter(c, stake))
        return;
    char *evidence = g_strdup_printf(
        "This line has %s of its %s samples, and the instruction that they most wait for: `%s`.",
        figure_percent(share).text, figure_tally(all).text, worst->text);
    blame_instruction(
        rules_add(c, stake, "One line has much of its time", evidence,
                  g_strdup("Samples gather at loads that miss the cache and just after mispredicted "
                           "branches. Load the value earlier, or make the test before it predictable.")),
        worst);
}

void rules_check_pace(Case *c)
{
    Work work = {.part = code_main_part(c->loop)};
    if (!work.part || !rules_matter(c, c->all_seconds))
        return;
    work.mix = code_mix(work.part);
    work.cycles = code_measured_cycles(c->model, work.part);
    gboolean is_loop = work.part->kind == PA_PART_LOOP;
    guint before = c->findings->len;
    if (check_foreign(c) || (is_loop && check_calls(c, &work)))
        return;
    if (!serves(&work))
        check_scalar(c);
    if (is_loop && !check_stall(c, &work))
        check_division(c, &work);
    if (is_loop && c->findings->len == before && !c->loop->vector_bits)
        check_hot_line(c, &work);
}
