/* From a profile to the times and counts of source loops. */
#include "assemble/assemble.h"
#include "tests/harness/fixture.h"
#include "tests/harness/unit.h"

#define SECOND G_GUINT64_CONSTANT(1000000000)
#define TABLE "mnemonic,operands,cycles\nmul,,30\ndiv,,60\nadd,,10\n*,,0\n"
#define ASSERT_NEAR(got, wanted) CU_ASSERT(fabs((got) - (wanted)) < 1e-9)

/* Whatever the profile, nothing is lost or counted twice. */
static Model *assemble(Profile *profile)
{
    profile_settle(profile);
    Model *model = assemble_model(profile, NULL);
    double in_threads = 0;
    for (guint t = 0; t < model->threads->len; t++)
        in_threads += PA_AT(model->threads, ModelThread, t)->in_loops;
    ASSERT_NEAR(model->in_loops + model->outside_loops, model->seconds);
    ASSERT_NEAR(model->context->total, model->seconds);
    ASSERT_NEAR(in_threads, model->in_loops);
    return model;
}

static const ModelLoop *loop_at(const Model *model, guint index)
{
    CU_ASSERT_FATAL(index < model->loops->len);
    return model->loops->pdata[index];
}

static PaThread *lone_thread(Profile *profile, guint64 start, guint first_unit)
{
    return fixture_thread(fixture_process(profile, start, first_unit), SECOND);
}

static Profile *fused_profile(void)
{
    Profile *profile = fixture_profile(TABLE);
    PaMap *map = fixture_unit(profile, 1, "/p/a.c");
    gint first = fixture_loop(map, 0, 1, 2, -1), second = fixture_loop(map, 0, 3, 4, -1);
    fixture_function(map, "f", 0);
    gint part = fixture_part(map, first, -1);
    fixture_share(map, part, (PaShare){second, PA_SHARE_FUSED, 1});
    fixture_instruction(map, part, first, "mul", 0);
    fixture_instruction(map, part, second, "div", 0);
    fixture_instruction(map, part, first, "add", PA_INSN_SHARED);
    fixture_run(lone_thread(profile, 1, 0), (FixtureRun){1, part, 0, 1, 50, 10 * SECOND});
    return profile;
}

static void fused_loops_share_by_the_table(void)
{
    g_autoptr(Profile) profile = fused_profile();
    g_autoptr(Model) model = assemble(profile);
    ASSERT_NEAR(loop_at(model, 0)->time.self, 3.5);
    ASSERT_NEAR(loop_at(model, 0)->time.total, 3.5);
    ASSERT_NEAR(loop_at(model, 1)->time.total, 6.5);
    CU_ASSERT_EQUAL(loop_at(model, 1)->time.method, MODEL_MODELLED);
    CU_ASSERT_EQUAL(loop_at(model, 1)->iterations, 50);
}

static void samples_go_to_the_loop_of_their_instruction(void)
{
    static const struct {
        guint64 samples;
        Basis basis;
        double second;
    } cases[] = {{100, BASIS_AUTO, 0},
                 {5, BASIS_AUTO, 0},
                 {4, BASIS_AUTO, 6.5},
                 {1, BASIS_SAMPLES, 0},
                 {100, BASIS_TABLE, 6.5}};
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Profile) profile = fused_profile();
        PaThread *thread = PA_AT(PA_AT(profile->processes, PaProcess, 0)->threads, PaThread, 0);
        PaSample in_first = {1, 1, 1, "", "", cases[i].samples, 10 * SECOND};
        g_array_append_val(thread->samples, in_first);
        profile->basis = cases[i].basis;
        g_autoptr(Model) model = assemble(profile);
        ASSERT_NEAR(loop_at(model, 1)->time.self, cases[i].second);
    }
}

static void few_samples_that_agree_leave_the_table_in_use(void)
{
    g_autoptr(Profile) profile = fused_profile();
    PaThread *thread = PA_AT(PA_AT(profile->processes, PaProcess, 0)->threads, PaThread, 0);
    PaSample samples[] = {{1, 1, 1, "", "", 9, 4 * SECOND}, {1, 1, 2, "", "", 11, 6 * SECOND}};
    g_array_append_vals(thread->samples, samples, G_N_ELEMENTS(samples));
    g_autoptr(Model) model = assemble(profile);
    ASSERT_NEAR(loop_at(model, 1)->time.self, 6.5);
}

static void what_has_all_the_samples_errs_by_about_one(void)
{
    g_autoptr(Profile) profile = fused_profile();
    PaThread *thread = PA_AT(PA_AT(profile->processes, PaProcess, 0)->threads, PaThread, 0);
    PaSample sample = {1, 1, 2, "", "", 100, 10 * SECOND};
    g_array_append_val(thread->samples, sample);
    g_autoptr(Model) model = assemble(profile);
    CU_ASSERT_EQUAL(loop_at(model, 1)->time.method, MODEL_SAMPLED);
    CU_ASSERT(fabs(loop_at(model, 1)->time.error - 0.1) < 0.001);
}

static void copies_behind_early_exits_weigh_less(void)
{
    g_autoptr(Profile) profile = fixture_profile(TABLE);
    PaMap *map = fixture_unit(profile, 1, "/p/a.c");
    gint outer = fixture_loop(map, 0, 1, 5, -1), inner = fixture_loop(map, 0, 2, 3, outer);
    fixture_function(map, "f", 0);
    gint part = fixture_part(map, outer, -1);
    fixture_share(map, part, (PaShare){inner, PA_SHARE_UNROLLED, 0});
    for (guint copy = 0; copy < 3; copy++) {
        fixture_instruction(map, part, inner, "add", 0);
        fixture_instruction(map, part, inner, "jz", PA_INSN_BRANCH);
    }
    fixture_instruction(map, part, outer, "add", 0);
    fixture_run(lone_thread(profile, 1, 0), (FixtureRun){1, part, 0, 1, 10, 11 * SECOND});
    g_autoptr(Model) model = assemble(profile);
    ASSERT_NEAR(loop_at(model, inner)->time.self, 7); /* 10 + 5 + 2.5 cycles, against 10 */
}

static void an_unrolled_loop_is_inside_its_parent(void)
{
    g_autoptr(Profile) profile = fixture_profile(TABLE);
    PaMap *map = fixture_unit(profile, 1, "/p/a.c");
    gint outer = fixture_loop(map, 0, 1, 5, -1), inner = fixture_loop(map, 0, 2, 3, outer);
    fixture_function(map, "f", 0);
    gint part = fixture_part(map, outer, -1);
    fixture_share(map, part, (PaShare){inner, PA_SHARE_UNROLLED, 3});
    fixture_instruction(map, part, inner, "mul", 0);
    fixture_instruction(map, part, outer, "add", PA_INSN_SHARED);
    fixture_run(lone_thread(profile, 1, 0), (FixtureRun){1, part, 0, 1, 10, 4 * SECOND});
    g_autoptr(Model) model = assemble(profile);
    ASSERT_NEAR(loop_at(model, outer)->time.self, 1);
    ASSERT_NEAR(loop_at(model, outer)->time.total, 4);
    ASSERT_NEAR(loop_at(model, inner)->time.total, 3);
    CU_ASSERT_EQUAL(loop_at(model, inner)->iterations, 30);
}

static void a_loop_that_left_only_its_inner_loops_keeps_its_place(void)
{
    g_autoptr(Profile) profile = fixture_profile(TABLE);
    PaMap *map = fixture_unit(profile, 1, "/p/a.c");
    gint outer = fixture_loop(map, 0, 1, 5, -1), inner = fixture_loop(map, 0, 2, 3, outer);
    PA_AT(map->loops, PaLoop, outer)->flags = PA_LOOP_UNROLLED_AWAY;
    fixture_function(map, "f", 0);
    fixture_run(lone_thread(profile, 1, 0),
                (FixtureRun){1, fixture_part(map, inner, -1), 0, 1, 10, 4 * SECOND});
    g_autoptr(Model) model = assemble(profile);
    CU_ASSERT(loop_at(model, outer)->time.self == 0 && loop_at(model, outer)->time.total == 4);
    CU_ASSERT_EQUAL(loop_at(model, outer)->iterations, MODEL_NO_COUNT);
}

static void recursion_and_nested_parts_count_once(void)
{
    g_autoptr(Profile) profile = fixture_profile(TABLE);
    PaMap *map = fixture_unit(profile, 1, "/p/a.c");
    gint a = fixture_loop(map, 0, 1, 2, -1), b = fixture_loop(map, 0, 5, 6, -1);
    fixture_function(map, "f", 0);
    gint rows = fixture_part(map, a, -1), columns = fixture_part(map, a, rows);
    fixture_function(map, "g", 0);
    gint callee = fixture_part(map, b, -1);
    fixture_function(map, "h", 0);
    gint inlined = fixture_part(map, a, -1);
    PaThread *thread = lone_thread(profile, 1, 0);
    gint node = fixture_run(thread, (FixtureRun){1, rows, 0, 1, 3, SECOND});
    node = fixture_run(thread, (FixtureRun){1, columns, node, 3, 12, 2 * SECOND});
    node = fixture_run(thread, (FixtureRun){1, callee, node, 1, 1, 4 * SECOND});
    fixture_run(thread, (FixtureRun){1, inlined, node, 1, 100, 8 * SECOND});
    g_autoptr(Model) model = assemble(profile);
    ASSERT_NEAR(loop_at(model, a)->time.self, 11);
    ASSERT_NEAR(loop_at(model, a)->time.total, 15);
    ASSERT_NEAR(loop_at(model, b)->time.total, 12);
    CU_ASSERT_EQUAL(loop_at(model, a)->iterations, 112);
}

static void iterations_take_one_piece_and_need_every_factor(void)
{
    for (guint factor = 0; factor <= 1; factor++) {
        g_autoptr(Profile) profile = fixture_profile(TABLE);
        PaMap *map = fixture_unit(profile, 1, "/p/a.c");
        gint loop = fixture_loop(map, 0, 1, 2, -1);
        fixture_function(map, "f", 0);
        for (guint p = 0; p < 4; p++)
            fixture_part(map, loop, -1);
        PaPart *parts = PA_AT(map->parts, PaPart, 0);
        parts[0].factor = parts[0].lanes = 8;
        parts[0].vector_bits = 256;
        parts[1].factor = factor;
        parts[2].piece = 1;
        parts[3].factor = 0; /* never runs */
        PaThread *thread = lone_thread(profile, 1, 0);
        for (gint p = 0; p < 3; p++)
            fixture_run(thread, (FixtureRun){1, p, 0, 1, 5, SECOND});
        g_autoptr(Model) model = assemble(profile);
        CU_ASSERT_EQUAL(loop_at(model, 0)->iterations, factor ? 45 : MODEL_NO_COUNT);
        CU_ASSERT_STRING_EQUAL(loop_at(model, 0)->marks, "V8");
    }
}

static void add_user_of_header(Profile *profile, guint64 id, const char *source, const char *hash)
{
    PaMap *map = fixture_unit(profile, id, source);
    gint header = fixture_file(map, "/p/include/h.h", hash);
    fixture_function(map, "inline_function", header);
    fixture_part(map, fixture_loop(map, header, 1, 2, -1), -1);
}

static void copies_of_an_inline_function_are_one(void)
{
    g_autoptr(Profile) profile = fixture_profile(TABLE);
    add_user_of_header(profile, 1, "/top/p/src/a.c", "1");
    PA_AT(PA_AT(profile->maps, PaMap, 0)->loops, PaLoop, 0)->flags = PA_LOOP_UNSWITCHED;
    add_user_of_header(profile, 2, "/top/p/src/b.c", "1");
    add_user_of_header(profile, 3, "/top/p/src/c.c", "1");
    fixture_run(lone_thread(profile, 1, 0), (FixtureRun){2, 0, 0, 1, 5, SECOND});
    fixture_run(lone_thread(profile, 2, 2), (FixtureRun){3, 0, 0, 1, 7, SECOND});
    g_autoptr(Model) model = assemble(profile);
    CU_ASSERT_FATAL(model->loops->len == 1 && model->parts->len == 1);
    CU_ASSERT_EQUAL(((ModelPart *)model->parts->pdata[0])->trips, 12);
    CU_ASSERT_STRING_EQUAL(loop_at(model, 0)->marks, "S");
}

static gboolean warns_of(const Model *model, const char *subject)
{
    for (guint n = 0; n < model->notes->len; n++)
        if (PA_AT(model->notes, ModelNote, n)->kind == MODEL_NOTE_WARNING &&
            g_str_equal(PA_AT(model->notes, ModelNote, n)->subject, subject))
            return TRUE;
    return FALSE;
}

static void the_build_that_ran_last_wins(void)
{
    static const char *const second[][3] = {{"/p/a.c", "1", "a.c"}, {"/p/b.c", "2", "include/h.h"}};
    for (guint i = 0; i < G_N_ELEMENTS(second); i++) {
        g_autoptr(Profile) profile = fixture_profile(TABLE);
        add_user_of_header(profile, 2, "/p/a.c", "1");
        fixture_run(lone_thread(profile, 1, 0), (FixtureRun){2, 0, 0, 1, 5, SECOND});
        add_user_of_header(profile, 1, second[i][0], second[i][1]);
        fixture_run(lone_thread(profile, 2, 1), (FixtureRun){1, 0, 0, 1, 7, SECOND});
        g_autoptr(Model) model = assemble(profile);
        CU_ASSERT(model->loops->len == 1 && model->processes == 1 && warns_of(model, second[i][2]));
        CU_ASSERT_EQUAL(loop_at(model, 0)->iterations, 7);
    }
}

static void stale_time_does_not_go_to_its_caller(void)
{
    g_autoptr(Profile) profile = fixture_profile(TABLE);
    add_user_of_header(profile, 1, "/p/a.c", "1");
    PaMap *map = fixture_unit(profile, 2, "/p/main.c");
    fixture_function(map, "main", 0);
    fixture_part(map, fixture_loop(map, 0, 1, 2, -1), -1);
    PaThread *thread = lone_thread(profile, 1, 0);
    fixture_run(thread, (FixtureRun){1, 0, fixture_run(thread, (FixtureRun){2, 0, 0, 1, 1, SECOND}), 1, 5,
                                     8 * SECOND});
    add_user_of_header(profile, 3, "/p/a.c", "1");
    lone_thread(profile, 2, 1);
    g_autoptr(Model) model = assemble(profile);
    ASSERT_NEAR(model->in_loops, 1);
    CU_ASSERT_EQUAL(loop_at(model, 0)->state, MODEL_LOOP_IDLE);
}

static void two_texts_in_one_program_are_both_kept(void)
{
    g_autoptr(Profile) profile = fixture_profile(TABLE);
    add_user_of_header(profile, 1, "/p/a.c", "1");
    add_user_of_header(profile, 2, "/p/b.c", "2");
    PaThread *thread = lone_thread(profile, 1, 0);
    fixture_run(thread, (FixtureRun){1, 0, 0, 1, 5, SECOND});
    fixture_run(thread, (FixtureRun){2, 0, 0, 1, 7, SECOND});
    lone_thread(profile, 2, 1);
    g_autoptr(Model) model = assemble(profile);
    CU_ASSERT(loop_at(model, 0)->iterations == 5 && loop_at(model, 1)->iterations == 7);
}

static void repeats_give_an_error_and_only_teams_an_imbalance(void)
{
    g_autoptr(Profile) profile = fixture_profile(TABLE);
    add_user_of_header(profile, 1, "/p/a.c", "1");
    fixture_run(lone_thread(profile, 1, 0), (FixtureRun){1, 0, 0, 1, 1, 2 * SECOND});
    PaProcess *team = fixture_process(profile, 2, 0);
    team->repeat = 1;
    fixture_run(fixture_thread(team, 0), (FixtureRun){1, 0, 0, 1, 1, SECOND});
    fixture_run(fixture_thread(team, 0), (FixtureRun){1, 0, 0, 1, 1, 3 * SECOND});
    g_autoptr(Model) model = assemble(profile);
    const ModelLoop *loop = loop_at(model, 0);
    ASSERT_NEAR(loop->time.error, 2); /* 2 s and 4 s: a deviation of sqrt(2), times sqrt(2) repeats */
    CU_ASSERT(loop->over_threads.count == 2 && loop->over_ranks.count == 0);
    ASSERT_NEAR(loop->over_threads.imbalance, 1.0 / 3);
}

static char *shown_ranges(const Model *model)
{
    GString *numbers = g_string_new(NULL);
    for (guint r = 0; r < model->ranges->len; r++) {
        const ModelRange *range = model->ranges->pdata[r];
        if (range->shown)
            g_string_append_printf(numbers, "%s=%g ", range->number, range->time.total);
    }
    return g_string_free(numbers, FALSE);
}

/* A peel of 1 s, a vector body of 2 s with a loop of 4 s inside, and a remainder of 8 s. */
static Profile *split_profile(PaMode mode)
{
    Profile *profile = fixture_profile(TABLE);
    PaMap *map = fixture_unit(profile, 1, "/p/a.c");
    gint outer = fixture_loop(map, 0, 1, 5, -1), inner = fixture_loop(map, 0, 2, 3, outer);
    fixture_range(map, mode, TRUE);
    fixture_range(map, mode, FALSE);
    fixture_function(map, "f", 0);
    PaThread *thread = lone_thread(profile, 1, 0);
    for (gint p = 0, node = 0; p < 4; p++) {
        fixture_part(map, p == 2 ? inner : outer, p == 2 ? 1 : -1);
        PaPart *part = PA_AT(map->parts, PaPart, p);
        part->range = 1;
        part->role = p == 0 ? PA_ROLE_PEEL : p == 3 ? PA_ROLE_REMAINDER : PA_ROLE_BODY;
        part->probed = mode != (part->role == PA_ROLE_BODY ? PA_MODE_MOD : PA_MODE_MAIN);
        if (part->probed)
            node = fixture_run(thread, (FixtureRun){1, p, p == 2 ? node : 0, 1, 1, SECOND << p});
    }
    return profile;
}

static void modes_choose_rows_and_children_keep_their_numbers(void)
{
    static const char *const wanted[] = {[PA_MODE_ALL] = "1=15 1.1=6 1.1.1=4 1.2=1 1.3=8 2=nan ",
                                         [PA_MODE_ENTIRE] = "1=15 2=nan ",
                                         [PA_MODE_MAIN] = "1.1=6 1.1.1=4 2=nan ",
                                         [PA_MODE_MOD] = "1.2=1 1.3=8 2=nan "};
    for (PaMode mode = PA_MODE_ALL; mode <= PA_MODE_MOD; mode++) {
        g_autoptr(Profile) profile = split_profile(mode);
        g_autoptr(Model) model = assemble(profile);
        g_autofree char *shown = shown_ranges(model);
        CU_ASSERT_STRING_EQUAL(shown, wanted[mode]);
        CU_ASSERT(warns_of(model, "range 2") && !warns_of(model, "range 1"));
        CU_ASSERT_EQUAL(loop_at(model, 0)->iterations, mode <= PA_MODE_ENTIRE ? 3 : MODEL_NO_COUNT);
    }
}

static void events_are_summed_and_flagged_where_they_cover_few_entries(void)
{
    g_autoptr(Profile) profile = split_profile(PA_MODE_ALL);
    PaProcess *process = PA_AT(profile->processes, PaProcess, 0);
    PaThread *thread = PA_AT(process->threads, PaThread, 0);
    PaEvent events[] = {{g_intern_string("PAPI_TOT_CYC"), ""},
                        {g_intern_string("PAPI_TOT_INS"), "no counter"}};
    g_array_append_vals(process->events, events, 2);
    for (gint p = 0; p < 4; p++)
        g_array_append_vals(thread->readings, &(PaReading){p, 0, 1U << p}, 1);
    PA_AT(thread->counts, PaCount, 3)->entries = 2;
    g_autoptr(Model) model = assemble(profile);
    const ModelRange *whole = model->ranges->pdata[0], *body = model->ranges->pdata[1];
    CU_ASSERT(whole->events[0] == 11 && isnan(whole->events[1]) && whole->entries == MODEL_NO_COUNT);
    CU_ASSERT(g_str_has_prefix(whole->remark, "events cover only") && !*body->remark);
}

UNIT_TESTS(UNIT_TEST(what_has_all_the_samples_errs_by_about_one),
           UNIT_TEST(copies_behind_early_exits_weigh_less),
           UNIT_TEST(few_samples_that_agree_leave_the_table_in_use),
           UNIT_TEST(a_loop_that_left_only_its_inner_loops_keeps_its_place),
           UNIT_TEST(events_are_summed_and_flagged_where_they_cover_few_entries),
           UNIT_TEST(fused_loops_share_by_the_table), UNIT_TEST(samples_go_to_the_loop_of_their_instruction),
           UNIT_TEST(an_unrolled_loop_is_inside_its_parent), UNIT_TEST(recursion_and_nested_parts_count_once),
           UNIT_TEST(iterations_take_one_piece_and_need_every_factor),
           UNIT_TEST(copies_of_an_inline_function_are_one), UNIT_TEST(the_build_that_ran_last_wins),
           UNIT_TEST(stale_time_does_not_go_to_its_caller), UNIT_TEST(two_texts_in_one_program_are_both_kept),
           UNIT_TEST(repeats_give_an_error_and_only_teams_an_imbalance),
           UNIT_TEST(modes_choose_rows_and_children_keep_their_numbers));
