#include "origin/reach.h"

enum { MOST_MEMBERS = 256, MOST_BLOCKS = 16384, WORDS = MOST_MEMBERS / 64 };

typedef struct {
    guint64 words[WORDS];
} Members;

struct Reach {
    Members *before; /* by member: those that lead to it */
};

/* Sets of members flow along the edges that go forward in reverse postorder. */
Reach *reach_new(Survey *survey, Group *group)
{
    const FlowGraph *graph = survey->function->graph;
    GPtrArray *members = group->members;
    g_ptr_array_sort_with_data(members, survey_compare_parts, survey);
    gint first = graph->rank[((Part *)members->pdata[0])->block];
    gint last = graph->rank[((Part *)members->pdata[members->len - 1])->block];
    if (members->len > MOST_MEMBERS || last - first >= MOST_BLOCKS)
        return NULL;
    Reach *reach = g_new(Reach, 1);
    reach->before = g_new0(Members, members->len);
    g_autofree Members *sets = g_new0(Members, last - first + 1);
    guint next = 0;
    for (gint rank = first; rank <= last; rank++) {
        guint block = graph->order.nodes[rank];
        Members *set = &sets[rank - first];
        for (; next < members->len && ((Part *)members->pdata[next])->block == block; next++) {
            reach->before[next] = *set;
            set->words[next / 64] |= G_GUINT64_CONSTANT(1) << next % 64;
        }
        for (guint i = 0; i < graph->successors[block].count; i++) {
            gint to = graph->rank[graph->successors[block].nodes[i]];
            for (guint word = 0; to > rank && to <= last && word < WORDS; word++)
                sets[to - first].words[word] |= set->words[word];
        }
    }
    return reach;
}

void reach_free(Reach *reach)
{
    g_free(reach->before);
    g_free(reach);
}

gboolean reach_leads(const Reach *reach, guint from, guint to)
{
    return (gboolean)(reach->before[to].words[from / 64] >> from % 64 & 1);
}

gboolean reach_either_way(const Reach *reach, guint a, guint b)
{
    return reach_leads(reach, a, b) || reach_leads(reach, b, a);
}
