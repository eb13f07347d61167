/* Turns the account's tree of parts into a tree of source loops and functions, and takes the loops' total
 * times from it.
 *
 * A loop always hangs below the loops that enclose it in the source, whatever the optimizer made of the nest.
 * So a share's time is inside its parent's total, and nested parts of one loop are one node. */
#include "assemble/passes.h"

typedef struct {
    ModelContext *parent;
    gconstpointer item;
    ModelContext *node;
    guint depth;
} Edge;

typedef struct {
    const Passes *passes;
    GHashTable *edges;
    ModelLoop **above; /* by loop: the nearest loop around it that ran */
    ModelLoop **top;   /* by loop: the outermost such loop, or itself */
    guint *depths;     /* by loop: how many such loops there are */
} Tree;

static guint hash_edge(gconstpointer key)
{
    return g_direct_hash(((const Edge *)key)->parent) * 31 + g_direct_hash(((const Edge *)key)->item);
}

static gboolean same_edge(gconstpointer left, gconstpointer right)
{
    const Edge *a = left, *b = right;
    return a->parent == b->parent && a->item == b->item;
}

static guint depth_of(const Tree *tree, ModelContext *node)
{
    Edge key = {.parent = node->parent, .item = node->loop ? (gconstpointer)node->loop : node->function};
    return node->parent ? ((const Edge *)g_hash_table_lookup(tree->edges, &key))->depth : 0;
}

static ModelContext *child_of(Tree *tree, ModelContext *parent, ModelLoop *loop, ModelFunction *function)
{
    Edge key = {.parent = parent, .item = loop ? (gconstpointer)loop : function};
    const Edge *known = g_hash_table_lookup(tree->edges, &key);
    if (known)
        return known->node;
    key.depth = depth_of(tree, parent) + 1;
    if (key.depth > DEEPEST_NEST)
        return parent;
    key.node = model_add_context(parent);
    key.node->loop = loop;
    key.node->function = function;
    g_hash_table_add(tree->edges, g_memdup2(&key, sizeof key));
    return key.node;
}

static gboolean in_nest(const Tree *tree, const ModelContext *node, const ModelLoop *loop)
{
    return node->loop && tree->top[node->loop->id - 1] == tree->top[loop->id - 1];
}

/* The node of `loop`, given that of the code around it. A node in the same nest is left for their common
 * ancestor. */
static ModelContext *place(Tree *tree, ModelContext *around, ModelLoop *loop, gboolean same_call)
{
    guint depth = tree->depths[loop->id - 1];
    while (same_call && in_nest(tree, around, loop) && tree->depths[around->loop->id - 1] > depth)
        around = around->parent;
    if (same_call && around->loop == loop)
        return around;
    if (depth > 0)
        return child_of(tree, place(tree, around, tree->above[loop->id - 1], same_call), loop, NULL);
    return child_of(tree, around, loop, NULL);
}

/* Where the parts inside a context hang. */
typedef struct {
    ModelContext *node;
    ModelContext *base; /* that around the whole part */
    const ModelPart *part;
} Spot;

/* Whether a part that no other encloses still runs in the same call of its source function. An OpenMP body
 * does: the loop that calls it is around it in the source. */
static gboolean continues(const Tree *tree, const ModelContext *around, const ModelLoop *loop)
{
    for (loop = tree->above[loop->id - 1]; loop && around->loop; loop = tree->above[loop->id - 1])
        if (loop == around->loop)
            return TRUE;
    return FALSE;
}

static gboolean is_fused(const Tree *tree, const ModelPart *part, const ModelLoop *loop)
{
    const Source *source = source_of(tree->passes, part);
    const Unit *unit = PA_AT(tree->passes->codes, Code, source->code)->unit;
    for (guint s = 0; s < source->part->shares->len; s++) {
        const PaShare *share = PA_AT(source->part->shares, PaShare, s);
        if (share->kind == PA_SHARE_FUSED && unit_loop(unit, share->loop) &&
            tree->top[unit->loops[share->loop]->id - 1] == tree->top[loop->id - 1])
            return TRUE;
    }
    return FALSE;
}

/* The node of a loop whose code is inside the part of `spot`. What was fused with that part stands beside it.
 */
static ModelContext *place_inside(Tree *tree, const Spot *spot, ModelLoop *loop)
{
    if (in_nest(tree, spot->node, loop) || !spot->part || !is_fused(tree, spot->part, loop))
        return place(tree, spot->node, loop, TRUE);
    return place(tree, spot->base, loop, TRUE);
}

static gboolean ran(const ModelLoop *loop)
{
    return loop && loop->state == MODEL_LOOP_RAN;
}

static Spot add_part(Tree *tree, const Spot *around, const ModelPart *part, const PaContext *context)
{
    Spot spot = {around->node, around->node, part};
    if (ran(part->loop) && part->parent && around->part)
        spot.node = place_inside(tree, around, part->loop);
    else if (ran(part->loop))
        spot.node = place(tree, around->node, part->loop, continues(tree, around->node, part->loop));
    for (guint s = 0; s < part->shares->len; s++) {
        const ModelShare *share = PA_AT(part->shares, ModelShare, s);
        ModelContext *node = s > 0 && ran(share->loop) ? place_inside(tree, &spot, share->loop) : spot.node;
        node->self += SECONDS(context->self_ns) * share->ratio;
    }
    spot.node->self += SECONDS(context->setup_ns);
    return spot;
}

static void grow(Tree *tree)
{
    const Passes *passes = tree->passes;
    const GArray *contexts = passes->account->contexts;
    ModelContext *root = passes->model->context;
    const Spot top = {root, root, NULL};
    g_autofree Spot *spots = g_new0(Spot, contexts->len);
    for (guint c = 0; c < contexts->len; c++) {
        const PaContext *context = PA_AT(contexts, PaContext, c);
        const Spot *around =
            context->parent < 0 || !spots[context->parent].node ? &top : &spots[context->parent];
        const ModelPart *part = context->part < 0 ? NULL : passes->part_of[context->part];
        ModelFunction *function = context->part < 0 ? NULL : passes->function_of[context->part];
        if (part) {
            spots[c] = add_part(tree, around, part, context);
        } else if (function) {
            ModelContext *node = around->node->function == function
                                     ? around->node
                                     : child_of(tree, around->node, NULL, function);
            node->self += SECONDS(context->self_ns);
            spots[c] = (Spot){node, node, NULL};
        } else {
            root->self += SECONDS(context->self_ns + context->setup_ns);
            spots[c] = (Spot){around->node, around->node, NULL};
        }
    }
}

static int compare_totals(gconstpointer a, gconstpointer b)
{
    return ORDER((*(ModelContext *const *)b)->total, (*(ModelContext *const *)a)->total);
}

/* `open` says of each loop whether it is on the path, so that recursion counts once. */
static void sum_up(ModelContext *node, ModelFunction *function, gboolean *open)
{
    gboolean outermost = node->loop && !open[node->loop->id - 1];
    if (outermost)
        open[node->loop->id - 1] = TRUE;
    if (node->loop && function)
        function->in_loops += node->self;
    node->total = node->self;
    for (guint c = 0; c < node->children->len; c++) {
        ModelContext *child = node->children->pdata[c];
        sum_up(child, node->function ? node->function : function, open);
        node->total += child->total;
    }
    g_ptr_array_sort(node->children, compare_totals);
    if (outermost) {
        open[node->loop->id - 1] = FALSE;
        add_measured(&node->loop->time.total, node->total);
    }
}

void pass_contexts(Passes *passes)
{
    Model *model = passes->model;
    g_autoptr(GHashTable) edges = g_hash_table_new_full(hash_edge, same_edge, g_free, NULL);
    g_autofree ModelLoop **above = g_new0(ModelLoop *, model->loops->len);
    g_autofree ModelLoop **top = g_new(ModelLoop *, model->loops->len);
    g_autofree guint *depths = g_new0(guint, model->loops->len);
    for (guint l = 0; l < model->loops->len; l++) {
        top[l] = model->loops->pdata[l];
        for (ModelLoop *loop = top[l]->parent; loop && depths[l] < DEEPEST_NEST; loop = loop->parent) {
            if (!ran(loop))
                continue;
            above[l] = above[l] ? above[l] : loop;
            top[l] = loop;
            depths[l]++;
        }
    }
    grow(&(Tree){.passes = passes, .edges = edges, .above = above, .top = top, .depths = depths});
    g_autofree gboolean *open = g_new0(gboolean, model->loops->len);
    sum_up(model->context, NULL, open);
    for (guint l = 0; l < model->hottest->len; l++) {
        ModelTime *time = &((ModelLoop *)model->hottest->pdata[l])->time;
        time->total = fmax(time->total, time->self);
    }
}
