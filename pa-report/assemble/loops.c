/* Merges the units' source loops. A loop is its file, line and column. */
#include "assemble/passes.h"

typedef struct {
    ModelFile *file;
    guint line, column, first_line, last_line;
    guint depth;
    const char *function;
    ModelLoop *loop;
} Draft;

static guint hash_draft(gconstpointer key)
{
    const Draft *draft = key;
    return (draft->file->index * 65599 + draft->line) * 251 + draft->column;
}

static gboolean same_position(gconstpointer left, gconstpointer right)
{
    const Draft *a = left, *b = right;
    return a->file == b->file && a->line == b->line && a->column == b->column;
}

static int compare_drafts(gconstpointer left, gconstpointer right)
{
    const Draft *a = *(Draft *const *)left, *b = *(Draft *const *)right;
    int order = ORDER(a->file->index, b->file->index);
    order = order ? order : ORDER(a->first_line, b->first_line);
    order = order ? order : ORDER(b->last_line, a->last_line);
    order = order ? order : ORDER(a->depth, b->depth);
    order = order ? order : ORDER(a->line, b->line);
    return order ? order : ORDER(a->column, b->column);
}

static Draft position_of(const Unit *unit, guint index)
{
    const PaLoop *loop = PA_AT(unit->map->loops, PaLoop, index);
    return (Draft){.file = unit_file(unit, loop->file),
                   .line = loop->line,
                   .column = loop->column,
                   .first_line = loop->first_line,
                   .last_line = MAX(loop->first_line, loop->last_line),
                   .function = loop->function};
}

static void draft_unit(GHashTable *known, GPtrArray *drafts, const Unit *unit)
{
    g_autofree guint *depths = g_new(guint, unit->map->loops->len);
    for (guint l = 0; l < unit->map->loops->len; l++) {
        gint parent = PA_AT(unit->map->loops, PaLoop, l)->parent;
        Draft next = position_of(unit, l);
        next.depth = depths[l] = parent < 0 ? 0 : depths[parent] + 1;
        if (!next.file)
            continue;
        Draft *draft = g_hash_table_lookup(known, &next);
        if (!draft) {
            draft = g_memdup2(&next, sizeof next);
            g_hash_table_add(known, draft);
            g_ptr_array_add(drafts, draft);
        }
        draft->first_line = MIN(draft->first_line, next.first_line);
        draft->last_line = MAX(draft->last_line, next.last_line);
    }
}

/* The loops of one macro use are one loop, and units can disagree, so a link could close a cycle. */
static gboolean may_adopt(const ModelLoop *parent, const ModelLoop *child)
{
    for (guint depth = 0; parent; parent = parent->parent)
        if (parent == child || ++depth >= DEEPEST_NEST)
            return FALSE;
    return TRUE;
}

static void link_unit(GHashTable *known, const Unit *unit)
{
    for (guint l = 0; l < unit->map->loops->len; l++) {
        Draft position = position_of(unit, l);
        if (!position.file)
            continue;
        ModelLoop *loop = unit->loops[l] = ((Draft *)g_hash_table_lookup(known, &position))->loop;
        ModelLoop *parent = unit_loop(unit, PA_AT(unit->map->loops, PaLoop, l)->parent);
        if (!loop->parent && may_adopt(parent, loop))
            loop->parent = parent;
    }
}

static void add_loop(Model *model, Draft *draft)
{
    ModelLoop *loop = draft->loop = model_add_loop(model);
    loop->file = draft->file;
    loop->line = draft->line;
    loop->column = draft->column;
    loop->first_line = draft->first_line;
    loop->last_line = draft->last_line;
    loop->function = model_text(model, draft->function);
    g_ptr_array_add(loop->file->loops, loop);
}

void pass_loops(Passes *passes)
{
    Model *model = passes->model;
    g_autoptr(GHashTable) known = g_hash_table_new(hash_draft, same_position);
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func(g_free);
    for (guint u = 0; u < passes->unit_count; u++)
        if (!passes->units[u].usage->stale)
            draft_unit(known, drafts, &passes->units[u]);
    g_ptr_array_sort(drafts, compare_drafts);
    for (guint d = 0; d < drafts->len; d++)
        add_loop(model, drafts->pdata[d]);
    for (guint u = 0; u < passes->unit_count; u++)
        if (!passes->units[u].usage->stale)
            link_unit(known, &passes->units[u]);
    for (guint l = 0; l < model->loops->len; l++) {
        ModelLoop *loop = model->loops->pdata[l];
        if (loop->parent)
            g_ptr_array_add(loop->parent->children, loop);
        for (const ModelLoop *above = loop->parent; above; above = above->parent)
            loop->depth++;
    }
}
