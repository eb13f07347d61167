#include "analysis/account_calls.h"

#include <stdlib.h>

void account_calls_add_thread(GArray *calls, const AccountThread *view)
{
    for (guint i = 0; i < view->thread->arcs->len; i++) {
        const PaArc *arc = PA_AT(view->thread->arcs, PaArc, i);
        PaCall call = {account_thread_part(view, arc->caller),
                       account_thread_part(view, arc->callee),
                       arc->library,
                       arc->function,
                       arc->calls,
                       0};
        if (call.callee >= 0)
            g_array_append_val(calls, call);
    }
}

static gint compare_parts(gconstpointer a, gconstpointer b)
{
    const PaCall *left = a, *right = b;
    return left->caller != right->caller ? left->caller - right->caller : left->callee - right->callee;
}

static gint compare_calls(gconstpointer a, gconstpointer b)
{
    const PaCall *left = a, *right = b;
    gint order = compare_parts(a, b);
    if (order || left->caller >= 0)
        return order;
    order = g_strcmp0(left->library, right->library);
    return order ? order : g_strcmp0(left->function, right->function);
}

static void merge(GArray *calls)
{
    g_array_sort(calls, compare_calls);
    guint length = 0;
    for (guint i = 0; i < calls->len; i++) {
        const PaCall *call = PA_AT(calls, PaCall, i);
        if (length && compare_calls(PA_AT(calls, PaCall, length - 1), call) == 0)
            PA_AT(calls, PaCall, length - 1)->calls += call->calls;
        else
            *PA_AT(calls, PaCall, length++) = *call;
    }
    g_array_set_size(calls, length);
}

/* For one callee: the time that the tree gives to none of its arcs, as after a tail call or a callback. */
typedef struct {
    double ns;
    double unseen_calls, calls; /* on the arcs that the tree lacks, and on all but the recursive one */
} Rest;

void account_calls_finish(GArray *calls, const AccountTree *tree)
{
    if (!calls->len)
        return;
    merge(calls);
    g_autofree Rest *rests = g_new0(Rest, tree->part_count);
    g_autofree gboolean *seen = g_new0(gboolean, calls->len);
    const GArray *contexts = tree->account->contexts;
    for (guint i = 1; i < contexts->len; i++) {
        const PaContext *context = PA_AT(contexts, PaContext, i);
        PaCall key = {.caller = PA_AT(tree->owners, AccountOwners, context->parent)->caller,
                      .callee = context->part};
        if (!tree->parts[context->part].is_function)
            continue;
        PaCall *call =
            key.caller < 0 ? NULL : bsearch(&key, calls->data, calls->len, sizeof key, compare_parts);
        guint64 ns = PA_AT(tree->owners, AccountOwners, i)->outermost ? context->total_ns : 0;
        if (call) {
            seen[call - (PaCall *)calls->data] = TRUE;
            call->total_ns += ns;
        } else {
            rests[context->part].ns += (double)ns;
        }
    }
    for (guint i = 0; i < calls->len; i++) {
        const PaCall *call = PA_AT(calls, PaCall, i);
        seen[i] |= call->caller == call->callee;
        rests[call->callee].unseen_calls += seen[i] ? 0 : (double)call->calls;
        rests[call->callee].calls += call->caller == call->callee ? 0 : (double)call->calls;
    }
    for (guint i = 0; i < calls->len; i++) {
        PaCall *call = PA_AT(calls, PaCall, i);
        const Rest *rest = &rests[call->callee];
        double among = rest->unseen_calls > 0 ? rest->unseen_calls : rest->calls;
        if (among > 0 && call->caller != call->callee && (rest->unseen_calls == 0 || !seen[i]))
            call->total_ns += (guint64)MIN(rest->ns * (double)call->calls / among, 1e18);
    }
}
