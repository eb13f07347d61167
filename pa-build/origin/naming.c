/* Names are voted for from the inside out, and settled from the outside in. */
#include "origin/naming.h"

#include "code/induction.h"
#include "origin/guess.h"
#include "origin/votes.h"
#include "origin/work.h"

static void follow_induction(Survey *survey, guint loop)
{
    g_autoptr(Induction) induction = induction_new(survey->function, loop);
    for (guint i = 0; i < survey->own[loop]->len; i++) {
        guint insn = SURVEY_INDEX(survey->own[loop], i);
        Site *site = &survey->sites[insn];
        site->steers = induction_steers(induction, insn);
        site->strided = CODE_INSN(survey->function, insn)->is.address.size &&
                        induction_stride(induction, insn, &site->stride);
    }
}

/* The innermost instance that holds nearly all the located instructions of a loop. */
static Instance *common_instance(const Survey *survey, guint loop, Instance *candidate)
{
    const GArray *own = survey->own[loop];
    for (; candidate; candidate = candidate->parent) {
        guint inside = 0, outside = 0;
        for (guint i = 0; i < own->len; i++) {
            guint insn = SURVEY_INDEX(own, i);
            if (!CODE_INSN(survey->function, insn)->place.line || !work_is_real(survey, insn))
                continue;
            if (survey_within(survey->sites[insn].instance, candidate))
                inside++;
            else if (candidate->parent && survey_within(survey->sites[insn].instance, candidate->parent))
                outside++;
        }
        if (outside <= inside)
            break;
    }
    return candidate;
}

static gboolean has_work(const Survey *survey, guint loop, const Instance *name)
{
    for (guint i = 0; i < survey->own[loop]->len; i++) {
        Anchor anchor = work_anchor(survey, SURVEY_INDEX(survey->own[loop], i), name);
        if (anchor >= ANCHOR_LOAD && anchor != ANCHOR_TEST)
            return TRUE;
    }
    return FALSE;
}

/* Whether an object loop only retries the atomic update that ends an OpenMP reduction. */
static gboolean ends_reduction(const Survey *survey, guint loop, const Instance *name)
{
    enum { MOST_INSTRUCTIONS = 32 };
    return survey->own[loop]->len <= MOST_INSTRUCTIONS &&
           work_exchanges(survey, survey->function->loops->loops[loop].header) &&
           (!name || name->source->directed) && survey->function->loops->loops[loop].end == loop + 1 &&
           (!name || !has_work(survey, loop, name));
}

static gboolean fetches_chunks(const Survey *survey, guint loop)
{
    for (guint i = 0; i < survey->own[loop]->len; i++) {
        const char *callee = CODE_INSN(survey->function, SURVEY_INDEX(survey->own[loop], i))->callee;
        if (callee && ((g_str_has_prefix(callee, "GOMP_") && g_str_has_suffix(callee, "_next")) ||
                       g_str_has_prefix(callee, "__kmpc_dispatch_next")))
            return TRUE;
    }
    return FALSE;
}

static gboolean claimed_around(const Survey *survey, guint loop, const Instance *instance)
{
    const FlowLoop *loops = survey->function->loops->loops;
    for (gint outer = loops[loop].parent; outer >= 0; outer = loops[outer].parent)
        if (survey->names[outer] && survey_within(survey->names[outer], instance))
            return TRUE;
    return FALSE;
}

/* A weak name may be that of a loop that was unrolled inside the true one. */
static Instance *widen(const Survey *survey, guint loop, Instance *name)
{
    Instance *common = common_instance(survey, loop, name);
    while (name->parent && !claimed_around(survey, loop, name->parent)) {
        const Said *said = &name->source->said;
        if (name == common && (said->vectorized || !said->complete))
            break;
        common = name == common ? name->parent : common;
        name = name->parent;
    }
    return name;
}

/* The loops beside `name` that move through memory in an object loop were fused with it. */
static void find_fused(Survey *survey, guint loop)
{
    Instance **name = &survey->names[loop];
    GPtrArray **fused = &survey->fused[loop];
    for (guint i = 0; i < survey->own[loop]->len; i++) {
        guint insn = SURVEY_INDEX(survey->own[loop], i);
        const Site *site = &survey->sites[insn];
        Instance *other = site->instance;
        if (!site->place || site->place->condition || !site->strided || !site->stride)
            continue;
        while (other && other->depth > (*name)->depth)
            other = other->parent;
        if (!other || other == *name || other->parent != (*name)->parent ||
            !(survey->llvm || CODE_INSN(survey->function, insn)->is.flags & PA_INSN_STORE ||
              CODE_INSN(survey->function, insn)->is.computes))
            continue;
        if (!*fused)
            *fused = g_ptr_array_new();
        if (!g_ptr_array_find(*fused, other, NULL))
            g_ptr_array_add(*fused, other);
    }
    for (guint i = 0; *fused && i < (*fused)->len; i++) {
        Instance *other = (*fused)->pdata[i];
        if (other->scope == (*name)->scope && other->source->written.line < (*name)->source->written.line) {
            (*fused)->pdata[i] = *name;
            *name = other;
        }
    }
}

static gint named_parent(const Survey *survey, guint loop)
{
    const FlowLoop *loops = survey->function->loops->loops;
    gint outer = loops[loop].parent;
    while (outer >= 0 && !survey->names[outer])
        outer = loops[outer].parent;
    return outer;
}

/* After interchange the inner object loop does the body, so it takes the inner name. */
static void undo_interchange(Survey *survey, guint loop)
{
    for (gint outer = named_parent(survey, loop); outer >= 0; outer = named_parent(survey, loop)) {
        Instance *name = survey->names[loop], *around = survey->names[outer];
        if (name == around || !survey_within(around, name) || around->scope != name->scope ||
            !(name->source->said.interchanged || around->source->said.interchanged))
            return;
        name->source->flags |= PA_LOOP_INTERCHANGED;
        around->source->flags |= PA_LOOP_INTERCHANGED;
        survey->names[loop] = around;
        survey->names[outer] = name;
        loop = outer;
    }
}

static gboolean has_vectors(const Survey *survey, guint loop)
{
    for (guint i = 0; i < survey->own[loop]->len; i++)
        if (work_vector_bits(survey, SURVEY_INDEX(survey->own[loop], i)))
            return TRUE;
    return FALSE;
}

/* Whether the located code of an object loop all stands at one position of `name`. */
static gboolean has_one_position(const Survey *survey, guint loop, const Instance *name)
{
    const ObjectPlace *first = NULL;
    for (guint i = 0; i < survey->own[loop]->len; i++) {
        const ObjectPlace *place = survey_place_in(survey, SURVEY_INDEX(survey->own[loop], i), name->scope);
        if (place && first && (place->line != first->line || place->column != first->column))
            return FALSE;
        first = first ? first : place;
    }
    return TRUE;
}

static void entangle(Survey *survey, guint loop, guint outer)
{
    survey->frames[loop] = (gint)outer;
    g_array_append_vals(survey->own[outer], survey->own[loop]->data, survey->own[loop]->len);
}

/* An object loop inside one of the same name is a dimension of an array statement or a macro, a chunk, a copy
 * of a struct, or comes of threaded jumps. */
static void settle_repeated(Survey *survey, guint loop, guint outer, gboolean strong)
{
    Instance *name = survey->names[loop];
    const GArray *places = name->source->written.places;
    if (name == survey->names[outer] &&
        ((name->source->said.vectorized && has_vectors(survey, loop)) ||
         (strong && places && places->len <= 2 && !name->source->directed && !name->source->nests)))
        return;
    survey->names[loop] = NULL;
    if (!name->source->directed && has_one_position(survey, loop, name) &&
        survey->function->loops->loops[loop].end == loop + 1)
        return;
    entangle(survey, loop, outer);
}

/* GCC gives an OpenMP loop no position, so it looks like the loop inside if it holds only the guard of that,
 * or all its copies. */
static gboolean is_directed_parent(const Survey *survey, guint loop, const Instance *name)
{
    enum { MOST_VECTOR_BLOCKS = 8 };
    const Said *said = &name->source->said;
    if (survey->llvm || !name->parent || !name->parent->source->directed ||
        claimed_around(survey, loop, name->parent))
        return FALSE;
    return !has_work(survey, loop, name) || said->complete ||
           (said->vectorized && survey->function->loops->loops[loop].nodes.count > MOST_VECTOR_BLOCKS);
}

/* An outer loop with no statement of its own can lose every position to the guard of its inner loop. */
static gboolean is_missing_parent(const Survey *survey, guint loop, const Instance *name)
{
    const Instance *parent = name->parent;
    return parent && parent->scope == name->scope && (!name->source->blind || name->source->written.count) &&
           !name->source->directed && !parent->source->said.complete &&
           !claimed_around(survey, loop, parent) && !votes_claim_inside(survey, loop, parent);
}

/* A loop of few iterations can be unrolled so that its parent shows none of its own positions. */
static gboolean fills_parent(const Survey *survey, guint loop, const Instance *name)
{
    if (!name->source->written.count || !is_missing_parent(survey, loop, name))
        return FALSE;
    for (guint other = 0; other < survey->function->loops->count; other++)
        if (survey->names[other] == name->parent)
            return FALSE;
    return !survey->llvm;
}

/* Whether an object loop around another of its name only hands that chunks or tiles. */
static gboolean only_divides(const Survey *survey, guint loop, gboolean strong)
{
    const Instance *name = survey->names[loop];
    const Source *source = name->source;
    if (strong && !source->directed)
        return FALSE;
    gboolean one_level = survey->function->loops->loops[loop].end == loop + 2;
    return source->said.vectorized || (!has_work(survey, loop, name) &&
                                       (source->directed || survey->llvm || one_level || source->said.tiled));
}

/* The outer dimension of an array statement can become a nest with several entries. */
static gboolean is_threaded_dimension(const Survey *survey, guint loop)
{
    return survey->names[loop]->source->blind && survey->function->loops->loops[loop].irreducible;
}

/* Clang keeps positions, and moves no work into a loop. So an object loop that begins the body of a loop
 * around in each trip, or can leave by its test, is that one. The votes were those of a loop unrolled in it.
 */
static Instance *outermost_worker(const Survey *survey, guint loop, Instance *name)
{
    for (guint i = 0; survey->llvm && i < survey->own[loop]->len; i++) {
        guint insn = SURVEY_INDEX(survey->own[loop], i);
        const CodeInsn *code = CODE_INSN(survey->function, insn);
        const Site *site = &survey->sites[insn];
        if (!site->place || site->instance == name || !survey->always[code->block] ||
            !survey_within(name, site->instance))
            continue;
        gboolean tests = code->is.flow == X86_BRANCHES && survey_leaves(survey, loop, code->block);
        gboolean begins = site->place->leading && !name->source->said.vectorized &&
                          work_anchor(survey, insn, site->instance);
        if ((tests || begins) && !claimed_around(survey, loop, site->instance))
            name = site->instance;
    }
    return name;
}

/* Settles a name, once those around it are settled. */
static void settle(Survey *survey, guint loop, const Vote *votes)
{
    Instance **name = &survey->names[loop];
    if (ends_reduction(survey, loop, *name)) {
        *name = NULL;
        return;
    }
    if (!*name) {
        if (named_parent(survey, loop) < 0 ||
            survey->names[named_parent(survey, loop)]->source->routine == NULL)
            *name = guess_name(survey, loop);
        return;
    }
    undo_interchange(survey, loop);
    *name = outermost_worker(survey, loop, *name);
    gint outer = named_parent(survey, loop);
    gboolean wraps = votes_claim_inside(survey, loop, votes[loop].instance);
    if (is_directed_parent(survey, loop, *name) ||
        (wraps ? is_missing_parent(survey, loop, *name) : fills_parent(survey, loop, *name))) {
        *name = (*name)->parent;
        return;
    }
    if (wraps && is_threaded_dimension(survey, loop)) {
        if (outer >= 0 && survey->names[outer] == *name &&
            survey->function->loops->loops[outer].irreducible) {
            entangle(survey, loop, outer);
            *name = NULL;
        }
        return;
    }
    if (fetches_chunks(survey, loop) || (wraps && only_divides(survey, loop, votes[loop].strong))) {
        /* With no chunks or tiles to step through, it comes of threading the jumps of the loop around. */
        if (outer >= 0 && survey->names[outer] == (*name)->parent && !survey->llvm &&
            !(*name)->source->directed && !(*name)->source->said.tiled && !(*name)->source->blind)
            entangle(survey, loop, outer);
        *name = NULL;
        return;
    }
    if (outer >= 0 && survey_within(survey->names[outer], *name)) {
        settle_repeated(survey, loop, outer, votes[loop].strong);
        return;
    }
    if (!votes[loop].strong ||
        ((*name)->source->said.complete && (*name)->parent && votes_find_code(survey, loop, (*name)->parent)))
        *name = widen(survey, loop, *name);
    find_fused(survey, loop);
}

void naming_name_loops(Survey *survey)
{
    const FlowLoops *loops = survey->function->loops;
    g_autofree Vote *votes = g_new0(Vote, loops->count);
    /* Inner loops first. Until the names are settled, a group only says that a loop holds one of that name.
     */
    for (guint loop = loops->count; loop-- > 0;) {
        follow_induction(survey, loop);
        votes[loop] = votes_count(survey, loop, votes);
        Instance *name = survey->names[loop] = votes[loop].instance;
        for (gint outer = loops->loops[loop].parent; name && outer >= 0; outer = loops->loops[outer].parent)
            survey_group(survey, name, outer);
    }
    for (guint loop = 0; loop < loops->count; loop++)
        settle(survey, loop, votes);
    g_hash_table_remove_all(survey->group_index);
    g_ptr_array_set_size(survey->groups, 0);
}
