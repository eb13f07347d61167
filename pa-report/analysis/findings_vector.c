#include "analysis/findings_rules.h"
#include "text/figure.h"

static const double MUCH = 0.25; /* of a loop's time or iterations */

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
    gboolean always = c->entries[CODE_VECTOR] == 0;
    if (!(always || rules_matter(c, c->seconds[CODE_FALLBACK])) || c->entries[CODE_FALLBACK] == 0 ||
        share_of(c, CODE_FALLBACK) < MUCH || length < 2 * c->step)
        return FALSE;
    g_autofree char *share = describe_share(c, CODE_FALLBACK);
    rules_add(
        c, c->seconds[CODE_FALLBACK], always ? "Always in the fallback" : "Often in the fallback",
        g_strdup_printf("The run-time check before the vector body failed %s time%s%s. The fallback has %s.",
                        figure_count(c->entries[CODE_FALLBACK]).text,
                        figure_plural(c->entries[CODE_FALLBACK]), always ? " and never passed" : "", share),
        g_strdup("The check fails when arrays overlap, or when a stride is not 1. Give the loop separate, "
                 "contiguous arrays, or write a version for the case that occurs. Do not assert restrict or "
                 "ivdep on arrays that really overlap."));
    return TRUE;
}

/* "It averages 23 iterations an entry, and ..."; "" if that is not known. */
static char *describe_length(const Case *c)
{
    if (!(c->length > 0) || c->step < 2)
        return g_strdup("");
    return g_strdup_printf("It averages %s%s iteration%s an entry, and one trip of the vector body does %u. ",
                           c->loop->entries > 0 ? "" : "about ", figure_number(c->length).text,
                           figure_plural(c->length), c->step);
}

static gboolean check_short(Case *c)
{
    if (!rules_matter(c, c->all_seconds) || !(c->length < c->step))
        return FALSE;
    g_autofree char *share = describe_share(c, CODE_VECTOR), *length = describe_length(c);
    rules_add(c, c->all_seconds, "Too few iterations for its vector width",
              g_strdup_printf("%s%s%s.", length,
                              c->entries[CODE_VECTOR] ? "That body has " : "No test reaches that body",
                              c->entries[CODE_VECTOR] ? share : ""),
              g_strdup("Make a longer loop the innermost, or collapse the nest. If the length is fixed, make "
                       "it a constant so that the loop is unrolled completely. Or ask for narrower vectors "
                       "with `omp simd simdlen(N)`."));
    return TRUE;
}

static void check_remainder(Case *c)
{
    if (!rules_matter(c, c->seconds[CODE_REMAINDER]) || share_of(c, CODE_REMAINDER) < MUCH)
        return;
    g_autofree char *share = describe_share(c, CODE_REMAINDER);
    g_autofree char *length = describe_length(c);
    g_autofree char *padding = c->step && c->length == round(c->length) && fmod(c->length, c->step) > 0
                                   ? g_strdup_printf("from %s to %s", figure_count(c->length).text,
                                                     figure_count(ceil(c->length / c->step) * c->step).text)
                                   : g_strdup("to a multiple of what one trip does");
    gboolean mostly = c->seconds[CODE_REMAINDER] > c->all_seconds / 2;
    rules_add(
        c, c->seconds[CODE_REMAINDER], mostly ? "Mostly in the remainder" : "Much in the remainder",
        g_strdup_printf("%sThe remainder has %s.", length, share),
        g_strdup_printf("Pad the length %s, or make the loop longer by collapsing or interchanging the nest.",
                        padding));
}

/* Reported however little time is at stake, since it is also code that ships untested. */
static void report_unreached(Case *c)
{
    g_autofree char *length = describe_length(c);
    rules_add(c, c->all_seconds, "No test reaches its vector body",
              g_strconcat(length, "The loop ran, but never in its vector body.", NULL),
              g_strdup("Add a test with inputs as long as real ones, and with separate arrays. Until then "
                       "the vector code is neither measured nor checked."));
}

void rules_check_vector(Case *c)
{
    if (!c->has_vector_body || check_fallback(c) || check_short(c))
        return;
    if (c->entries[CODE_VECTOR] == 0)
        report_unreached(c);
    else
        check_remainder(c);
}
