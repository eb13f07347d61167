#include "patch/counting.h"

#include "x86/distance.h"

#include <string.h>

/* With this step, a sum overflows after 2^43 trips in one thread. */
enum { LARGEST_STEP = 1 << 20, LARGEST_CONSTANT = 1 << 29, BLOCKS_TO_LOOK_BACK = 4 };

/* The border of one loop. */
typedef struct {
    GArray *exits;    /* guint: the blocks that it is left from */
    GArray *entries;  /* guint: the blocks that it is entered from */
    gboolean unsplit; /* some exit cannot have code of its own */
    gboolean blurred; /* one that is no exception */
} Border;

static Border *find_borders(const Scheme *scheme)
{
    const CodeFunction *function = scheme->function;
    const FlowLoops *loops = function->loops;
    Border *borders = g_new0(Border, loops->count + 1);
    for (guint loop = 0; loop < loops->count; loop++)
        borders[loop] = (Border){g_array_new(FALSE, FALSE, sizeof(guint)),
                                 g_array_new(FALSE, FALSE, sizeof(guint)), FALSE, FALSE};
    for (guint i = 0; i < function->layout->edges->len; i++) {
        const CodeEdge *edge = CODE_EDGE(function, i);
        gint common = scheme_common_loop(scheme, edge->from, edge->to);
        for (gint loop = loops->innermost[edge->from]; loop != common; loop = loops->loops[loop].parent) {
            g_array_append_val(borders[loop].exits, edge->from);
            borders[loop].unsplit |= !scheme_can_split(scheme, edge);
            borders[loop].blurred |= !scheme_can_split(scheme, edge) && edge->kind != CODE_EDGE_THROWS;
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

/* Whether a branch leaves the loop when the two sides of its test are equal, and only for a reason of order
 * if `ordered`. An addition that gives zero sets the carry flag, and a comparison clears it. */
static gboolean leaves_on_equality(const CodeFunction *function, guint loop, guint block, gboolean ordered)
{
    static const char *const taken[] = {"jz", "jle", "jnl", "jbe", "jnb", NULL};
    static const char *const passed[] = {"jnz", "jnle", "jl", "jnbe", "jb", NULL};
    const CodeInsn *branch = layout_last_insn(function, block);
    gint target = layout_block_at(function, (guint)layout_target(function, branch));
    const char *const *leaving =
        target >= 0 && loops_contain(function->loops, loop, (guint)target) ? passed : taken;
    if (g_str_equal(branch->is.mnemonic, leaving[0]))
        return !ordered;
    return g_str_equal(induction_test(function, block)->is.mnemonic, "cmp") &&
           g_strv_contains(leaving, branch->is.mnemonic);
}

/* Whether the test at the end of a block leaves the loop before a 32-bit register has its first value again.
 * An odd step leads through every value, of which one must end the loop. With another step, a test that is
 * the only way out and whose other side stays the same would go on failing for ever. */
static gboolean bounds_register(const Scheme *scheme, guint loop, const Border *border, guint block,
                                const Induction *induction, gint reg)
{
    const CodeFunction *function = scheme->function;
    const CodeInsn *test = induction_test(function, block);
    if (!test || !is_passed_on_every_trip(function, loop, block))
        return FALSE;
    X86Set copies = 0, address = 0;
    for (gint other = 0; other < X86_REGISTERS; other++)
        copies |= induction_value(induction, block, other).base == reg ? X86_BIT(other) : 0;
    if (test->is.address.size)
        address = X86_BIT(test->is.address.base & 31) | X86_BIT(test->is.address.index & 31);
    X86Set own = test->is.reads & ~address & copies;
    gboolean compares = g_str_equal(test->is.mnemonic, "cmp") || test->is.sum.target != X86_NONE ||
                        g_str_equal(test->is.operands, "r32,r32");
    if (!compares || !own || own & (own - 1))
        return FALSE;
    for (const CodeInsn *later = test + 1; later < layout_last_insn(function, block); later++)
        if (later->is.writes & own &&
            (later->is.sum.target == X86_NONE || later->is.sum.source != later->is.sum.target))
            return FALSE;
    gboolean alone = !address && !(test->is.reads & ~copies);
    gboolean steady = !address && !(test->is.reads & ~copies & function->layout->written[loop]);
    if (steady && border->exits->len == 1)
        return TRUE;
    return induction_next(induction, reg).offset % 2 && !strstr(test->is.operands, "64") &&
           (alone || leaves_on_equality(function, loop, block, !steady));
}

static gboolean ends_loop(const Scheme *scheme, guint loop, const Border *border, const Induction *induction,
                          gint reg)
{
    for (guint i = 0; i < border->exits->len; i++)
        if (bounds_register(scheme, loop, border, g_array_index(border->exits, guint, i), induction, reg))
            return TRUE;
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
    part->start_value = part->knows_start ? part->start_value : 0;
    return 1 + (part->bits == 64) + (part->knows_start ? 2 : 0);
}

/* An entry's last trip need not be added if every exit ends one: the entries count it. In 64 bits that pays
 * only where the register has yet to take its step. */
static void note_exits(Scheme *scheme, guint loop, const Border *border, const X86Part *part)
{
    SchemeLoop *own = &scheme->loops[loop];
    PaPart *stored = &SCHEME_REGION(scheme, part->record)->part;
    stored->step = (guint)distance_step(part);
    stored->bias = TRUE;
    for (guint i = 0; i < border->exits->len; i++) {
        guint block = g_array_index(border->exits, guint, i);
        gint copy = copy_of(own->induction, block, part->reg);
        gint64 moved = induction_value(own->induction, block, copy).offset;
        own->telling |= X86_BIT(copy);
        if (scheme->tests[block] == loop + 1 || (part->bits == 64 && moved + part->start_value))
            stored->bias = FALSE;
    }
}

static void choose_induction(Scheme *scheme, guint loop, const Border *border, X86Part *part)
{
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
    note_exits(scheme, loop, border, part);
}

/* The one block of which each pass is a trip; NULL if there is none. */
static const CodeBlock *trip_block(const Scheme *scheme, guint loop)
{
    const Region *region = SCHEME_REGION(scheme, scheme->loops[loop].region);
    if (scheme->loops[loop].ticked)
        return region->ticks && region->ticks->len == 1
                   ? CODE_BLOCK(scheme->function, g_array_index(region->ticks, guint, 0))
                   : NULL;
    return region->marks ? NULL : CODE_BLOCK(scheme->function, scheme->function->loops->loops[loop].header);
}

/* The registers that more than one instruction of a loop changes. */
static X86Set written_twice(const CodeFunction *function, guint loop)
{
    FlowList nodes = function->loops->loops[loop].nodes;
    X86Set once = 0, twice = 0;
    for (guint n = 0; n < nodes.count; n++) {
        const CodeBlock *block = CODE_BLOCK(function, nodes.nodes[n]);
        for (guint i = block->first; i < block->first + block->count; i++) {
            twice |= once & CODE_INSN(function, i)->is.writes;
            once |= CODE_INSN(function, i)->is.writes;
        }
    }
    return twice;
}

/* Jump threading leaves many outer loops with several entries. There a register still counts the trips if its
 * only change is a step in the block that each trip passes. */
static void choose_stepper(Scheme *scheme, guint loop, X86Part *part)
{
    const CodeBlock *block = trip_block(scheme, loop);
    if (!block)
        return;
    X86Set unfit = written_twice(scheme->function, loop) | X86_BIT(X86_RSP);
    for (guint i = block->first; i < block->first + block->count; i++) {
        const X86Sum *sum = &CODE_INSN(scheme->function, i)->is.sum;
        if (sum->target == X86_NONE || sum->source != sum->target || sum->other != X86_NONE ||
            sum->bits != 64 || !sum->constant || ABS(sum->constant) > LARGEST_STEP ||
            unfit & X86_BIT(sum->target))
            continue;
        part->counting = X86_BY_INDUCTION;
        part->reg = (guint8)sum->target;
        part->bits = 64;
        part->step = sum->constant;
        SCHEME_REGION(scheme, part->record)->part.step = (guint)distance_step(part);
        return;
    }
}

X86Exit counting_exit(const Scheme *scheme, guint loop, guint block)
{
    const Induction *induction = scheme->loops[loop].induction;
    const X86Part *part = &scheme->parts[scheme->loops[loop].region];
    if (!induction)
        return (X86Exit){part->counting == X86_BY_INDUCTION ? part->reg : X86_NONE, 0, 0};
    gint reg = copy_of(induction, block, part->reg);
    X86Exit exit = {reg, -induction_value(induction, block, reg).offset, 0};
    /* So far, that counts the trips before this one. In 32 bits, this one is added apart: there can be 2^32.
     */
    if (scheme->tests[block] == loop + 1 || SCHEME_REGION(scheme, part->record)->part.bias)
        return exit;
    if (part->bits == 64)
        exit.adjust += part->step;
    else
        exit.extra = distance_step(part);
    return exit;
}

static void choose_for_loop(Scheme *scheme, guint loop, const Border *border)
{
    X86Part *part = &scheme->parts[scheme->loops[loop].region];
    if (scheme->function->layout->calls[loop] || border->unsplit) {
        part->counting = X86_BY_TICKS;
        scheme->loops[loop].blurred |= border->blurred;
        return;
    }
    part->exit = PA_EXIT_SUM;
    if (scheme->function->loops->loops[loop].irreducible || scheme->loops[loop].ticked)
        choose_stepper(scheme, loop, part);
    else
        choose_induction(scheme, loop, border, part);
}

void counting_choose(Scheme *scheme)
{
    g_autofree Border *borders = find_borders(scheme);
    for (guint loop = 0; loop < scheme->function->loops->count; loop++) {
        if (scheme->loops[loop].region >= 0)
            choose_for_loop(scheme, loop, &borders[loop]);
        g_array_unref(borders[loop].exits);
        g_array_unref(borders[loop].entries);
    }
}
