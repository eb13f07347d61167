#include "outline/draft.h"

#include "outline/counts.h"

#define PLACE(array, index) (&g_array_index(array, OutlinePlace, index))

/* In a place's `loads`: an inner loop has that position. */
#define TAKEN G_MAXUINT

void draft_init(Draft *draft)
{
    *draft = (Draft){
        .blocks = g_array_new(FALSE, FALSE, sizeof(DraftBlock)),
        .places = g_array_new(FALSE, FALSE, sizeof(OutlinePlace)),
        .edges = g_array_new(FALSE, FALSE, sizeof(FlowEdge)),
    };
}

static void forget_loops(Draft *draft)
{
    g_clear_pointer(&draft->graph, graph_free);
    g_clear_pointer(&draft->loops, loops_free);
}

void draft_clear(Draft *draft)
{
    forget_loops(draft);
    g_array_unref(draft->blocks);
    g_array_unref(draft->places);
    g_array_unref(draft->edges);
}

void draft_reset(Draft *draft)
{
    forget_loops(draft);
    g_array_set_size(draft->blocks, 0);
    g_array_set_size(draft->places, 0);
    g_array_set_size(draft->edges, 0);
}

DraftBlock *draft_block(const Draft *draft, guint block)
{
    return &g_array_index(draft->blocks, DraftBlock, block);
}

DraftBlock *draft_add_block(Draft *draft)
{
    DraftBlock block = {.first = draft->places->len};
    g_array_append_val(draft->blocks, block);
    return draft_block(draft, draft->blocks->len - 1);
}

void draft_add_place(Draft *draft, const OutlinePlace *place)
{
    DraftBlock *block = draft_block(draft, draft->blocks->len - 1);
    OutlinePlace *last = block->count ? PLACE(draft->places, draft->places->len - 1) : NULL;

    if (last && outline_compare_places(last, place) == 0) {
        last->loads += place->loads;
        last->stores += place->stores;
        return;
    }
    g_array_append_val(draft->places, *place);
    block->count++;
}

void draft_add_line(Draft *draft, Span line)
{
    Span *text = &draft_block(draft, draft->blocks->len - 1)->text;
    *text = (Span){text->at ? text->at : line.at, line.end};
}

void draft_add_edge(Draft *draft, guint from, guint to)
{
    FlowEdge edge = {from, to};
    g_array_append_val(draft->edges, edge);
}

const OutlinePlace *draft_first_place(const Draft *draft, guint block)
{
    const DraftBlock *found = draft_block(draft, block);
    return found->count ? PLACE(draft->places, found->first) : NULL;
}

const OutlinePlace *draft_last_place(const Draft *draft, guint block)
{
    const DraftBlock *found = draft_block(draft, block);
    return found->count ? PLACE(draft->places, found->first + found->count - 1) : NULL;
}

/* The outermost loop that an edge enters, or -1. */
static gint loop_entered(const Draft *draft, const FlowEdge *edge)
{
    gint entered = -1;

    for (gint loop = draft->loops->innermost[edge->to];
         loop >= 0 && draft->graph->rank[edge->from] >= 0 && !loops_contain(draft->loops, loop, edge->from);
         loop = draft->loops->loops[loop].parent)
        entered = loop;
    return entered;
}

/* A `goto` into a nest could make its label the header, and turn the nest inside out. Drops such edges where
 * the loop also has its own way in, and says whether there were any. */
static gboolean drop_jumps_into_loops(Draft *draft)
{
    g_autofree gboolean *has_own_entry = g_new0(gboolean, draft->loops->count + 1);
    FlowEdge *edges = &g_array_index(draft->edges, FlowEdge, 0);
    guint count = draft->edges->len;
    guint kept = 0;

    for (guint i = 0; i < count; i++) {
        gint loop = loop_entered(draft, &edges[i]);
        if (loop >= 0 && !draft_block(draft, edges[i].to)->labelled)
            has_own_entry[loop] = TRUE;
    }
    for (guint i = 0; i < count; i++) {
        gint loop = draft_block(draft, edges[i].to)->labelled ? loop_entered(draft, &edges[i]) : -1;
        if (loop < 0 || !has_own_entry[loop])
            edges[kept++] = edges[i];
    }
    g_array_set_size(draft->edges, kept);
    return kept < count;
}

static void analyse(Draft *draft)
{
    forget_loops(draft);
    draft->graph = graph_new(draft->blocks->len, draft->edges);
    draft->loops = loops_new(draft->graph);
}

guint draft_find_loops(Draft *draft)
{
    gboolean goes_back = FALSE;

    forget_loops(draft);
    for (guint i = 0; i < draft->edges->len; i++) {
        const FlowEdge *edge = &g_array_index(draft->edges, FlowEdge, i);
        if (edge->from >= draft->blocks->len || edge->to >= draft->blocks->len)
            return 0;
        goes_back |= edge->to <= edge->from;
    }
    if (!goes_back)
        return 0;
    analyse(draft);
    if (drop_jumps_into_loops(draft))
        analyse(draft);
    return draft->loops->count;
}

static gint compare_blocks(gconstpointer a, gconstpointer b)
{
    return (*(const guint *)a > *(const guint *)b) - (*(const guint *)a < *(const guint *)b);
}

GArray *draft_own_blocks(const Draft *draft, guint loop)
{
    const FlowLoops *loops = draft->loops;
    const FlowList *nodes = &loops->loops[loop].nodes;
    GArray *own = g_array_new(FALSE, FALSE, sizeof(guint));

    /* The nodes of an inner loop stand together, its header first. */
    for (guint i = 0; i < nodes->count;) {
        gint innermost = loops->innermost[nodes->nodes[i]];
        if (innermost == (gint)loop)
            g_array_append_val(own, nodes->nodes[i]);
        i += innermost == (gint)loop ? 1 : loops->loops[innermost].nodes.count;
    }
    g_array_sort(own, compare_blocks);
    return own;
}

const OutlinePlace *draft_earliest_place(const Draft *draft, const GArray *blocks)
{
    const OutlinePlace *earliest = NULL;

    for (guint i = 0; i < blocks->len; i++) {
        const DraftBlock *block = draft_block(draft, g_array_index(blocks, guint, i));
        for (guint j = block->first; j < block->first + block->count; j++) {
            const OutlinePlace *place = PLACE(draft->places, j);
            if (!earliest || (place->file == earliest->file && outline_compare_places(place, earliest) < 0))
                earliest = place;
        }
    }
    return earliest;
}

void draft_span_routine(const Draft *draft, OutlineRoutine *routine)
{
    for (guint i = 0; i < draft->places->len; i++) {
        const OutlinePlace *place = PLACE(draft->places, i);
        if (place->file != routine->file)
            continue;
        routine->first_line = MIN(routine->first_line, place->line);
        routine->last_line = MAX(routine->last_line, place->line);
    }
}

/* The block in which each iteration begins, or -1 if the test can lead to several. */
static gint find_leading_block(const Draft *draft, guint loop, const GArray *own)
{
    guint header = draft->loops->loops[loop].header;
    gint leading = -1;

    if (!draft_block(draft, header)->condition)
        return (gint)header;
    for (guint i = 0; i < own->len; i++) {
        guint block = g_array_index(own, guint, i);
        const FlowList *successors = &draft->graph->successors[block];
        for (guint j = 0; draft_block(draft, block)->condition && j < successors->count; j++) {
            guint next = successors->nodes[j];
            if (!loops_contain(draft->loops, loop, next) || draft_block(draft, next)->condition)
                continue;
            if (leading >= 0 && leading != (gint)next)
                return -1;
            leading = (gint)next;
        }
    }
    return leading;
}

/* Clean-up code can carry the position of a declaration or a brace outside the loop. */
static gboolean lies_outside(const DraftLoop *loop, const OutlinePlace *place)
{
    return place->file == loop->name.file &&
           (place->line < loop->first_line || (loop->last_line && place->line > loop->last_line));
}

/* Sorts the places and makes one of those that are equal. */
static void fold_places(GArray *places)
{
    guint kept = 0;

    g_array_sort(places, outline_compare_places);
    for (guint i = 0; i < places->len; i++) {
        const OutlinePlace *place = PLACE(places, i);
        if (kept == 0 || outline_compare_places(PLACE(places, kept - 1), place) != 0) {
            *PLACE(places, kept++) = *place;
            continue;
        }
        OutlinePlace *last = PLACE(places, kept - 1);
        if (place->in_body)
            last->leading = place->leading && (last->leading || !last->in_body);
        last->condition |= place->condition;
        last->in_body |= place->in_body;
        last->loads += place->loads;
        last->stores += place->stores;
    }
    g_array_set_size(places, kept);
}

static GArray *gather_places(const Draft *draft, guint loop, const DraftLoop *described)
{
    g_autoptr(GArray) own = draft_own_blocks(draft, loop);
    GArray *places = g_array_new(FALSE, FALSE, sizeof(OutlinePlace));
    gint leading = find_leading_block(draft, loop, own);

    for (guint i = 0; i < own->len; i++) {
        guint index = g_array_index(own, guint, i);
        const DraftBlock *block = draft_block(draft, index);
        for (guint j = block->first; j < block->first + block->count; j++) {
            OutlinePlace place = *PLACE(draft->places, j);
            place.condition = block->condition;
            place.in_body = !block->condition;
            place.leading = (gint)index == leading;
            if (!lies_outside(described, &place))
                g_array_append_val(places, place);
        }
    }
    if (described->control.file) {
        g_array_append_val(places, described->control);
        PLACE(places, places->len - 1)->in_body = TRUE;
    }
    fold_places(places);
    return places;
}

/* Where test and body have one position, as in a macro, no instruction can be told to be the test's. */
static void drop_blind_condition(GArray *places)
{
    gboolean has_body = FALSE;

    for (guint i = 0; i < places->len; i++) {
        if (!PLACE(places, i)->condition)
            return;
        has_body |= PLACE(places, i)->in_body;
    }
    for (guint i = 0; has_body && i < places->len; i++)
        PLACE(places, i)->condition = FALSE;
}

/* Takes from `outer` the positions that `inner` has, such as that of a Fortran `do`, and covers its lines. */
static void nest_loop(OutlineLoop *outer, const OutlineLoop *inner)
{
    for (guint i = 0; i < inner->places->len; i++) {
        guint at = 0;
        if (g_array_binary_search(outer->places, PLACE(inner->places, i), outline_compare_places, &at))
            PLACE(outer->places, at)->loads = TAKEN;
    }
    if (inner->file == outer->file) {
        outer->first_line = MIN(outer->first_line, inner->first_line);
        outer->last_line = MAX(outer->last_line, inner->last_line);
    }
}

static void drop_taken_places(GArray *places)
{
    guint kept = 0;
    for (guint i = 0; i < places->len; i++)
        if (PLACE(places, i)->loads != TAKEN)
            *PLACE(places, kept++) = *PLACE(places, i);
    g_array_set_size(places, kept);
}

static OutlineLoop make_loop(const Draft *draft, guint index, const DraftLoop *described)
{
    const OutlinePlace *name = &described->name;
    OutlineLoop loop = {
        .file = name->file,
        .line = name->line,
        .column = name->column,
        .first_line = described->first_line ? described->first_line : name->line,
        .last_line =
            MAX(MAX(described->last_line, described->reaches), MAX(name->line, described->first_line)),
        .tests_first = draft_block(draft, draft->loops->loops[index].header)->condition,
        .count = described->count,
        .places = gather_places(draft, index, described),
    };

    for (guint i = 0; i < loop.places->len; i++) {
        const OutlinePlace *place = PLACE(loop.places, i);
        if (place->file == loop.file && !described->first_line)
            loop.first_line = MIN(loop.first_line, place->line);
        if (place->file == loop.file)
            loop.last_line = MAX(loop.last_line, place->line);
    }
    return loop;
}

void draft_add_to_outline(const Draft *draft, const DraftLoop *described, gint routine, Outline *outline)
{
    guint count = draft->loops->count;
    g_autofree OutlineLoop *loops = g_new0(OutlineLoop, count);
    g_autofree gint *added = g_new0(gint, count);
    g_autoptr(FlowDominators) dominators = NULL;
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < count; i++) {
        gint parent = draft->loops->loops[i].parent;
        if (described[i].name.file)
            loops[i] = make_loop(draft, i, &described[i]);
        if (loops[i].count && parent >= 0 && loops[parent].tests_first) {
            dominators = dominators ? dominators : dominators_new(draft->graph);
            loops[i].always = counts_always_entered(draft, dominators, i);
        }
        loops[i].parent = parent >= 0 && !loops[parent].file ? loops[parent].parent : parent;
        loops[i].routine = routine;
    }
    for (guint i = count; i-- > 0;) {
        if (loops[i].file && loops[i].parent >= 0)
            nest_loop(&loops[loops[i].parent], &loops[i]);
    }
    for (guint i = 0; i < count; i++) {
        if (!loops[i].file)
            continue;
        if (draft->loops->loops[i].end == i + 1)
            drop_blind_condition(loops[i].places);
        drop_taken_places(loops[i].places);
        loops[i].parent = loops[i].parent < 0 ? -1 : added[loops[i].parent];
        added[i] = outline_add_loop(outline, &loops[i]);
        g_array_unref(loops[i].places);
        /* The loops of a macro or an array statement are one source loop, which has no one count. */
        if (!g_hash_table_add(named, GINT_TO_POINTER(added[i])))
            g_array_index(outline->loops, OutlineLoop, added[i]).count = 0;
    }
}
