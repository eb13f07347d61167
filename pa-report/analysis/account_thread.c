#include "analysis/account_thread.h"

guint64 account_thread_timed_work(const PaCount *count)
{
    return MAX(count->measured_trips, count->measured_entries);
}

guint64 account_thread_untimed_work(const PaCount *count)
{
    guint64 trips = count->trips - MIN(count->trips, count->measured_trips);
    return MAX(trips, count->entries - MIN(count->entries, count->measured_entries));
}

gint account_thread_node(const AccountThread *view, gint node)
{
    return node >= 0 && (guint)node < view->node_count ? view->nodes[node].stands_for : -1;
}

gint account_thread_part(const AccountThread *view, gint count)
{
    return count >= 0 && (guint)count < view->thread->counts->len ? view->parts[count] : -1;
}

static void read_nodes(AccountThread *view, AccountTree *tree)
{
    const GArray *nodes = view->thread->nodes;
    view->node_count = MAX(nodes->len, 1);
    view->nodes = g_new0(AccountNode, view->node_count);
    view->nodes[0] = (AccountNode){.parent = -1, .count = -1, .part = -1};
    for (gint i = 0; i < (gint)nodes->len; i++) {
        const PaNode *from = PA_AT(nodes, PaNode, i);
        AccountNode *node = &view->nodes[i];
        if (i > 0) {
            node->parent = from->parent < i ? MAX(account_thread_node(view, from->parent), 0) : 0;
            node->part = account_thread_part(view, from->count);
            node->count = node->part < 0 ? -1 : from->count;
            node->stands_for = node->part < 0 ? node->parent : i;
            node->context = view->nodes[node->parent].context;
            if (node->part >= 0)
                node->context = account_tree_child(tree, node->context, node->part);
        }
        view->nodes[node->stands_for].ns += from->ns;
    }
}

/* Records of one function are neighbours, and so are twins. */
static gint find_twin(const AccountThread *view, gint count, gint twin)
{
    if (account_thread_part(view, count + 1) == twin)
        return count + 1;
    return account_thread_part(view, count - 1) == twin ? count - 1 : -1;
}

/* Twins are the same instructions, so their samples go by their untimed trips. */
static void share_with_twin(AccountThread *view, AccountTree *tree, AccountHit *hit)
{
    gint twin = tree->parts[hit->part].twin, count = twin < 0 ? -1 : find_twin(view, hit->count, twin);
    if (count < 0)
        return;
    double theirs = (double)account_thread_untimed_work(PA_AT(view->thread->counts, PaCount, count));
    double ours = (double)account_thread_untimed_work(PA_AT(view->thread->counts, PaCount, hit->count));
    if (theirs == 0)
        return;
    AccountHit other = *hit;
    other.count = count;
    other.part = twin;
    other.context =
        account_tree_child(tree, PA_AT(tree->account->contexts, PaContext, hit->context)->parent, twin);
    other.share = theirs / (ours + theirs);
    hit->share = 1 - other.share;
    g_array_append_val(view->hits, other);
}

/* The set-up of a loop that was never entered is sampled as code of the part around it. */
static gboolean sets_up(const AccountTree *tree, gint number, gint index)
{
    const AccountPart *part = &tree->parts[number];
    const GArray *instructions = part->function ? part->function->instructions : NULL;
    if (!instructions || index < 0 || (guint)index >= instructions->len)
        return FALSE;
    const PaInstruction *instruction = PA_AT(instructions, PaInstruction, index);
    gint served = part->first + instruction->part - (gint)part->function->first_part;
    return (instruction->flags & PA_INSN_SETUP) && part->has_loop && served <= number &&
           tree->parts[served].parent == part->parent;
}

static void add_hit(AccountThread *view, AccountTree *tree, const PaSample *sample)
{
    gint holder = account_thread_node(view, sample->holder), index = account_thread_node(view, sample->node);
    if (holder < 0 || index < 0)
        return;
    const AccountNode *node = &view->nodes[index], *top = &view->nodes[holder];
    gboolean own =
        index == holder || index == 0 || (top->part >= 0 && tree->parts[node->part].twin == top->part);
    if (own)
        node = top;
    AccountHit hit = {sample,
                      holder,
                      node->count,
                      node->part,
                      node->context,
                      own,
                      !own && sets_up(tree, node->part, sample->instruction),
                      1};
    if (!own)
        share_with_twin(view, tree, &hit);
    if (hit.share > 0)
        g_array_append_val(view->hits, hit);
    view->nodes[holder].samples += sample->samples;
    view->samples += sample->samples;
}

void account_thread_init(AccountThread *view, AccountTree *tree, const PaThread *thread)
{
    *view = (AccountThread){.thread = thread, .parts = g_new(gint, thread->counts->len)};
    for (guint i = 0; i < thread->counts->len; i++)
        view->parts[i] = account_tree_part(tree, PA_AT(thread->counts, PaCount, i));
    read_nodes(view, tree);
    view->hits = g_array_new(FALSE, FALSE, sizeof(AccountHit));
    for (guint i = 0; i < thread->samples->len; i++)
        add_hit(view, tree, PA_AT(thread->samples, PaSample, i));
}

void account_thread_clear(AccountThread *view)
{
    g_free(view->parts);
    g_free(view->nodes);
    g_array_unref(view->hits);
}
