#include "patch/counting.h"

#include <string.h>

/* With this step, a sum overflows after 2^43 trips in one thread. */
enum { LARGEST_STEP = 1 << 20, LARGEST_CONSTANT = 1 << 29, BLOCKS_TO_LOOK_BACK = 4 };

/* The border of one loop. */
typedef struct {
    GArray *exits;    /* guint: the blocks that it is left from */
    GArray *entries;  /* guint: the blocks that it is entered from */
    gboolean unsplit; /* some exit cannot have code of its own */
} Border;

static Border *find_borders(const Scheme *scheme)
{
    const CodeFunction *function = scheme->function;
    const FlowLoops *loops = function->loops;
    Border *borders = g_new0(Border, loops->count + 1);
    for (guint loop = 0; loop < loops->count; loop++)
        borders[loop] = (Border){g_array_new(FALSE, FALSE, sizeof(guint)),
                                 g_array_new(FALSE, FALSE, sizeof(guint)), FALSE};
    for (guint i = 0; i < function->layout->edges->len; i++) {
        const CodeEdge *edge = CODE_EDGE(function, i);
        gint common = scheme_common_loop(scheme, edge->from, edge->to);
        for (gint loop = loops->innermost[edge->from]; loop != common; loop = loops->loops[loop].parent) {
            g_array_append_val(borders[loop].exits, edge->from);
            borders[loop].unsplit |= !scheme_can_split(scheme, edge);
        }
        for (gint loop = loops->innermost[edge->to]; loop != common; loop = loops->loops[loop].parent)
            g_array_append_val(borders[loop].entries, edge->from);
    }
    return borders;
}

/* A register that holds the induction register's value, plus a constant, at the end of a block. */
static gint copy_of(const Induction *induction, guint block, gint reg)
{
    if (induction_value(induction, block, reg).base == reg)
        return reg;
    for (gint other = 0; other < X86_REGISTERS; other++)
        if (induction_value(induction, block, other).base == reg)
            return other;
    return X86_NONE;
}

static gboolean is_passed_on_every_trip(const CodeFunction *function, guint loop, guint block)
{
    FlowList earlier = function->graph->predecessors[function->loops->loops[loop].header];
    for (guint i = 0; i < earlier.count; i++)
        if (loops_contain(function->loops, loop, earlier.nodes[i]) &&
            !dominators_cover(function->dominators, block, earlier.nodes[i]))
            return FALSE;
    return TRUE;
}

/* A 32-bit register tells the trips only if it cannot go round more than once. It cannot if it is what ends
 * the loop, unless it can step over the values that it is tested for. A signed one may not overflow. */
static gboolean ends_loop(const Scheme *scheme, guint loop, const Border *border, const Induction *induction,
                          gint reg)
{
    const CodeFunction *function = scheme->function;
    guint64 step = (guint64)ABS(induction_next(induction, reg).offset);
    for (guint i = 0; i < border->exits->len; i++) {
        guint block = g_array_index(border->exits, guint, i);
        const CodeInsn *test = induction_test(function, block);
        if (!test || !is_passed_on_every_trip(function, loop, block))
            continue;
        X86Set copies = 0;
        for (gint other = 0; other < X86_REGISTERS; other++)
            copies |= induction_value(induction, block, other).base == reg ? X86_BIT(other) : 0;
        gboolean is_signed = strpbrk(layout_last_insn(function, block)->is.mnemonic, "ls") != NULL;
        gboolean compares = strcmp(test->is.mnemonic, "cmp") == 0 || test->is.sum.target != X86_NONE ||
                            strcmp(test->is.operands, "r32,r32") == 0;
        X86Set address = test->is.address.size
                             ? X86_BIT(test->is.address.base & 31) | X86_BIT(test->is.address.index & 31)
                             : 0;
        if (compares && test->is.reads & ~address & copies &&
            !(test->is.reads & ~copies & function->layout->written[loop]) &&
            (is_signed || (step & (step - 1)) == 0))
            return TRUE;
    }
    return FALSE;
}

/* The constant that a register is given shortly before the end of a block, on the only way there. */
static gboolean constant_at(const Scheme *scheme, guint block, gint reg, guint bits, gint64 *value)
{
    const CodeFunction *function = scheme->function;
    for (guint looked = 0; looked < BLOCKS_TO_LOOK_BACK; looked++) {
        const CodeBlock *found = CODE_BLOCK(function, block);
        for (guint i = found->first + found->count; i-- > found->first;) {
            const X86Insn *is = &CODE_INSN(function, i)->is;
            if (!(is->writes & X86_BIT(reg)) && is->flow != X86_CALLS)
                continue;
            *value = is->sum.constant;
            return is->sum.target == reg && is->sum.source == X86_NONE && is->sum.other == X86_NONE &&
                   *value > -LARGEST_CONSTANT && *value < LARGEST_CONSTANT &&
                   (*value >= 0 || is->sum.bits >= bits);
        }
        if (scheme->arrivals[block] != 1 || !function->graph->predecessors[block].count)
            break;
        block = function->graph->predecessors[block].nodes[0];
    }
    return FALSE;
}

static gboolean find_start(const Scheme *scheme, const Border *border, X86Part *part)
{
    for (guint i = 0; i < border->entries->len; i++) {
        gint64 value;
        if (!constant_at(scheme, g_array_index(border->entries, guint, i), part->reg, part->bits, &value) ||
            (i && value != part->start_value))
            return FALSE;
        part->start_value = value;
    }
    return border->entries->len > 0;
}

/* Tries a register for counting. Returns how good it is; 0 if it will not do. */
static guint try_register(const Scheme *scheme, guint loop, const Border *border, const Induction *induction,
                          X86Part *part)
{
    if (part->reg == X86_RSP || !induction_step(induction, part->reg, &part->step) || !part->step ||
        ABS(part->step) > LARGEST_STEP)
        return 0;
    part->bits = induction_next(induction, part->reg).bits;
    for (guint i = 0; i < border->exits->len; i++) {
        guint block = g_array_index(border->exits, guint, i);
        gint copy = copy_of(induction, block, part->reg);
        if (copy == X86_NONE || ABS(induction_value(induction, block, copy).offset) > LARGEST_CONSTANT)
            return 0;
        part->bits = MIN(part->bits, induction_value(induction, block, copy).bits);
    }
    if (part->bits == 32 && !ends_loop(scheme, loop, border, induction, part->reg))
        return 0;
    part->counting = X86_BY_INDUCTION;
    part->knows_start = find_start(scheme, border, part);
    return 1 + (part->bits == 64) + (part->knows_start ? 2 : 0);
}

static void choose_induction(Scheme *scheme, guint loop, const Border *border, X86Part *part)
{
    if (scheme->function->loops->loops[loop].irreducible || scheme->loops[loop].ticked)
        return;
    g_autoptr(Induction) induction = induction_new(scheme->function, loop);
    X86Part untried = *part;
    guint best = 0;
    for (gint reg = 0; reg < X86_REGISTERS; reg++) {
        X86Part trial = untried;
        trial.reg = reg;
        guint score = try_register(scheme, loop, border, induction, &trial);
        if (score > best) {
            best = score;
            *part = trial;
        }
    }
    if (!best)
        return;
    scheme->loops[loop].induction = g_steal_pointer(&induction);
    PaPart *stored = &SCHEME_REGION(scheme, part->record)->part;
    stored->step = (guint)ABS(part->step);
    stored->bias = part->bits == 32;
    for (guint i = 0; i < border->exits->len; i++)
        stored->bias = stored->bias && scheme->tests[g_array_index(border->exits, guint, i)] != loop + 1;
}

X86Exit counting_exit(const Scheme *scheme, guint loop, guint block)
{
    const Induction *induction = scheme->loops[loop].induction;
    if (!induction)
        return (X86Exit){X86_NONE, 0, 0};
    const X86Part *part = &scheme->parts[scheme->loops[loop].region];
    gint reg = copy_of(induction, block, part->reg);
    X86Exit exit = {reg, -induction_value(induction, block, reg).offset, 0};
    /* So far, that counts the trips before this one. In 32 bits, this one is added apart: there can be 2^32.
     */
    if (scheme->tests[block] != loop + 1 && part->bits == 64)
        exit.adjust += part->step;
    else if (scheme->tests[block] != loop + 1 && !SCHEME_REGION(scheme, part->record)->part.bias)
        exit.extra = ABS(part->step);
    return exit;
}

static X86Hold take_register(const Scheme *scheme, guint loop)
{
    const CodeFunction *function = scheme->function;
    SchemeLoop *own = &scheme->loops[loop];
    X86Set free = X86_GENERAL & ~scheme->liveness->at_block[function->loops->loops[loop].header] &
                  ~function->layout->written[loop] & ~own->held;
    if (!free)
        return X86_NOWHERE;
    gint reg = g_bit_nth_msf(free, -1);
    own->held |= X86_BIT(reg);
    return (X86Hold){reg, 0};
}

static X86Hold take_slot(const Scheme *scheme, guint loop)
{
    const CodeFunction *function = scheme->function;
    const CodeInsn *inside = layout_last_insn(function, function->loops->loops[loop].header);
    if (!inside || function->layout->written[loop] & X86_BIT(X86_RSP))
        return X86_NOWHERE;
    return (X86Hold){X86_NONE, redzone_slot(&scheme->zone, cfi_at(function->layout->cfi, inside->line),
                                            SCRATCH_MOST + scheme->loops[loop].slots++)};
}

/* Registers go first to what each trip needs, then to R. An outer loop leaves the rest to the loops inside.
 */
static void choose_holds(Scheme *scheme, guint loop, X86Part *part)
{
    SchemeLoop *own = &scheme->loops[loop];
    gboolean innermost = scheme->function->loops->loops[loop].end == loop + 1;
    if (part->counting != X86_BY_INDUCTION && innermost) {
        part->reg = take_register(scheme, loop).reg;
        part->counting = part->reg == X86_NONE ? X86_BY_MEMORY : X86_BY_REGISTER;
    }
    part->outer = own->base;
    part->base = part->outer.reg != X86_NONE && !part->twin ? part->outer : take_register(scheme, loop);
    if (part->base.reg == X86_NONE && !innermost && !part->twin && scheme->zone.lendable != X86_NONE) {
        scheme->lent = scheme->zone.lendable;
        part->base = (X86Hold){scheme->lent, 0};
        part->lent = TRUE;
    }
    if (part->base.reg == X86_NONE)
        part->base = part->outer.slot && !part->twin ? part->outer : take_slot(scheme, loop);
    if (!part->twin)
        own->base = part->base;
    if (part->counting != X86_BY_INDUCTION || part->knows_start)
        return;
    part->start = innermost ? take_register(scheme, loop) : X86_NOWHERE;
    if (part->start.reg == X86_NONE)
        part->start = take_slot(scheme, loop);
}

static void choose_for_loop(Scheme *scheme, guint loop, const Border *border)
{
    SchemeLoop *own = &scheme->loops[loop];
    gint parent = scheme->function->loops->loops[loop].parent;
    SchemeLoop around = parent < 0 ? (SchemeLoop){.base = X86_NOWHERE} : scheme->loops[parent];
    *own = (SchemeLoop){own->region, own->ticked, around.base, around.held, around.slots, NULL};
    if (own->region < 0)
        return;
    X86Part *part = &scheme->parts[own->region];
    if (scheme->function->layout->calls[loop] || border->unsplit) {
        part->counting = X86_BY_TICKS;
        part->outer = own->base;
        part->base = part->twin ? X86_NOWHERE : own->base;
        return;
    }
    part->exit = PA_EXIT_SUM;
    choose_induction(scheme, loop, border, part);
    choose_holds(scheme, loop, part);
}

void counting_choose(Scheme *scheme)
{
    g_autofree Border *borders = find_borders(scheme);
    for (guint loop = 0; loop < scheme->function->loops->count; loop++) {
        choose_for_loop(scheme, loop, &borders[loop]);
        g_array_unref(borders[loop].exits);
        g_array_unref(borders[loop].entries);
    }
}
