/* Matching loops across releases, and the noise that the time rule allows for. */
#include "compare/gate.h"
#include "compare/match.h"
#include "tests/harness/unit.h"

#define COPY "for (i = 0; i < n; i++) to[i] = from[i];"
#define SUM "for (k = first; k != last; k++) total += weight[k] * value[k];"
#define WALK "while (node) node = node->next;"

/* A loop of one line, which took a second. `text` is NULL where the source is withheld. */
static ModelLoop *add_loop(Model *model, const char *path, const char *function, const char *text)
{
    ModelFile *file = model->files->len ? model->files->pdata[model->files->len - 1] : NULL;
    ModelLoop *loop = model_add_loop(model);

    loop->file = file && g_str_equal(file->path, path) ? file : model_add_file(model, path);
    if (text) {
        loop->file->state = MODEL_TEXT_SHOWN;
        g_ptr_array_add(loop->file->lines, (char *)model_text(model, text));
    }
    loop->line = loop->first_line = loop->last_line = text ? loop->file->lines->len : loop->id;
    loop->function = model_text(model, function);
    loop->state = MODEL_LOOP_RAN;
    loop->iterations = loop->role_iterations[PA_ROLE_BODY] = 1000;
    loop->time = (ModelTime){.self = 1, .error = NAN, .method = MODEL_TIMED};
    model->seconds = model->loops->len;
    return loop;
}

/* `wanted` has a digit for each new loop: the id of its partner, or 0. */
static void expect_partners(const Model *old, const Model *new, const char *wanted)
{
    g_autoptr(Match) match = match_new(old, new);
    g_autoptr(GString) got = g_string_new(NULL);

    for (guint id = 1; id <= new->loops->len; id++)
        g_string_append_printf(got, "%u", match->old_of[id] ? match->old_of[id]->id : 0);
    CU_ASSERT_STRING_EQUAL(got->str, wanted);
}

static void loops_are_followed_through_edits(void)
{
    g_autoptr(Model) old = model_new();
    g_autoptr(Model) new = model_new();

    add_loop(old, "a.c", "f", COPY);
    add_loop(old, "a.c", "f", SUM);
    add_loop(old, "a.c", "g", WALK);
    add_loop(old, "b.c", "h", COPY);
    add_loop(old, "b.c", "rewritten", COPY);
    add_loop(old, "b.c", "dropped", "do tick(); while (busy());");
    add_loop(new, "a.c", "f", "while (*p) p++;");
    add_loop(new, "a.c", "f", "for (k = first; k != last; k++) total += 2 * weight[k] * value[k] + bias;");
    add_loop(new, "a.c", "f", "for (i=0; i<n; i++) { to[i] = from[i]; }");
    add_loop(new, "a.c", "renamed", WALK);
    add_loop(new, "moved/c.c", "h", COPY);
    add_loop(new, "moved/c.c", "rewritten", WALK " /* anew */");
    add_loop(new, "moved/c.c", "added", SUM " /* too */");
    expect_partners(old, new, "0213450");
}

static void without_source_shape_and_order_tell(void)
{
    g_autoptr(Model) old = model_new();
    g_autoptr(Model) new = model_new();

    add_loop(old, "a.c", "f", NULL)->column = 5;
    add_loop(old, "a.c", "f", NULL)->column = 9;
    add_loop(new, "a.c", "f", NULL)->iterations = 7;
    add_loop(new, "a.c", "f", NULL)->column = 5;
    add_loop(new, "a.c", "f", NULL)->column = 12;
    expect_partners(old, new, "012");
}

static void many_edited_loops_in_one_function(void)
{
    enum { COUNT = 20000 };
    g_autoptr(Model) old = model_new();
    g_autoptr(Model) new = model_new();
    guint right = 0;

    add_loop(new, "a.c", "f", WALK);
    for (guint i = 0; i < COUNT; i++) {
        g_autofree char *before = g_strdup_printf("for (i = 0; i < n%u; i++) a%u[i] = b%u[i];", i, i, i);
        g_autofree char *after = g_strconcat(before, " count++;", NULL);
        add_loop(old, "a.c", "f", before);
        add_loop(new, "a.c", "f", after);
    }
    g_autoptr(Match) match = match_new(old, new);
    for (guint id = 1; id <= COUNT; id++)
        right += match->new_of[id] && match->new_of[id]->id == id + 1;
    CU_ASSERT(right > COUNT * 0.99);
}

typedef struct {
    double first, second; /* the new times of two loops that took a second each */
    double error;         /* of each, in both releases */
    double waited;        /* for a core, in the new release */
    guint repeats;
    gboolean same_build, modelled;
    const char *processor;
} Timing;

static guint count_slower(Timing timing)
{
    g_autoptr(Model) old = model_new();
    g_autoptr(Model) new = model_new();
    g_autoptr(Rules) rules = rules_new();
    double repeats = old->repeats = new->repeats = MAX(timing.repeats, 1);

    for (guint i = 0; i < 2; i++) {
        ModelMethod method = timing.modelled ? MODEL_MODELLED : MODEL_TIMED;
        double seconds = i ? timing.second : timing.first;
        add_loop(old, "a.c", "f", i ? SUM : COPY)->time =
            (ModelTime){.self = repeats, .error = timing.error * repeats, .method = method};
        add_loop(new, "a.c", "f", i ? SUM : COPY)->time =
            (ModelTime){.self = seconds * repeats, .error = timing.error * repeats, .method = method};
    }
    new->waited_seconds = timing.waited;
    new->processor = timing.processor ? timing.processor : old->processor;
    CU_ASSERT(rules_parse(rules, "time=10", NULL));
    g_autoptr(Comparison) comparison = comparison_new(old, new, timing.same_build);
    g_autoptr(Gate) gate = gate_new(comparison, rules);
    return gate->broken;
}

static void time_fails_only_beyond_the_noise(void)
{
    CU_ASSERT_EQUAL(count_slower((Timing){.first = 1.3, .second = 1}), 1);
    CU_ASSERT_EQUAL(count_slower((Timing){.first = 1.3, .second = 1, .waited = 0.3}), 0);
    CU_ASSERT_EQUAL(count_slower((Timing){.first = 1.3, .second = 1, .waited = 0.1}), 1);
    CU_ASSERT_EQUAL(count_slower((Timing){.first = 1.09, .second = 1}), 0);
    CU_ASSERT_EQUAL(count_slower((Timing){.first = 1.3, .second = 1, .error = 0.1}), 0);
    CU_ASSERT_EQUAL(count_slower((Timing){.first = 1.3, .second = 1.28}), 0);
    CU_ASSERT_EQUAL(count_slower((Timing){.first = 1.3, .second = 1, .same_build = TRUE}), 0);
    CU_ASSERT_EQUAL(count_slower((Timing){.first = 1.3, .second = 1.28, .error = 0.01, .repeats = 5}), 2);
    CU_ASSERT_EQUAL(count_slower((Timing){.first = 1.3, .second = 1.28, .error = 0.07, .repeats = 5}), 0);
    CU_ASSERT_EQUAL(count_slower((Timing){.first = 1.3, .second = 1, .error = 0.04, .repeats = 3}), 1);
    CU_ASSERT_EQUAL(count_slower((Timing){.first = 3, .second = 1, .modelled = TRUE}), 0);
    CU_ASSERT_EQUAL(count_slower((Timing){.first = 3, .second = 1, .processor = "another"}), 0);
}

static void add_copy(Model *model, ModelLoop *loop, const char *symbol, guint bits)
{
    ModelPart *part = model_add_part(model);

    part->symbol = part->function = symbol;
    part->vector_bits = bits;
    part->entries = 1;
    loop->vector_bits = MAX(loop->vector_bits, bits);
    g_ptr_array_add(loop->parts, part);
}

static void widths_are_compared_copy_by_copy(void)
{
    g_autoptr(Model) old = model_new();
    g_autoptr(Model) new = model_new();
    ModelLoop *before = add_loop(old, "a.c", "f", COPY);
    ModelLoop *after = add_loop(new, "a.c", "f", COPY);

    add_copy(old, before, "floats", 256);
    add_copy(old, before, "doubles", 256);
    add_copy(new, after, "floats", 256);
    add_copy(new, after, "doubles", 0);
    add_loop(old, "a.c", "f", SUM);
    after = add_loop(new, "a.c", "f", SUM);
    add_copy(new, after, "f", 128);
    after->time.self = 2;

    g_autoptr(Comparison) comparison = comparison_new(old, new, FALSE);
    const Change *changes = PA_AT(comparison->changes, Change, 0);
    CU_ASSERT(comparison_vectorized_but_slower(&changes[0]) &&
              !comparison_vectorized_but_slower(&changes[1]));
    CU_ASSERT(changes[1].old_bits == 256 && changes[1].new_bits == 0);
    CU_ASSERT_STRING_EQUAL(changes[1].copy, "doubles");
}

UNIT_TESTS(UNIT_TEST(loops_are_followed_through_edits), UNIT_TEST(without_source_shape_and_order_tell),
           UNIT_TEST(many_edited_loops_in_one_function), UNIT_TEST(time_fails_only_beyond_the_noise),
           UNIT_TEST(widths_are_compared_copy_by_copy));
