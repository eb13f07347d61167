/* Chooses the compiled functions to show, and makes their parts.
 *
 * An inline function or template instance is in the map of each unit that uses it, but the linker keeps one
 * copy. So a copy that never ran is shown only if no other is. Equal copies that ran in different programs
 * are one. */
#include "assemble/passes.h"

typedef struct {
    const char *symbol;
    const ModelFile *file;
    guint line;
    gboolean ran;
    gint last; /* in Passes.codes, or -1 */
} Name;

static guint hash_name(gconstpointer key)
{
    return g_direct_hash(((const Name *)key)->symbol) ^ g_direct_hash(((const Name *)key)->file) * 31;
}

static gboolean same_name(gconstpointer left, gconstpointer right)
{
    const Name *a = left, *b = right;
    return a->symbol == b->symbol && a->file == b->file && a->line == b->line;
}

static Name *find_name(GHashTable *names, const Unit *unit, guint index)
{
    const PaFunction *function = PA_AT(unit->map->functions, PaFunction, index);
    Name key = {function->symbol, unit_file(unit, function->file), function->line, FALSE, -1};
    if (!key.file && unit->map->files->len) /* or the static functions of two files would be one */
        key.file = unit->files[0];
    Name *name = g_hash_table_lookup(names, &key);
    if (!name)
        g_hash_table_add(names, name = g_memdup2(&key, sizeof key));
    return name;
}

static guint range_number(const Code *code, const PaPart *part)
{
    return part->range ? code->unit->ranges[part->range - 1] : 0;
}

static gboolean same_part(const Code *left, const Code *right, guint index)
{
    const PaPart *a = code_part(left, index), *b = code_part(right, index);
    return unit_loop(left->unit, a->loop) == unit_loop(right->unit, b->loop) && a->kind == b->kind &&
           a->role == b->role && a->factor == b->factor && a->fixed == b->fixed && a->probed == b->probed &&
           a->shares->len == b->shares->len && range_number(left, a) == range_number(right, b);
}

static gboolean same_code(const Code *left, const Code *right)
{
    const GArray *ours = left->function->instructions, *theirs = right->function->instructions;
    if (left->function->part_count != right->function->part_count || ours->len != theirs->len)
        return FALSE;
    for (guint p = 0; p < left->function->part_count; p++)
        if (!same_part(left, right, p))
            return FALSE;
    for (guint i = 0; i < ours->len; i++) {
        const PaInstruction *a = PA_AT(ours, PaInstruction, i), *b = PA_AT(theirs, PaInstruction, i);
        if (a->mnemonic != b->mnemonic || a->operands != b->operands ||
            a->part - left->function->first_part != b->part - right->function->first_part)
            return FALSE;
    }
    return TRUE;
}

/* The place of the first part that is not the body and that the body at `index` must stand before. */
static guint place_of(const Code *code, guint index, GHashTable *first_others)
{
    const PaPart *part = code_part(code, index);
    if (part->loop < 0)
        return index;
    g_autofree char *key = g_strdup_printf("%d %d %u %u", part->parent, part->loop, part->copy, part->piece);
    gpointer other = NULL;
    if (g_hash_table_lookup_extended(first_others, key, NULL, &other))
        return part->role == PA_ROLE_BODY ? GPOINTER_TO_UINT(other) : index;
    if (part->role != PA_ROLE_BODY)
        g_hash_table_insert(first_others, g_steal_pointer(&key), GUINT_TO_POINTER(index));
    return index;
}

static int compare_places(gconstpointer left, gconstpointer right, gpointer data)
{
    const guint *places = data;
    guint a = *(const guint *)left, b = *(const guint *)right;
    return places[a] != places[b] ? ORDER(places[a], places[b]) : ORDER(places[a] == a, places[b] == b);
}

guint *parts_in_order(const Code *code)
{
    guint count = code->function->part_count;
    g_autoptr(GHashTable) first_others = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree guint *places = g_new(guint, count);
    GArray *order = g_array_sized_new(FALSE, FALSE, sizeof(guint), count);
    for (guint p = 0; p < count; p++) {
        places[p] = place_of(code, p, first_others);
        g_array_append_val(order, p);
    }
    g_array_sort_with_data(order, compare_places, places);
    return (guint *)g_array_free(order, FALSE);
}

static ModelPart *enclosing_part(const Code *code, const PaPart *part)
{
    for (gint above = part->parent; above >= 0; above = PA_AT(code->unit->map->parts, PaPart, above)->parent)
        if (code->parts[above - code->function->first_part])
            return code->parts[above - code->function->first_part];
    return NULL;
}

static void add_shares(ModelPart *part, const Unit *unit, const PaPart *from)
{
    ModelShare own = {part->loop, 1, from->factor};
    g_array_append_val(part->shares, own);
    for (guint s = 0; s < from->shares->len; s++) {
        const PaShare *share = PA_AT(from->shares, PaShare, s);
        ModelShare added = {unit_loop(unit, share->loop), 0, share->factor};
        GPtrArray *hosts = added.loop ? added.loop->hosts : NULL;
        if (!hosts || added.loop == part->loop || (hosts->len && hosts->pdata[hosts->len - 1] == part))
            continue;
        g_array_append_val(part->shares, added);
        g_ptr_array_add(hosts, part);
    }
}

/* Numbers a part's copy among all those of its loop. `copies` holds those of one code. */
static guint copy_number(const Passes *passes, const ModelPart *part, guint code, GHashTable *copies,
                         guint *counts)
{
    const Code *holder = PA_AT(passes->codes, Code, code);
    const PaPart *from = source_of(passes, part)->part;
    gpointer key = GSIZE_TO_POINTER((gsize)from->copy * holder->unit->map->loops->len + from->loop);
    gpointer number = NULL;
    if (!g_hash_table_lookup_extended(copies, key, NULL, &number))
        g_hash_table_insert(copies, key, number = GUINT_TO_POINTER(counts[part->loop->id - 1]++));
    return GPOINTER_TO_UINT(number);
}

static ModelPart *add_part(Passes *passes, guint index, const PaPart *from)
{
    Model *model = passes->model;
    const Code *code = PA_AT(passes->codes, Code, index);
    ModelPart *part = model_add_part(model);
    char label[sizeof "p4294967295"];
    g_snprintf(label, sizeof label, "p%u", part->id);
    part->label = model_text(model, label);
    part->loop = unit_loop(code->unit, from->loop);
    part->parent = enclosing_part(code, from);
    part->file = part->loop ? part->loop->file : unit_file(code->unit, from->file);
    part->first_line = part->loop ? part->loop->first_line : from->first_line;
    part->last_line = part->loop ? part->loop->last_line : from->last_line;
    part->symbol = model_kept_text(model, code->function->symbol);
    part->function = *code->function->name ? model_kept_text(model, code->function->name) : part->symbol;
    part->build = code->unit->build;
    part->kind = from->kind;
    part->role = from->role;
    part->piece = from->piece;
    part->vector_bits = from->vector_bits;
    part->lanes = from->lanes;
    part->factor = from->factor;
    part->fixed = from->fixed;
    part->callee = model_kept_text(model, from->callee);
    add_shares(part, code->unit, from);
    if (part->loop)
        g_ptr_array_add(part->loop->parts, part);
    if (part->loop && part->parent && part->parent->loop == part->loop &&
        source_of(passes, part->parent)->part->copy == from->copy)
        source_of(passes, part->parent)->wraps = TRUE;
    Source source = {.code = index, .part = from};
    g_array_append_val(passes->sources, source);
    return part;
}

static gint add_code(Passes *passes, Code code, guint *copy_counts)
{
    guint index = passes->codes->len;
    code.parts = g_new0(ModelPart *, code.function->part_count);
    g_array_append_val(passes->codes, code);
    g_autofree guint *order = parts_in_order(&code);
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    for (guint p = 0; p < code.function->part_count; p++) {
        const PaPart *from = code_part(&code, order[p]);
        if (!from->probed || from->kind == PA_PART_FUNCTION)
            continue;
        ModelPart *part = code.parts[order[p]] = add_part(passes, index, from);
        if (part->loop)
            part->copy = copy_number(passes, part, index, copies, copy_counts);
    }
    return (gint)index;
}

static gint choose_code(Passes *passes, const Unit *unit, guint function, Name *name, guint *copy_counts)
{
    Code code = {
        .unit = unit, .function = PA_AT(unit->map->functions, PaFunction, function), .alike = name->last};
    if (!unit->usage->ran[function] && (name->ran || name->last >= 0))
        return -1;
    for (gint other = name->last; other >= 0; other = PA_AT(passes->codes, Code, other)->alike)
        if (same_code(PA_AT(passes->codes, Code, other), &code))
            return other;
    return name->last = add_code(passes, code, copy_counts);
}

static void link_function(Passes *passes, const Unit *unit, guint index)
{
    const PaFunction *function = PA_AT(unit->map->functions, PaFunction, index);
    const Code *code = PA_AT(passes->codes, Code, unit->codes[index]);
    for (guint p = 0; p < function->part_count; p++) {
        const PaPart *part = PA_AT(unit->map->parts, PaPart, function->first_part + p);
        passes->part_of[unit->first_part + function->first_part + p] = code->parts[p];
        if (part->loop >= 0)
            unit->has_code[part->loop] = TRUE;
        for (guint s = 0; s < part->shares->len; s++)
            unit->has_code[PA_AT(part->shares, PaShare, s)->loop] = TRUE;
    }
}

void pass_parts(Passes *passes)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(hash_name, same_name, g_free, NULL);
    g_autofree guint *copy_counts = g_new0(guint, passes->model->loops->len);
    const Unit *end = passes->units + passes->unit_count;
    for (const Unit *unit = passes->units; unit < end; unit++)
        for (guint f = 0; !unit->usage->stale && f < unit->map->functions->len; f++)
            find_name(names, unit, f)->ran |= unit->usage->ran[f];
    for (const Unit *unit = passes->units; unit < end; unit++) {
        for (guint f = 0; !unit->usage->stale && f < unit->map->functions->len; f++) {
            unit->codes[f] = choose_code(passes, unit, f, find_name(names, unit, f), copy_counts);
            if (unit->codes[f] >= 0)
                link_function(passes, unit, f);
        }
    }
}
