/* A store costs a probe more than anything else that it does, so values go to registers first. Where none is
 * dead, one that a nest does not touch is parked in the red zone for as long as that nest runs. */
#include "patch/holds.h"

/* A bit for each general register, and then one for each word of the red zone. */
typedef guint32 Places;
#define SLOT_BIT(index) ((Places)1 << (X86_REGISTERS + (index)))

typedef struct {
    Places own;
    Places below;  /* its own, and those of the loops inside it */
    X86Set parked; /* by the loop itself */
} Claims;

typedef struct {
    Scheme *scheme;
    const FlowLoop *loops;
    Claims *claims; /* by object loop */
} Chooser;

static gboolean is_innermost(const Chooser *chooser, guint loop)
{
    return chooser->loops[loop].end == loop + 1;
}

/* What a loop cannot have, since it or one that runs with it has it. */
static Places busy_in(const Chooser *chooser, guint loop)
{
    Places busy = chooser->claims[loop].below;
    for (gint outer = chooser->loops[loop].parent; outer >= 0; outer = chooser->loops[outer].parent)
        busy |= chooser->claims[outer].own;
    return busy;
}

static void claim(Chooser *chooser, guint loop, Places places)
{
    chooser->claims[loop].own |= places;
    for (gint outer = (gint)loop; outer >= 0; outer = chooser->loops[outer].parent)
        chooser->claims[outer].below |= places;
}

/* The unwinding rules inside a loop; NULL if it moves the stack pointer. */
static const CfiState *frame_of(const Chooser *chooser, guint loop)
{
    const CodeFunction *function = chooser->scheme->function;
    const CodeInsn *inside = layout_last_insn(function, chooser->loops[loop].header);
    return inside && !(function->layout->written[loop] & X86_BIT(X86_RSP))
               ? cfi_at(function->layout->cfi, inside->line)
               : NULL;
}

static Places free_slots(const Chooser *chooser, guint loop)
{
    const CfiState *frame = frame_of(chooser, loop);
    Places usable = 0;
    for (guint index = SCRATCH_MOST; frame && redzone_slot(&chooser->scheme->zone, frame, index); index++)
        usable |= SLOT_BIT(index);
    return usable & ~busy_in(chooser, loop);
}

static X86Hold take_slot(Chooser *chooser, guint loop)
{
    gint index = g_bit_nth_lsf(free_slots(chooser, loop) >> X86_REGISTERS, -1);
    if (index < 0)
        return X86_NOWHERE;
    claim(chooser, loop, SLOT_BIT(index));
    return (X86Hold){X86_NONE, redzone_slot(&chooser->scheme->zone, frame_of(chooser, loop), (guint)index)};
}

/* Such a loop can be entered by a computed goto. Its probe stands before that jump, and so must not overwrite
 * the register that holds the target. */
static gboolean has_hub(const Chooser *chooser, guint loop)
{
    const CodeFunction *function = chooser->scheme->function;
    return loops_contain(function->loops, loop, (guint)function->layout->hub);
}

/* An unwinder can start at any instruction, so it must not need a parked register. */
static X86Set parkable_in(const Chooser *chooser, guint loop)
{
    const Scheme *scheme = chooser->scheme;
    const CodeLayout *layout = scheme->function->layout;
    const CfiState *frame = frame_of(chooser, loop);
    if (!scheme_closed_part(chooser->scheme, loop) || !frame || has_hub(chooser, loop))
        return 0;
    X86Set parkable = free_slots(chooser, loop) ? X86_CALLER_SAVED | cfi_saved_in(frame) : 0;
    parkable &= ~scheme->liveness->always;
    parkable |= scheme->zone.lendable;
    return parkable & ~layout->named[loop];
}

static void park(Chooser *chooser, guint loop, gint reg)
{
    Scheme *scheme = chooser->scheme;
    X86Part *part = scheme_closed_part(chooser->scheme, loop);
    chooser->claims[loop].parked |= X86_BIT(reg);
    if (scheme->zone.lendable & X86_BIT(reg)) {
        scheme->lent |= X86_BIT(reg);
        part->lent |= X86_BIT(reg);
        part->parked[reg] = frame_of(chooser, loop)->offset + redzone_lent_slot(&scheme->zone, reg);
    } else {
        part->parked[reg] = take_slot(chooser, loop).slot;
    }
}

/* Those that are dead in a loop, or parked around it. A dead one may still tell how far an outer loop went.
 */
static X86Set free_in(const Chooser *chooser, guint loop)
{
    const Scheme *scheme = chooser->scheme;
    X86Set dead = X86_GENERAL & ~scheme->liveness->at_block[chooser->loops[loop].header] &
                  ~scheme->function->layout->named[loop];
    X86Set parked = 0;
    for (gint outer = (gint)loop; outer >= 0; outer = chooser->loops[outer].parent) {
        dead &= ~scheme->loops[outer].telling;
        parked |= chooser->claims[outer].parked;
    }
    return (has_hub(chooser, loop) ? 0 : dead) | parked;
}

/* A register for the length of a loop. If none is free, the outermost loop from `parker` outwards that can
 * park one does so. */
static X86Hold take_register(Chooser *chooser, guint loop, gint parker)
{
    X86Set allowed = ~busy_in(chooser, loop), found = free_in(chooser, loop) & allowed;
    gint best = -1;
    for (gint outer = found ? -1 : parker; outer >= 0; outer = chooser->loops[outer].parent) {
        if (chooser->scheme->function->layout->calls[outer])
            break;
        X86Set parkable = parkable_in(chooser, (guint)outer) & allowed;
        found = parkable ? parkable : found;
        best = parkable ? outer : best;
    }
    if (!found)
        return X86_NOWHERE;
    gint reg = g_bit_nth_msf(found, -1);
    if (best >= 0)
        park(chooser, (guint)best, reg);
    claim(chooser, loop, X86_BIT(reg));
    return (X86Hold){reg, 0};
}

static void choose_counter(Chooser *chooser, guint loop, X86Part *part)
{
    if (part->counting != X86_BY_MEMORY)
        return;
    part->reg = take_register(chooser, loop, (gint)loop).reg;
    part->counting = part->reg == X86_NONE ? X86_BY_MEMORY : X86_BY_REGISTER;
}

/* To park a register for R pays only if there are probes inside the loop. */
static void choose_base(Chooser *chooser, guint loop, X86Part *part)
{
    gboolean shares = !part->twin;
    part->base = part->outer.reg != X86_NONE && shares
                     ? part->outer
                     : take_register(chooser, loop, is_innermost(chooser, loop) ? -1 : (gint)loop);
    if (part->base.reg == X86_NONE)
        part->base = part->outer.slot && shares ? part->outer : take_slot(chooser, loop);
    if (shares)
        chooser->scheme->loops[loop].base = part->base;
}

static guint count_calling_blocks(const CodeFunction *function, guint loop)
{
    FlowList nodes = function->loops->loops[loop].nodes;
    guint count = 0;
    for (guint n = 0; n < nodes.count; n++) {
        const CodeBlock *block = CODE_BLOCK(function, nodes.nodes[n]);
        guint i = 0;
        while (i < block->count && CODE_INSN(function, block->first + i)->is.flow != X86_CALLS)
            i++;
        count += i < block->count;
    }
    return count;
}

/* A loop with calls can keep R in a dead register, if it loads it anew after them. That pays unless it has
 * more of them than probes. */
static X86Hold choose_reloaded_base(Chooser *chooser, guint loop)
{
    guint probes = 2 * (chooser->loops[loop].end - loop);
    if (chooser->scheme->loops[loop].blurred || !free_in(chooser, loop) ||
        count_calling_blocks(chooser->scheme->function, loop) > probes)
        return X86_NOWHERE;
    return take_register(chooser, loop, -1);
}

static void choose_start(Chooser *chooser, guint loop, X86Part *part)
{
    if (part->counting != X86_BY_INDUCTION || part->knows_start)
        return;
    part->start = take_register(chooser, loop, chooser->loops[loop].parent);
    if (part->start.reg == X86_NONE)
        part->start = take_slot(chooser, loop);
}

/* Whether a loop can keep the batch of a part inside it. */
static gboolean can_batch(const Chooser *chooser, guint loop, const X86Part *inner)
{
    const X86Part *part = scheme_closed_part(chooser->scheme, loop);
    if (!part || part->base.reg != inner->base.reg || part->batched[X86_MOST_BATCHES - 1])
        return FALSE;
    X86Set allowed = ~busy_in(chooser, loop), free = free_in(chooser, loop) & allowed;
    X86Set parkable = parkable_in(chooser, loop) & allowed & ~free, lendable = chooser->scheme->zone.lendable;
    gint parked =
        MIN(__builtin_popcount(parkable & ~lendable), __builtin_popcount(free_slots(chooser, loop)));
    return __builtin_popcount(free | (parkable & lendable)) + parked >= 2;
}

/* A batch costs its keeper more than it saves in one entry of the inner loop, so the keeper is as far out as
 * can be. A remainder or a fallback may well never run. */
static void choose_batch(Chooser *chooser, guint loop, X86Part *part)
{
    if (part->counting == X86_BY_MEMORY || part->base.reg == X86_NONE || part->twin ||
        SCHEME_REGION(chooser->scheme, part->record)->part.role != PA_ROLE_BODY)
        return;
    gint keeper = -1;
    for (gint outer = chooser->loops[loop].parent; outer >= 0; outer = chooser->loops[outer].parent)
        keeper = can_batch(chooser, (guint)outer, part) ? outer : keeper;
    if (keeper < 0)
        return;
    part->batch.entries = take_register(chooser, (guint)keeper, keeper).reg;
    part->batch.sum = take_register(chooser, (guint)keeper, keeper).reg;
    g_assert(part->batch.entries != X86_NONE && part->batch.sum != X86_NONE);
    const X86Part **free = scheme_closed_part(chooser->scheme, (guint)keeper)->batched;
    while (*free)
        free++;
    *free = part;
}

/* From the outside in: R for the nest, and then all that an innermost loop needs. */
static void choose_first(Chooser *chooser, guint loop)
{
    Scheme *scheme = chooser->scheme;
    gint parent = chooser->loops[loop].parent;
    SchemeLoop *own = &scheme->loops[loop];
    own->base = parent < 0 ? X86_NOWHERE : scheme->loops[parent].base;
    if (own->region < 0)
        return;
    X86Part *part = &scheme->parts[own->region];
    part->outer = own->base;
    if (!scheme_closed_part(chooser->scheme, loop)) {
        if (!part->twin && !part_is_held(own->base))
            own->base = choose_reloaded_base(chooser, loop);
        part->base = part->twin ? X86_NOWHERE : own->base;
    } else if (is_innermost(chooser, loop)) {
        choose_counter(chooser, loop, part);
        choose_base(chooser, loop, part);
        choose_start(chooser, loop, part);
    } else {
        choose_base(chooser, loop, part);
    }
}

void holds_choose(Scheme *scheme)
{
    const FlowLoops *loops = scheme->function->loops;
    g_autofree Claims *claims = g_new0(Claims, loops->count + 1);
    Chooser chooser = {scheme, loops->loops, claims};
    for (guint loop = 0; loop < loops->count; loop++)
        choose_first(&chooser, loop);
    for (guint loop = 0; loop < loops->count; loop++)
        if (scheme_closed_part(scheme, loop) && is_innermost(&chooser, loop))
            choose_batch(&chooser, loop, scheme_closed_part(scheme, loop));
    for (guint loop = loops->count; loop-- > 0;) {
        X86Part *part = scheme_closed_part(scheme, loop);
        if (part && !is_innermost(&chooser, loop)) {
            choose_counter(&chooser, loop, part);
            choose_start(&chooser, loop, part);
        }
    }
    for (guint loop = 0; loop < loops->count; loop++) {
        gint parent = loops->loops[loop].parent;
        scheme->loops[loop].held =
            (claims[loop].own & X86_GENERAL) | (parent < 0 ? 0 : scheme->loops[parent].held);
    }
}
