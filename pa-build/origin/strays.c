#include "origin/strays.h"

#include "origin/work.h"

enum { MOST_BLOCKS = 512 };

/* What the parts of one instance do, and where they count. One that is only a share has an empty ledger. */
typedef struct {
    GArray *work;       /* keys of what its object loops do, where a copy of it must be an iteration's */
    GHashTable *starts; /* block + 1 -> Part: the headers of its object loops, and the blocks with marks */
    gint cleared;       /* the last block that was looked at */
} Ledger;

static void free_ledger(gpointer data)
{
    Ledger *ledger = data;
    g_array_unref(ledger->work);
    g_hash_table_unref(ledger->starts);
    g_free(ledger);
}

static Ledger *ledger_of(GHashTable *ledgers, Instance *instance)
{
    Ledger *ledger = g_hash_table_lookup(ledgers, instance);
    if (!ledger) {
        ledger = g_new(Ledger, 1);
        *ledger = (Ledger){keys_new(), g_hash_table_new(NULL, NULL), -1};
        g_hash_table_insert(ledgers, instance, ledger);
    }
    return ledger;
}

/* A vector store has the key of its scalar form. A call that GCC added shows the position of a neighbour. */
static guint64 key_of(const Survey *survey, guint insn, const Instance *instance)
{
    if (work_anchor(survey, insn, instance) == ANCHOR_STORE)
        return work_key(survey, insn);
    return work_signature(survey, insn) + (guintptr)CODE_INSN(survey->function, insn)->callee;
}

/* What shows the iterations of a loop with no effect in each trip. Loads and sums are also copied to set a
 * loop up, but not where it was unrolled. */
static gboolean is_arithmetic(const Survey *survey, guint insn, const Part *loop)
{
    const X86Insn *is = &CODE_INSN(survey->function, insn)->is;
    if (loop->work.anchor >= ANCHOR_CALL || !work_loop_anchor(survey, insn, loop))
        return FALSE;
    if (loop->instance->source->said.unrolled)
        return work_moves_data(survey, insn) || is->computes;
    return !work_is_copy(is) && is->sum.target == X86_NONE && !is->compares;
}

static void list_work(const Survey *survey, const Part *loop, GArray *work)
{
    for (guint i = 0; i < loop->insns->len; i++) {
        guint insn = SURVEY_INDEX(loop->insns, i);
        gboolean witness = (gint)insn == loop->anchor && (loop->witnessed || loop->region.ticks);
        gboolean first_test = work_anchor(survey, insn, loop->instance) == ANCHOR_TEST &&
                              survey->sites[insn].place->leading && !survey->sites[insn].steers &&
                              !loop->instance->source->said.unswitched;
        if (witness || first_test || work_is_effect(work_anchor(survey, insn, loop->instance)) ||
            is_arithmetic(survey, insn, loop))
            keys_add(work, key_of(survey, insn, loop->instance));
    }
}

static void enter_part(const Survey *survey, GHashTable *ledgers, Part *part)
{
    Ledger *ledger = ledger_of(ledgers, part->instance);
    g_hash_table_insert(ledger->starts, GUINT_TO_POINTER(part->block + 1), part);
    if (survey_is_loop(part))
        list_work(survey, part, ledger->work);
    for (guint i = 0; i < part->unrolled->len; i++)
        ledger_of(ledgers, part->unrolled->pdata[i]);
    for (guint i = 0; part->fused && i < part->fused->len; i++)
        ledger_of(ledgers, part->fused->pdata[i]);
}

/* Whether each path that leads to a block, or on from it, meets a part within one trip of the loop around.
 * Ahead, only a copy will do: the first trip of an object loop is another iteration. */
static gboolean meets_part(const Survey *survey, const Ledger *ledger, guint start, gboolean ahead)
{
    const CodeFunction *function = survey->function;
    gint frame = survey_frame(survey, start);
    const Part *host = survey_host(survey, start);
    guint blocks[MOST_BLOCKS] = {start}, count = 1;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < count; i++) {
        const Part *part = g_hash_table_lookup(ledger->starts, GUINT_TO_POINTER(blocks[i] + 1));
        const FlowList *next =
            &(ahead ? function->graph->successors : function->graph->predecessors)[blocks[i]];
        if (part && (!ahead || !survey_is_loop(part)))
            continue;
        if (part || !next->count || count + next->count > MOST_BLOCKS ||
            (frame >= 0 && !(host && host->tangled) && blocks[i] == function->loops->loops[frame].header &&
             (i || !ahead)))
            return FALSE;
        for (guint k = 0; k < next->count; k++)
            if (g_hash_table_add(seen, GUINT_TO_POINTER(next->nodes[k])))
                blocks[count++] = next->nodes[k];
    }
    return TRUE;
}

/* Whether a part of `instance` holds an instruction, or a part that counts it as a share. */
static gboolean is_held(const Survey *survey, guint insn, Instance *instance)
{
    const Part *part = survey->sites[insn].part;
    if (part && (g_ptr_array_find(part->unrolled, instance, NULL) ||
                 (part->fused && g_ptr_array_find(part->fused, instance, NULL))))
        return TRUE;
    while (part && part->instance != instance)
        part = part->parent;
    return part != NULL;
}

static void check(const Survey *survey, GHashTable *ledgers, guint insn)
{
    Instance *instance = survey->sites[insn].instance;
    guint block = CODE_INSN(survey->function, insn)->block;
    if (!g_hash_table_contains(ledgers, instance) && work_anchor(survey, insn, instance))
        instance->source->uncounted = TRUE;
    /* The work of a loop that was unrolled is also that of the loop around. */
    while (instance->parent && !instance->loops)
        instance = instance->parent;
    Ledger *ledger = g_hash_table_lookup(ledgers, instance);
    if (!ledger || instance->source->uncounted || ledger->cleared == (gint)block ||
        is_held(survey, insn, instance) || !work_anchor(survey, insn, instance) ||
        !keys_count(ledger->work, key_of(survey, insn, instance)))
        return;
    instance->source->uncounted =
        !meets_part(survey, ledger, block, FALSE) && !meets_part(survey, ledger, block, TRUE);
    ledger->cleared = (gint)block;
}

/* The object loop around a part that is made of `instance`, or NULL. */
static const Part *host_of(const Part *part, const Instance *instance)
{
    for (part = part->parent; part; part = part->parent)
        if (part->instance == instance || (part->fused && g_ptr_array_find(part->fused, instance, NULL)))
            break;
    return part;
}

/* Each piece of a distributed nest may run all the iterations of a loop inside, so the pieces must be known.
 */
static gboolean lies_in_unknown_piece(const Part *part)
{
    for (const Instance *outer = part->instance->parent; outer; outer = outer->parent) {
        const Part *host = outer->source->said.distributed ? host_of(part, outer) : NULL;
        if (outer->source->said.distributed && (!host || (!host->region.part.factor && outer->loops > 1)))
            return TRUE;
    }
    return FALSE;
}

/* A loop around that left no cycle and was not unrolled has lost iterations, and with them those of this
 * part. */
static gboolean has_lost_parent(const Part *part)
{
    const Instance *parent = part->instance->parent;
    return parent && parent->scope == part->instance->scope && !parent->source->directed && !parent->loops &&
           !parent->source->said.complete && !host_of(part, parent);
}

void strays_find(const Survey *survey, gboolean ranged)
{
    const CodeFunction *function = survey->function;
    g_autoptr(GHashTable) ledgers = g_hash_table_new_full(NULL, NULL, NULL, free_ledger);
    for (guint i = 0; i < survey->parts->len; i++) {
        Part *part = survey->parts->pdata[i];
        /* A copy that was joined to a chain is dropped, but keeps its factor. */
        if (!part->dropped || part->region.part.factor)
            enter_part(survey, ledgers, part);
        if (!part->dropped && part->region.part.kind != PA_PART_CALL &&
            (!ranged || !part->instance->parent || part->instance->parent->range))
            part->instance->source->uncounted |= has_lost_parent(part) || lies_in_unknown_piece(part);
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, ledgers);
    for (gpointer ledger; g_hash_table_iter_next(&each, NULL, &ledger);)
        keys_sort(((Ledger *)ledger)->work);
    for (guint insn = 0; insn < function->insns->len; insn++) {
        const Instance *instance = survey->sites[insn].instance;
        if (instance && (!ranged || instance->range) &&
            function->graph->rank[CODE_INSN(function, insn)->block] >= 0)
            check(survey, ledgers, insn);
    }
}

/* What the compiler says that it did must show in the parts. It does not say how many copies of a loop it
 * unrolled away, and they can fold to nothing. */
static gboolean belies_remarks(const Source *source, gboolean several_at_once)
{
    const Said *said = &source->said;
    return source->repeats && ((said->complete && !said->vectorized) ||
                               ((said->unrolled || said->step > 1) && !several_at_once));
}

void strays_withdraw(PaMap *map, const Sources *sources)
{
    const GPtrArray *all = sources_all(sources);
    g_autofree gboolean *uncounted = g_new0(gboolean, map->loops->len + 1);
    g_autofree gboolean *several = g_new0(gboolean, map->loops->len + 1);
    for (guint i = 0; i < map->parts->len; i++)
        several[PA_AT(map->parts, PaPart, i)->loop + 1] |= PA_AT(map->parts, PaPart, i)->factor != 1;
    for (guint i = 0; i < all->len; i++) {
        const Source *source = all->pdata[i];
        if (source->index >= 0)
            uncounted[source->index + 1] =
                source->uncounted || belies_remarks(source, several[source->index + 1]);
    }
    for (guint i = 0; i < map->parts->len; i++) {
        PaPart *part = PA_AT(map->parts, PaPart, i);
        if (uncounted[part->loop + 1])
            part->factor = part->fixed = 0;
        for (guint s = 0; s < part->shares->len; s++) {
            PaShare *share = PA_AT(part->shares, PaShare, s);
            share->factor = uncounted[part->loop + 1] || uncounted[share->loop + 1] ? 0 : share->factor;
        }
    }
}
