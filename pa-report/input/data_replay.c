#include "input/data_replay.h"

#include "format/map.h"

/* A slice that has not ended. */
typedef struct {
    gint node;
    guint64 end;
} Open;

static gint find_child(PaThread *thread, GHashTable *children, gint parent, gint count)
{
    gpointer key = GSIZE_TO_POINTER((gsize)parent * thread->counts->len + count);
    gint index = GPOINTER_TO_INT(g_hash_table_lookup(children, key));
    if (!index) {
        PaNode node = {parent, count, 0};
        index = (gint)thread->nodes->len;
        g_array_append_val(thread->nodes, node);
        g_hash_table_insert(children, key, GINT_TO_POINTER(index));
    }
    return index;
}

/* Leaves the whole life of the thread with its root. */
static void forget_sums(PaThread *thread)
{
    PaNode root = {-1, -1, thread->probe_ns};
    for (guint i = 0; i < thread->nodes->len; i++)
        root.ns += PA_AT(thread->nodes, PaNode, i)->ns;
    thread->probe_ns = 0;
    g_array_set_size(thread->nodes, 0);
    g_array_append_val(thread->nodes, root);
    g_array_set_size(thread->samples, 0);
    g_array_set_size(thread->sightings, 0);
    for (guint i = 0; i < thread->counts->len; i++) {
        PaCount *count = PA_AT(thread->counts, PaCount, i);
        count->entries = count->measured_entries = count->trips = 0;
    }
}

static void replay_thread(PaThread *thread)
{
    g_autoptr(GHashTable) children = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Open));
    Open open = {0, G_MAXUINT64};
    g_array_append_val(stack, open);
    forget_sums(thread);
    for (guint i = 0; i < thread->slices->len; i++) {
        const PaSlice *slice = PA_AT(thread->slices, PaSlice, i);
        if (slice->count < 0 || (guint)slice->count >= thread->counts->len)
            continue;
        while (stack->len > 1 && PA_AT(stack, Open, stack->len - 1)->end <= slice->start)
            g_array_set_size(stack, stack->len - 1);
        /* A named scope may outlast the function that started it, and then stands beside it. */
        open = (Open){0, slice->start + slice->ns};
        guint at = stack->len - 1;
        while (at > 0 && PA_AT(stack, Open, at)->end < open.end)
            at--;
        gint parent = PA_AT(stack, Open, at)->node;
        open.node = find_child(thread, children, parent, slice->count);
        guint64 ns = MIN(slice->ns, PA_AT(thread->nodes, PaNode, parent)->ns);
        PA_AT(thread->nodes, PaNode, parent)->ns -= ns;
        PA_AT(thread->nodes, PaNode, open.node)->ns += ns;
        g_array_set_size(stack, at + 1);
        g_array_append_val(stack, open);
        PaCount *count = PA_AT(thread->counts, PaCount, slice->count);
        count->measured_entries = ++count->entries;
        count->trips = count->measured_trips;
    }
}

void data_replay(PaProcess *process)
{
    for (guint i = 0; i < process->threads->len; i++)
        replay_thread(PA_AT(process->threads, PaThread, i));
}
