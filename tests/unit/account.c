/* The accounting rules, on runs that are made up. */
#include "analysis/account.h"
#include "input/data_replay.h"
#include "tests/harness/unit.h"

#define MS G_GUINT64_CONSTANT(1000000)

/* OUTER holds INNER, TWIN_A and TWIN_B. CALLER calls CALLEE, a loop of another function.
 * Instruction GUARD of OUTER's function sets up INNER. */
enum { GUARD = 1 };
enum { OUTER, INNER, TWIN_A, TWIN_B, CALLER, CALLEE, PARTS };

typedef struct {
    GPtrArray *maps;
    PaRuns *runs;
    PaThread *thread;
    PaCost costs[PARTS];
    PaAccount *account;
} Scene;

static PaMap *make_map(void)
{
    static const gint functions[] = {0, 0, 0, 0, 1, 2}, parents[] = {-1, OUTER, OUTER, OUTER, -1, -1};
    PaMap *map = map_new();
    map->id = 7;
    for (gint i = 0; i < PARTS; i++) {
        PaPart part = {.function = functions[i], .parent = parents[i], .twin = -1, .probed = TRUE};
        part.twin = i == TWIN_A ? TWIN_B : i == TWIN_B ? TWIN_A : -1;
        g_array_append_val(map->parts, part);
        if (i > 0 && functions[i] == functions[i - 1])
            continue;
        PaFunction function = {.first_part = i,
                               .instructions = g_array_new(FALSE, FALSE, sizeof(PaInstruction))};
        PaInstruction instruction = {.part = i, .flags = i == CALLER ? PA_INSN_CALL : 0};
        PaInstruction guard = {.part = INNER, .flags = PA_INSN_SETUP};
        g_array_append_val(function.instructions, instruction);
        g_array_append_vals(function.instructions, &guard, i == OUTER);
        g_array_append_val(map->functions, function);
    }
    return map;
}

/* Count i is that of part i. */
static void add_thread(Scene *scene, guint64 root_ns)
{
    GArray *threads = PA_AT(scene->runs->processes, PaProcess, 0)->threads;
    g_array_set_size(threads, threads->len + 1);
    scene->thread = PA_AT(threads, PaThread, threads->len - 1);
    runs_init_thread(scene->thread);
    PaNode root = {-1, -1, root_ns};
    g_array_append_val(scene->thread->nodes, root);
    for (guint i = 0; i < PARTS; i++) {
        PaCount count = {.map = 7, .part = i};
        g_array_append_val(scene->thread->counts, count);
    }
}

static Scene open_scene(guint64 root_ns)
{
    Scene scene = {
        g_ptr_array_new_with_free_func((GDestroyNotify)map_free), runs_new(), NULL, {{0, 0}}, NULL};
    g_ptr_array_add(scene.maps, make_map());
    PaProcess process = {.hertz = 1000000000};
    runs_init_process(&process);
    g_array_append_val(scene.runs->processes, process);
    add_thread(&scene, root_ns);
    return scene;
}

static gint add_node(const Scene *scene, gint parent, gint part, guint64 ns)
{
    PaNode node = {parent, part, ns};
    g_array_append_val(scene->thread->nodes, node);
    return (gint)scene->thread->nodes->len - 1;
}

static gint add_timed(const Scene *scene, gint parent, gint part, guint64 trips, guint64 ns)
{
    PaCount *count = PA_AT(scene->thread->counts, PaCount, part);
    count->measured_entries = ++count->entries;
    count->measured_trips = count->trips += trips;
    return add_node(scene, parent, part, ns);
}

static gint add_untimed(const Scene *scene, gint holder, gint part, guint64 trips)
{
    PaCount *count = PA_AT(scene->thread->counts, PaCount, part);
    count->entries += trips / 10;
    count->trips += trips;
    PaSighting sighting = {holder, add_node(scene, holder, part, 0), TRUE, trips / 10};
    g_array_append_val(scene->thread->sightings, sighting);
    return sighting.node;
}

static void add_samples(const Scene *scene, gint holder, gint node, guint64 samples)
{
    PaSample sample = {holder, node, 0, "libm.so.6", "cos", samples, samples * 4 * MS};
    g_array_append_val(scene->thread->samples, sample);
}

static const PaPartAccount *part_of(Scene *scene, gint part)
{
    if (!scene->account)
        scene->account = account_new(scene->maps, scene->runs, scene->costs);
    return PA_AT(scene->account->parts, PaPartAccount, part);
}

static gboolean is_near(guint64 ns, guint64 wanted_ms)
{
    return ns + MS / 100 >= wanted_ms * MS && ns <= wanted_ms * MS + MS / 100;
}

/* Checks that nothing was lost or counted twice. */
static void close_scene(Scene *scene, guint64 run_ns)
{
    guint64 parts = 0, contexts = 0, outside = 0, shares = 0;
    for (gint i = 0; i < PARTS; i++)
        parts += part_of(scene, i)->self_ns + part_of(scene, i)->setup_ns;
    const PaAccount *account = scene->account;
    for (guint i = 0; i < account->contexts->len; i++)
        contexts += PA_AT(account->contexts, PaContext, i)->self_ns +
                    PA_AT(account->contexts, PaContext, i)->setup_ns;
    for (guint i = 0; i < account->outside->len; i++)
        outside += PA_AT(account->outside, PaOutside, i)->ns;
    for (guint i = 0; i < account->shares->len; i++)
        shares += PA_AT(account->shares, PaThreadShare, i)->self_ns +
                  PA_AT(account->shares, PaThreadShare, i)->setup_ns;
    CU_ASSERT_EQUAL(account->run_ns, run_ns);
    CU_ASSERT_EQUAL(parts + account->outside_ns, run_ns);
    CU_ASSERT_EQUAL(contexts, run_ns);
    CU_ASSERT_EQUAL(outside, account->outside_ns);
    CU_ASSERT_EQUAL(shares, parts);
    account_free(scene->account);
    runs_free(scene->runs);
    g_ptr_array_unref(scene->maps);
}

static void add_guard_samples(const Scene *scene, gint holder, gint node, guint64 samples)
{
    add_samples(scene, holder, node, samples);
    PA_AT(scene->thread->samples, PaSample, scene->thread->samples->len - 1)->instruction = GUARD;
}

static void set_up_is_in_the_total_of_the_part_around_it(void)
{
    Scene scene = open_scene(0);
    gint outer = add_timed(&scene, 0, OUTER, 1000, 400 * MS), inner = add_untimed(&scene, outer, INNER, 9000);
    add_samples(&scene, outer, outer, 20);
    add_samples(&scene, outer, inner, 50);
    add_guard_samples(&scene, outer, inner, 30);
    const PaPartAccount *part = part_of(&scene, INNER);
    CU_ASSERT(is_near(part->self_ns, 200) && is_near(part->total_ns, 200) && is_near(part->setup_ns, 120));
    CU_ASSERT(part->samples == 50 && part->setup_samples == 30);
    CU_ASSERT(is_near(part_of(&scene, OUTER)->self_ns, 80) && is_near(part_of(&scene, OUTER)->total_ns, 400));
    close_scene(&scene, 400 * MS);
}

static void set_up_leaves_the_time_of_a_timed_part_alone(void)
{
    Scene scene = open_scene(0);
    gint outer = add_timed(&scene, 0, OUTER, 1000, 100 * MS);
    gint inner = add_timed(&scene, outer, INNER, 9000, 300 * MS);
    add_samples(&scene, outer, outer, 5);
    add_guard_samples(&scene, outer, inner, 20);
    const PaPartAccount *part = part_of(&scene, INNER);
    CU_ASSERT(part->self_ns == 300 * MS && part->self_method == PA_METHOD_TIMED);
    CU_ASSERT(is_near(part->setup_ns, 80) && part->setup_method == PA_METHOD_SAMPLED);
    close_scene(&scene, 400 * MS);
}

static void set_up_without_samples_is_modelled_by_entries(void)
{
    Scene scene = open_scene(0);
    gint outer = add_timed(&scene, 0, OUTER, MS, 20 * MS);
    add_untimed(&scene, outer, INNER, 10 * MS);
    scene.costs[INNER].setup = 9;
    CU_ASSERT(is_near(part_of(&scene, INNER)->self_ns, 10) && is_near(part_of(&scene, INNER)->setup_ns, 9));
    CU_ASSERT_EQUAL(part_of(&scene, INNER)->setup_method, PA_METHOD_MODELLED);
    close_scene(&scene, 20 * MS);
}

static void samples_split_a_long_holder(void)
{
    Scene scene = open_scene(MS);
    gint caller = add_timed(&scene, 0, CALLER, 1000, 410 * MS);
    add_samples(&scene, caller, caller, 20);
    add_samples(&scene, caller, add_untimed(&scene, caller, CALLEE, 100000), 80);
    CU_ASSERT(is_near(part_of(&scene, CALLEE)->self_ns, 328));
    CU_ASSERT_EQUAL(part_of(&scene, CALLEE)->self_method, PA_METHOD_SAMPLED);
    CU_ASSERT_EQUAL(part_of(&scene, CALLEE)->instruction_samples[0], 80);
    CU_ASSERT_EQUAL(part_of(&scene, CALLER)->total_ns, 410 * MS);
    CU_ASSERT_EQUAL(part_of(&scene, CALLER)->total_method, PA_METHOD_TIMED);
    CU_ASSERT_EQUAL(part_of(&scene, CALLER)->self_method, PA_METHOD_SAMPLED);
    CU_ASSERT_EQUAL(part_of(&scene, OUTER)->self_method, PA_METHOD_NONE);
    close_scene(&scene, 411 * MS);
}

static void a_holder_that_no_sample_hit_is_modelled(void)
{
    Scene scene = open_scene(0);
    gint outer = add_timed(&scene, 0, OUTER, 1000, 400 * MS);
    add_samples(&scene, outer, add_untimed(&scene, outer, INNER, 100000), 100);
    CU_ASSERT_EQUAL(part_of(&scene, OUTER)->self_method, PA_METHOD_MODELLED);
    CU_ASSERT_EQUAL(part_of(&scene, OUTER)->total_method, PA_METHOD_TIMED);
    close_scene(&scene, 400 * MS);
}

static void sleep_stays_with_the_holder(void)
{
    Scene scene = open_scene(0);
    gint caller = add_timed(&scene, 0, CALLER, 1000, 1000 * MS);
    add_samples(&scene, caller, add_untimed(&scene, caller, CALLEE, 100000), 100);
    CU_ASSERT(is_near(part_of(&scene, CALLEE)->self_ns, 400));
    close_scene(&scene, 1000 * MS);
}

static void the_table_serves_where_samples_are_few(void)
{
    Scene scene = open_scene(0);
    scene.costs[CALLEE].trip = 3;
    add_untimed(&scene, add_timed(&scene, 0, CALLER, 10, 10 * MS), CALLEE, MS);
    CU_ASSERT(is_near(part_of(&scene, CALLEE)->self_ns, 3));
    CU_ASSERT_EQUAL(part_of(&scene, CALLEE)->self_method, PA_METHOD_MODELLED);
    close_scene(&scene, 10 * MS);
}

static void a_few_samples_raise_a_model_that_is_too_low(void)
{
    Scene scene = open_scene(0);
    gint caller = add_timed(&scene, 0, CALLER, 10, 17 * MS);
    add_samples(&scene, caller, add_untimed(&scene, caller, CALLEE, MS), 4);
    CU_ASSERT(is_near(part_of(&scene, CALLEE)->self_ns, 12));
    close_scene(&scene, 17 * MS);
}

static void a_model_gets_no_more_than_the_holder_has(void)
{
    Scene scene = open_scene(0);
    add_untimed(&scene, add_timed(&scene, 0, CALLER, 10, 10 * MS), CALLEE, 50 * MS);
    CU_ASSERT(is_near(part_of(&scene, CALLEE)->self_ns, 10));
    close_scene(&scene, 10 * MS);
}

static void a_nest_with_no_calls_is_shared_out_whole(void)
{
    Scene scene = open_scene(0);
    add_untimed(&scene, add_timed(&scene, 0, OUTER, 1000, 10 * MS), INNER, 9000);
    CU_ASSERT(is_near(part_of(&scene, INNER)->self_ns, 9));
    close_scene(&scene, 10 * MS);
}

static void a_short_thread_takes_the_rate_that_a_long_one_sampled(void)
{
    Scene scene = open_scene(400 * MS);
    add_samples(&scene, 0, add_untimed(&scene, 0, CALLEE, 400000), 100);
    add_thread(&scene, 3 * MS);
    add_untimed(&scene, 0, CALLEE, 2000);
    CU_ASSERT(is_near(part_of(&scene, CALLEE)->self_ns, 402));
    CU_ASSERT(is_near(PA_AT(scene.account->shares, PaThreadShare, 1)->self_ns, 2));
    close_scene(&scene, 403 * MS);
}

/* Each thread has 2 ms, so only every other one has a sample. The table would give INNER a tenth. */
static void short_threads_pool_their_samples(void)
{
    for (gint holder = OUTER; holder <= CALLER; holder += CALLER - OUTER) {
        gint inner = holder + 1;
        Scene scene = open_scene(0);
        PA_AT(scene.runs->processes, PaProcess, 0)->sampler = "timer";
        for (guint i = 0; i < 40; i++) {
            add_thread(&scene, 0);
            gint top = add_timed(&scene, 0, holder, 9000, 2 * MS),
                 node = add_untimed(&scene, top, inner, 1000);
            if (i % 2)
                add_samples(&scene, top, i < 30 ? node : top, 1);
        }
        CU_ASSERT(is_near(part_of(&scene, inner)->self_ns, 60));
        CU_ASSERT_EQUAL(part_of(&scene, inner)->self_method, PA_METHOD_SAMPLED);
        close_scene(&scene, 80 * MS);
    }
}

static void a_wait_in_one_timed_entry_sets_no_rate(void)
{
    Scene scene = open_scene(0);
    gint outer = add_timed(&scene, 0, OUTER, 3 * MS, 40 * MS);
    add_timed(&scene, outer, INNER, 10, 4 * MS);
    add_untimed(&scene, outer, INNER, MS);
    CU_ASSERT(is_near(part_of(&scene, INNER)->self_ns, 14));
    close_scene(&scene, 44 * MS);
}

static void twins_share_samples_by_trips_inside_their_untimed_parent(void)
{
    Scene scene = open_scene(400 * MS);
    add_samples(&scene, 0, add_untimed(&scene, 0, TWIN_A, 1000), 100);
    add_untimed(&scene, 0, TWIN_B, 3000);
    CU_ASSERT(is_near(part_of(&scene, TWIN_A)->self_ns, 100));
    CU_ASSERT(is_near(part_of(&scene, TWIN_B)->self_ns, 300));
    CU_ASSERT(is_near(part_of(&scene, OUTER)->total_ns, 400));
    CU_ASSERT_EQUAL(part_of(&scene, TWIN_B)->instruction_samples[0], 100);
    close_scene(&scene, 400 * MS);
}

static void recursion_and_groups_count_once(void)
{
    Scene scene = open_scene(MS);
    gint callee = add_timed(&scene, add_timed(&scene, 0, CALLER, 1, 2 * MS), CALLEE, 1, 4 * MS);
    add_timed(&scene, callee, CALLER, 1, 8 * MS);
    CU_ASSERT_EQUAL(part_of(&scene, CALLER)->total_ns, 14 * MS);
    CU_ASSERT_EQUAL(part_of(&scene, CALLER)->self_ns, 10 * MS);
    CU_ASSERT_EQUAL(part_of(&scene, CALLEE)->total_ns, 12 * MS);
    const gint groups[PARTS] = {0, 0, -1, -1, 1, 1};
    g_autofree guint64 *totals = account_group_totals(scene.account, groups, 2);
    CU_ASSERT(totals[0] == 0 && totals[1] == 14 * MS);
    close_scene(&scene, 15 * MS);
}

static void time_outside_is_named(void)
{
    Scene scene = open_scene(1000 * MS);
    add_samples(&scene, 0, 0, 150);
    part_of(&scene, 0);
    CU_ASSERT_STRING_EQUAL(PA_AT(scene.account->outside, PaOutside, 0)->function, "cos");
    CU_ASSERT(is_near(PA_AT(scene.account->outside, PaOutside, 0)->ns, 600));
    close_scene(&scene, 1000 * MS);
}

static void a_timeline_alone_gives_counts_and_times(void)
{
    Scene scene = open_scene(20 * MS);
    add_untimed(&scene, 0, INNER, 1000);
    const PaSlice slices[] = {
        {CALLER, MS, 10 * MS}, {CALLEE, MS, 2 * MS}, {CALLEE, 5 * MS, 3 * MS}, {CALLEE, 11 * MS, 4 * MS}};
    g_array_append_vals(scene.thread->slices, slices, G_N_ELEMENTS(slices));
    data_replay(PA_AT(scene.runs->processes, PaProcess, 0));
    CU_ASSERT_EQUAL(part_of(&scene, CALLER)->self_ns, 5 * MS);
    CU_ASSERT_EQUAL(part_of(&scene, CALLER)->total_ns, 10 * MS);
    CU_ASSERT_EQUAL(part_of(&scene, CALLEE)->self_ns, 9 * MS);
    CU_ASSERT_EQUAL(part_of(&scene, CALLEE)->entries, 3);
    CU_ASSERT_EQUAL(part_of(&scene, INNER)->self_method, PA_METHOD_NONE);
    close_scene(&scene, 20 * MS);
}

/* An archive may hold any numbers, indexes included. */
static void random_records_still_add_up(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        guint64 run_ns = 0;
        Scene scene = open_scene(0);
        for (gint i = 0; i < 30; i++) {
            gint a = g_rand_int_range(random, -1, 2 * i + 2), b = g_rand_int_range(random, -1, 2 * i + 2);
            guint64 ns = g_rand_boolean(random) ? g_rand_int(random) : 0;
            run_ns += ns;
            if (g_rand_boolean(random))
                add_timed(&scene, a, g_rand_int_range(random, 0, PARTS), g_rand_int(random), ns);
            else
                add_node(&scene, a, g_rand_int_range(random, -1, PARTS + 1), ns);
            add_untimed(&scene, b, g_rand_int_range(random, 0, PARTS), g_rand_int(random) >> i);
            add_samples(&scene, a, b, g_rand_int_range(random, 0, 30));
        }
        close_scene(&scene, run_ns);
    }
}

UNIT_TESTS(UNIT_TEST(samples_split_a_long_holder), UNIT_TEST(set_up_is_in_the_total_of_the_part_around_it),
           UNIT_TEST(set_up_leaves_the_time_of_a_timed_part_alone),
           UNIT_TEST(set_up_without_samples_is_modelled_by_entries),
           UNIT_TEST(a_holder_that_no_sample_hit_is_modelled), UNIT_TEST(sleep_stays_with_the_holder),
           UNIT_TEST(the_table_serves_where_samples_are_few),
           UNIT_TEST(a_few_samples_raise_a_model_that_is_too_low),
           UNIT_TEST(a_model_gets_no_more_than_the_holder_has),
           UNIT_TEST(a_nest_with_no_calls_is_shared_out_whole),
           UNIT_TEST(a_short_thread_takes_the_rate_that_a_long_one_sampled),
           UNIT_TEST(short_threads_pool_their_samples), UNIT_TEST(a_wait_in_one_timed_entry_sets_no_rate),
           UNIT_TEST(twins_share_samples_by_trips_inside_their_untimed_parent),
           UNIT_TEST(recursion_and_groups_count_once), UNIT_TEST(time_outside_is_named),
           UNIT_TEST(a_timeline_alone_gives_counts_and_times), UNIT_TEST(random_records_still_add_up));
