#include "analysis/account_tree.h"

static guint hash_pair(gconstpointer key)
{
    return (guint)(GPOINTER_TO_SIZE(key) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 32);
}

static void describe_parts(AccountPart *parts, const PaMap *map, gint base)
{
    for (guint i = 0; i < map->parts->len; i++) {
        const PaPart *from = PA_AT(map->parts, PaPart, i);
        AccountPart *part = &parts[base + i];
        part->function = from->function < 0 ? NULL : PA_AT(map->functions, PaFunction, from->function);
        part->first = base + (gint)(part->function ? MIN(part->function->first_part, i) : i);
        part->twin = from->twin < 0 || from->twin == (gint)i ? -1 : base + from->twin;
        part->is_function = from->kind == PA_PART_FUNCTION;
        part->is_scope = part->is_function && part->function && g_strcmp0(part->function->symbol, "") == 0;
        part->has_loop = from->loop >= 0;
        part->calls = part->is_function || from->kind == PA_PART_CALL;
        part->parent = from->parent < 0 || from->parent >= (gint)i ? -1 : base + from->parent;
        if (part->parent >= 0 && !PA_AT(map->parts, PaPart, from->parent)->probed)
            part->parent = parts[part->parent].parent;
        else if (part->parent < 0 && !part->is_function && parts[part->first].is_function)
            part->parent = part->first;
    }
}

static void find_calls(AccountPart *parts, const PaMap *map, gint base)
{
    for (guint i = 0; i < map->functions->len; i++) {
        const GArray *instructions = PA_AT(map->functions, PaFunction, i)->instructions;
        for (guint j = 0; instructions && j < instructions->len; j++) {
            const PaInstruction *instruction = PA_AT(instructions, PaInstruction, j);
            gint holder = instruction->part;
            if (holder >= 0 && (instruction->flags & PA_INSN_SETUP))
                holder = PA_AT(map->parts, PaPart, holder)->parent;
            if (holder >= 0 && (instruction->flags & PA_INSN_CALL))
                parts[base + holder].calls = TRUE;
        }
    }
    for (guint i = map->parts->len; i > 0; i--) {
        const PaPart *from = PA_AT(map->parts, PaPart, i - 1);
        if (from->twin >= 0)
            parts[base + from->twin].calls |= parts[base + i - 1].calls;
        if (from->parent >= 0)
            parts[base + from->parent].calls |= parts[base + i - 1].calls;
    }
}

void account_tree_init(AccountTree *tree, PaAccount *account, const GPtrArray *maps)
{
    tree->account = account;
    tree->map_indexes = g_hash_table_new(g_int64_hash, g_int64_equal);
    tree->children = g_hash_table_new(hash_pair, NULL);
    account->first_part = g_new0(guint, maps->len + 1);
    for (guint i = 0; i < maps->len; i++) {
        PaMap *map = maps->pdata[i];
        account->first_part[i + 1] = account->first_part[i] + map->parts->len;
        g_hash_table_insert(tree->map_indexes, &map->id, GUINT_TO_POINTER(i + 1));
    }
    tree->part_count = account->first_part[maps->len];
    tree->parts = g_new0(AccountPart, tree->part_count);
    for (guint i = 0; i < maps->len; i++) {
        describe_parts(tree->parts, maps->pdata[i], (gint)account->first_part[i]);
        find_calls(tree->parts, maps->pdata[i], (gint)account->first_part[i]);
    }
    PaContext root = {.parent = -1, .part = -1};
    AccountOwners none = {-1, -1, -1, -1, FALSE};
    account->contexts = g_array_new(FALSE, FALSE, sizeof root);
    tree->owners = g_array_new(FALSE, FALSE, sizeof none);
    g_array_append_val(account->contexts, root);
    g_array_append_val(tree->owners, none);
}

void account_tree_clear(AccountTree *tree)
{
    g_free(tree->parts);
    g_array_unref(tree->owners);
    g_hash_table_unref(tree->map_indexes);
    g_hash_table_unref(tree->children);
}

gint account_tree_part(const AccountTree *tree, const PaCount *count)
{
    guint after = GPOINTER_TO_UINT(g_hash_table_lookup(tree->map_indexes, &count->map));
    const guint *first = tree->account->first_part;
    return after && count->part < first[after] - first[after - 1] ? (gint)(first[after - 1] + count->part)
                                                                  : -1;
}

static gpointer key_of(gint parent, gint part)
{
    return GSIZE_TO_POINTER((gsize)parent << 32 | (guint)part);
}

static gint find(const AccountTree *tree, gint parent, gint part)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(tree->children, key_of(parent, part)));
}

static gint add_context(AccountTree *tree, gint parent, gint part)
{
    GArray *contexts = tree->account->contexts;
    AccountOwners owners = *PA_AT(tree->owners, AccountOwners, parent);
    *(tree->parts[part].is_function ? &owners.function : &owners.loop) = part;
    if (!tree->parts[part].is_scope) {
        owners.host = part;
        owners.caller = tree->parts[part].is_function ? part : owners.caller;
    }
    owners.outermost = TRUE;
    for (gint at = parent; at > 0 && owners.outermost; at = PA_AT(contexts, PaContext, at)->parent)
        owners.outermost = PA_AT(contexts, PaContext, at)->part != part;
    PaContext context = {.parent = parent, .part = part};
    g_array_append_val(contexts, context);
    g_array_append_val(tree->owners, owners);
    g_hash_table_insert(tree->children, key_of(parent, part), GINT_TO_POINTER(contexts->len - 1));
    return (gint)contexts->len - 1;
}

gint account_tree_child(AccountTree *tree, gint parent, gint part)
{
    gint found = find(tree, parent, part);
    if (found)
        return found;
    gint above = PA_AT(tree->owners, AccountOwners, parent)->host;
    g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(gint));
    g_array_append_val(chain, part);
    for (gint at = tree->parts[part].parent; at >= 0 && at != above; at = tree->parts[at].parent) {
        if (above >= 0 && tree->parts[at].twin == above)
            break;
        g_array_append_val(chain, at);
    }
    gint context = parent;
    for (guint i = chain->len; i > 0; i--) {
        gint next = *PA_AT(chain, gint, i - 1);
        found = find(tree, context, next);
        context = found ? found : add_context(tree, context, next);
    }
    g_hash_table_insert(tree->children, key_of(parent, part), GINT_TO_POINTER(context));
    return context;
}

guint64 *account_group_totals(const PaAccount *account, const gint *group_of, guint group_count)
{
    const PaContext *contexts = (const PaContext *)account->contexts->data;
    g_autofree gint *child = g_new0(gint, account->contexts->len);
    g_autofree gint *sibling = g_new0(gint, account->contexts->len);
    g_autofree guint *open = g_new0(guint, group_count);
    guint64 *totals = g_new0(guint64, group_count);
    for (gint i = 1; i < (gint)account->contexts->len; i++) {
        sibling[i] = child[contexts[i].parent];
        child[contexts[i].parent] = i;
    }
    /* Depth first. `child` is the next child to visit. */
    for (gint at = 0; at > 0 || child[0];) {
        gint next = child[at], group = group_of[contexts[next ? next : at].part];
        if (next) {
            child[at] = sibling[next];
            if (group >= 0 && open[group]++ == 0)
                totals[group] += contexts[next].total_ns;
        } else if (group >= 0) {
            open[group]--;
        }
        at = next ? next : contexts[at].parent;
    }
    return totals;
}
