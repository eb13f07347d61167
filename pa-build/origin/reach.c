#include "origin/reach.h"

#include "origin/tangles.h"

enum { MOST_MEMBERS = 256, MOST_BLOCKS = 16384, MOST_TANGLED_BLOCKS = 1024, WORDS = MOST_MEMBERS / 64 };

typedef struct {
    guint64 words[WORDS];
} Members;

struct Reach {
    Members *before; /* by member: those that lead to it */
};

/* Sets of members flow along the edges that go forward in reverse postorder. In a tangle, a trip does not
 * begin at the header. */
Reach *reach_new(Survey *survey, Group *group)
{
    const CodeFunction *function = survey->function;
    const FlowGraph *graph = function->graph;
    GPtrArray *members = group->members;
    const Part *host = group->frame < 0 ? NULL : survey->hosts[group->frame];
    gboolean tangled = host && host->tangled && host->region.ticks && members->len > 1 &&
                       function->loops->loops[host->region.loop].nodes.count <= MOST_TANGLED_BLOCKS;
    g_autoptr(GArray) turn = tangled ? tangles_order(survey, host, survey->ranks) : NULL;
    const gint *ranks = turn ? survey->ranks : graph->rank;
    for (guint i = 0; i < members->len; i++)
        ((Part *)members->pdata[i])->rank = ranks[((Part *)members->pdata[i])->block];
    g_ptr_array_sort(members, survey_compare_parts);
    gint first = ((Part *)members->pdata[0])->rank, last = ((Part *)members->pdata[members->len - 1])->rank;
    for (guint i = 0; i < members->len; i++)
        ((Part *)members->pdata[i])->rank = graph->rank[((Part *)members->pdata[i])->block];
    if (members->len > MOST_MEMBERS || last - first >= MOST_BLOCKS)
        return NULL;
    Reach *reach = g_new(Reach, 1);
    reach->before = g_new0(Members, members->len);
    g_autofree Members *sets = g_new0(Members, last - first + 1);
    guint next = 0;
    for (gint rank = first; rank <= last; rank++) {
        guint block = turn ? SURVEY_INDEX(turn, rank) : graph->order.nodes[rank];
        Members *set = &sets[rank - first];
        for (; next < members->len && ((Part *)members->pdata[next])->block == block; next++) {
            reach->before[next] = *set;
            set->words[next / 64] |= G_GUINT64_CONSTANT(1) << next % 64;
        }
        for (guint i = 0; i < graph->successors[block].count; i++) {
            guint after = graph->successors[block].nodes[i];
            gint to = !turn || loops_contain(function->loops, host->region.loop, after) ? ranks[after] : -1;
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
