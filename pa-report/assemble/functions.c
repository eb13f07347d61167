/* The functions that were measured, and the calls between them. */
#include "assemble/passes.h"

#include <string.h>

/* GCC's clones stand in for the function, so they are counted with it. A piece that it splits off, as
 * "f.part.0" or "f._omp_fn.0", is called by the function and keeps a row of its own. */
static const char *piece_suffix(const char *symbol)
{
    const char *part = strstr(symbol, ".part.");
    return part ? part : strstr(symbol, "._omp_fn.");
}

static ModelFunction *find_function(Model *model, GHashTable *known, const Unit *unit, const PaFunction *from)
{
    const char *suffix = piece_suffix(from->symbol);
    const char *plain = *from->name ? from->name : from->symbol;
    ModelFile *file = unit_file(unit, from->file);
    g_autofree char *name = g_strconcat(plain, suffix && !piece_suffix(plain) ? suffix : NULL, NULL);
    g_autofree char *key = g_strdup_printf("%.*s %s %u %u", (int)strcspn(from->symbol, "."), from->symbol,
                                           name, file ? file->index + 1 : 0, from->line);
    ModelFunction *function = g_hash_table_lookup(known, key);
    if (!function) {
        function = model_add_function(model);
        function->name = model_text(model, name);
        function->symbol = model_text(model, from->symbol);
        function->scope = !*from->symbol;
        function->file = file;
        function->line = from->line;
        function->in_loops = 0;
        g_hash_table_insert(known, g_steal_pointer(&key), function);
    }
    return function;
}

static void find_functions(Passes *passes)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Unit *unit = passes->units; unit < passes->units + passes->unit_count; unit++) {
        for (guint p = 0; !unit->usage->stale && p < unit->map->parts->len; p++) {
            const PaPart *part = PA_AT(unit->map->parts, PaPart, p);
            const PaPartAccount *account = PA_AT(passes->account->parts, PaPartAccount, unit->first_part + p);
            if (part->kind == PA_PART_FUNCTION && (account->entries || account->total_ns))
                passes->function_of[unit->first_part + p] = find_function(
                    passes->model, known, unit, PA_AT(unit->map->functions, PaFunction, part->function));
        }
    }
}

static void time_functions(Passes *passes)
{
    Model *model = passes->model;
    g_autofree Tally *tallies = g_new0(Tally, model->functions->len);
    g_autofree gint *groups = g_new(gint, passes->number_count);
    for (guint n = 0; n < passes->number_count; n++) {
        ModelFunction *function = passes->function_of[n];
        const PaPartAccount *account = PA_AT(passes->account->parts, PaPartAccount, n);
        groups[n] = function ? (gint)function->id - 1 : -1;
        if (!function)
            continue;
        add_count(&function->calls, account->entries);
        tally_add(&tallies[groups[n]], SECONDS(account->self_ns), tally_method_of(account->self_method),
                  (double)account->samples);
    }
    g_autofree guint64 *total_ns = account_group_totals(passes->account, groups, model->functions->len);
    for (guint f = 0; f < model->functions->len; f++) {
        ModelFunction *function = model->functions->pdata[f];
        tally_store(&tallies[f], model, &function->time);
        function->time.self = tallies[f].seconds;
        function->time.total = MAX(SECONDS(total_ns[f]), function->time.self);
    }
}

static int compare_functions(gconstpointer left, gconstpointer right)
{
    const ModelFunction *a = *(ModelFunction *const *)left, *b = *(ModelFunction *const *)right;
    return ORDER(b->time.self, a->time.self);
}

static int compare_arcs(gconstpointer left, gconstpointer right)
{
    const ModelArc *a = left, *b = right;
    int order = ORDER(a->caller ? a->caller->id : 0, b->caller ? b->caller->id : 0);
    return order ? order : ORDER(a->callee->id, b->callee->id);
}

static void add_arcs(Passes *passes)
{
    Model *model = passes->model;
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(ModelArc));
    for (guint c = 0; c < passes->account->calls->len; c++) {
        const PaCall *call = PA_AT(passes->account->calls, PaCall, c);
        ModelArc arc = {call->caller < 0 ? NULL : passes->function_of[call->caller],
                        call->callee < 0 ? NULL : passes->function_of[call->callee],
                        (gint64)MIN(call->calls, G_MAXINT64), SECONDS(call->total_ns)};
        if (arc.callee)
            g_array_append_val(arcs, arc);
    }
    g_array_sort(arcs, compare_arcs);
    ModelArc *kept = NULL;
    for (guint a = 0; a < arcs->len; a++) {
        const ModelArc *arc = PA_AT(arcs, ModelArc, a);
        if (!kept || compare_arcs(kept, arc) != 0) {
            kept = model_alloc(model, sizeof *kept);
            *kept = (ModelArc){arc->caller, arc->callee, 0, 0};
            g_ptr_array_add(model->arcs, kept);
            g_ptr_array_add(kept->callee->callers, kept);
            if (kept->caller)
                g_ptr_array_add(kept->caller->callees, kept);
        }
        add_count(&kept->calls, arc->calls);
        kept->total += arc->total;
    }
}

void pass_functions(Passes *passes)
{
    GPtrArray *functions = passes->model->functions;
    find_functions(passes);
    if (functions->len == 0)
        return;
    time_functions(passes);
    g_ptr_array_sort(functions, compare_functions);
    for (guint f = 0; f < functions->len; f++)
        ((ModelFunction *)functions->pdata[f])->id = f + 1;
    add_arcs(passes);
}
