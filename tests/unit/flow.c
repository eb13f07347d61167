/* Dominators and loops against their definitions on seeded random graphs, and on very large ones. */
#include "flow/dominators.h"
#include "flow/loops.h"
#include "tests/harness/unit.h"

enum { MOST_NODES = 24, ROUNDS = 4000 };

typedef guint32 Set;
#define BIT(node) ((Set)1 << (node))

static void add_edge(GArray *edges, guint from, guint to)
{
    FlowEdge edge = {from, to};
    g_array_append_val(edges, edge);
}

static FlowGraph *random_graph(guint seed)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(FlowEdge));
    gint count = g_rand_int_range(dice, 1, MOST_NODES + 1);

    for (gint node = 1; node < count; node++)
        if (g_rand_int_range(dice, 0, 12) > 0)
            add_edge(edges, g_rand_int_range(dice, MAX(0, node - 3), node), node);
    for (gint extra = g_rand_int_range(dice, 0, count + 2); extra > 0; extra--) {
        guint from = g_rand_int_range(dice, 0, count);
        add_edge(edges, from, g_rand_int_range(dice, 0, count));
    }
    return graph_new(count, edges);
}

static Set set_of(const FlowList *list)
{
    Set set = 0;
    for (guint i = 0; i < list->count; i++)
        set |= BIT(list->nodes[i]);
    return set;
}

/* The nodes of `within` that one or more steps along `lists` lead to from `start`. */
static Set reach(const FlowList *lists, guint start, Set within)
{
    Set found = set_of(&lists[start]) & within;
    for (Set before = 0; before != found;) {
        before = found;
        for (guint node = 0; node < MOST_NODES; node++)
            if (found & BIT(node))
                found |= set_of(&lists[node]) & within;
    }
    return found;
}

static void dominators_match_their_definition(void)
{
    for (guint seed = 0; seed < ROUNDS; seed++) {
        g_autoptr(FlowGraph) graph = random_graph(seed);
        g_autoptr(FlowDominators) dominators = dominators_new(graph);
        Set reachable = reach(graph->successors, 0, ~(Set)0) | BIT(0);
        CU_ASSERT_EQUAL_FATAL(set_of(&graph->order), reachable);
        for (guint above = 0; above < graph->count; above++) {
            Set around = above ? reach(graph->successors, 0, ~BIT(above)) | BIT(0) : 0;
            for (guint node = 0; node < graph->count; node++) {
                gboolean covered = node == above || (reachable & ~around & BIT(node));
                gint parent = dominators->parent[node];
                CU_ASSERT_EQUAL_FATAL(dominators_cover(dominators, above, node), covered);
                if (covered && node != above)
                    CU_ASSERT_FATAL(parent >= 0 && dominators_cover(dominators, above, parent));
            }
        }
    }
}

/* Checks that the loops from `index` on, under `parent`, are the strongly connected parts of `within`. */
static void check_level(const FlowGraph *graph, const FlowLoops *loops, gint parent, Set within)
{
    guint index = parent + 1;

    for (guint i = 0; i < graph->order.count; i++) {
        guint node = graph->order.nodes[i];
        if (!(within & BIT(node)))
            continue;
        Set cycle = reach(graph->successors, node, within) & reach(graph->predecessors, node, within);
        if (!cycle) {
            CU_ASSERT_EQUAL_FATAL(loops->innermost[node], parent);
            continue;
        }
        CU_ASSERT_FATAL(index < loops->count);
        const FlowLoop *loop = &loops->loops[index];
        Set entered_from = 0;
        for (guint member = 0; member < graph->count; member++) {
            CU_ASSERT_EQUAL_FATAL(loops_contain(loops, index, member), (cycle & BIT(member)) != 0);
            if (member != node && (cycle & BIT(member)))
                entered_from |= set_of(&graph->predecessors[member]) & set_of(&graph->order) & ~cycle;
        }
        CU_ASSERT_FATAL(loop->header == node && loop->nodes.nodes[0] == node && loop->parent == parent);
        CU_ASSERT_FATAL(set_of(&loop->nodes) == cycle && (int)loop->nodes.count == __builtin_popcount(cycle));
        CU_ASSERT_EQUAL_FATAL(loop->irreducible, entered_from != 0);
        within &= ~cycle;
        index = loop->end;
    }
    CU_ASSERT_EQUAL_FATAL(index, parent < 0 ? loops->count : loops->loops[parent].end);
}

static void loops_are_nested_cycles(void)
{
    guint irreducible = 0;

    for (guint seed = 0; seed < ROUNDS; seed++) {
        g_autoptr(FlowGraph) graph = random_graph(seed);
        g_autoptr(FlowLoops) loops = loops_new(graph);
        check_level(graph, loops, -1, set_of(&graph->order));
        for (guint i = 0; i < loops->count; i++) {
            const FlowLoop *loop = &loops->loops[i];
            check_level(graph, loops, (gint)i, set_of(&loop->nodes) & ~BIT(loop->header));
            irreducible += loop->irreducible;
        }
    }
    CU_ASSERT(irreducible > ROUNDS / 4);
}

/* Every level is also entered at its core, which takes Havlak's own algorithm quadratic time. */
static void a_deep_irreducible_nest(void)
{
    const guint depth = 100000;
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(FlowEdge));

    for (guint i = 1; i <= depth; i++) {
        add_edge(edges, 0, 2 * depth + i);
        add_edge(edges, 2 * depth + i, depth);
        add_edge(edges, 2 * depth + 1 - i, i);
    }
    for (guint i = 0; i < 2 * depth; i++)
        add_edge(edges, i, i + 1);

    g_autoptr(FlowGraph) graph = graph_new(3 * depth + 1, edges);
    g_autoptr(FlowLoops) loops = loops_new(graph);
    g_autoptr(FlowDominators) dominators = dominators_new(graph);
    CU_ASSERT_EQUAL_FATAL(loops->count, depth);
    CU_ASSERT_EQUAL(loops->loops[depth - 1].depth, depth);
    CU_ASSERT(loops->loops[0].irreducible && !loops->loops[depth - 1].irreducible);
    CU_ASSERT(dominators_cover(dominators, depth, 2 * depth) && !dominators_cover(dominators, 1, depth));
}

static void neighbours_keep_their_order_and_come_once(void)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(FlowEdge));
    add_edge(edges, 0, 2);
    add_edge(edges, 0, 1);
    add_edge(edges, 0, 2);

    g_autoptr(FlowGraph) graph = graph_new(4, edges);
    CU_ASSERT_EQUAL_FATAL(graph->successors[0].count, 2);
    CU_ASSERT(graph->successors[0].nodes[0] == 2 && graph->successors[0].nodes[1] == 1);
    CU_ASSERT_EQUAL(graph->predecessors[2].count, 1);
    CU_ASSERT(graph->rank[2] == 1 && graph->rank[1] == 2 && graph->rank[3] == -1);
}

UNIT_TESTS(UNIT_TEST(dominators_match_their_definition), UNIT_TEST(loops_are_nested_cycles),
           UNIT_TEST(a_deep_irreducible_nest), UNIT_TEST(neighbours_keep_their_order_and_come_once));
