/* Runs one trip symbolically, twice. The first run gives each register as its value at the header plus a
 * constant, and so finds the steps. The second carries those steps through address arithmetic. */
#include "code/induction.h"

#include "code/layout.h"

#include <stdlib.h>

/* Bounds the work for a deep nest. A loop this large loses nothing by counting in memory. */
enum { MOST_BLOCKS = 2048, MOST_INNER_LOOPS = 128 };
#define NO_RATE G_MININT64
#define LARGEST ((gint64)1 << 40)

typedef struct {
    InductionValue values[X86_REGISTERS];
    gint64 rates[X86_REGISTERS]; /* the change from one trip to the next; or NO_RATE */
} State;

struct Induction {
    const CodeFunction *function;
    guint loop;
    guint count;
    guint *ranks; /* of the loop's blocks, ascending */
    State *ends;  /* in the same order */
    State next;
    GHashTable *strides; /* instruction -> bytes */
};

static const InductionValue unknown = {X86_NONE, 0, 0};

static int compare_ranks(const void *one, const void *other)
{
    guint a = *(const guint *)one, b = *(const guint *)other;
    return (a > b) - (a < b);
}

static const State *end_of(const Induction *induction, guint block)
{
    guint rank = (guint)induction->function->graph->rank[block];
    const guint *found = induction->count
                             ? bsearch(&rank, induction->ranks, induction->count, sizeof rank, compare_ranks)
                             : NULL;
    return found ? &induction->ends[found - induction->ranks] : NULL;
}

static void forget(State *state, X86Set registers)
{
    for (gint reg = 0; reg < X86_REGISTERS; reg++) {
        if (registers & X86_BIT(reg)) {
            state->values[reg] = unknown;
            state->rates[reg] = NO_RATE;
        }
    }
}

static void meet(State *state, const State *other)
{
    for (gint reg = 0; reg < X86_REGISTERS; reg++) {
        InductionValue *value = &state->values[reg];
        if (value->base != other->values[reg].base || value->offset != other->values[reg].offset)
            *value = unknown;
        value->bits = MIN(value->bits, other->values[reg].bits);
        state->rates[reg] = state->rates[reg] == other->rates[reg] ? state->rates[reg] : NO_RATE;
    }
}

static gint64 rate_of(const State *state, gint base, gint index, gint scale)
{
    gint64 first = base == X86_NONE || base == X86_RIP ? 0 : state->rates[base];
    gint64 second = index == X86_NONE ? 0 : index == X86_VECTOR ? NO_RATE : state->rates[index];
    if (first == NO_RATE || second == NO_RATE || ABS(first + second * scale) > LARGEST)
        return NO_RATE;
    return first + second * scale;
}

static void run(State *state, const CodeInsn *insn)
{
    const X86Sum *sum = &insn->is.sum;
    if (sum->target == X86_NONE) {
        forget(state, insn->is.writes | (insn->is.flow == X86_CALLS ? X86_CALLER_SAVED : 0));
        return;
    }
    InductionValue value =
        sum->source != X86_NONE && sum->other == X86_NONE ? state->values[sum->source] : unknown;
    if (value.base != X86_NONE) {
        value.bits = MIN(value.bits, sum->bits);
        value.offset += sum->constant;
        value.offset = value.bits == 32 ? (gint32)(guint32)value.offset : value.offset;
    }
    state->rates[sum->target] = rate_of(state, sum->source, sum->other, sum->scale);
    state->values[sum->target] = value;
}

/* The loop directly inside this one that holds a block; or -1. */
static gint child_around(const Induction *induction, guint block)
{
    const FlowLoops *loops = induction->function->loops;
    gint child = -1;
    for (gint loop = loops->innermost[block]; loop != (gint)induction->loop; loop = loops->loops[loop].parent)
        child = loop;
    return child;
}

/* The state that the blocks before it leave. A way back from a later one can only come from an inner loop. */
static State state_before(const Induction *induction, guint position, gboolean inner)
{
    const FlowGraph *graph = induction->function->graph;
    FlowList earlier = graph->predecessors[graph->order.nodes[induction->ranks[position]]];
    State state;
    gboolean any = FALSE, sound = TRUE;
    for (guint i = 0; i < earlier.count; i++) {
        const State *end = end_of(induction, earlier.nodes[i]);
        if (end && end >= &induction->ends[position])
            sound = sound && inner;
        else if (end && any)
            meet(&state, end);
        else if (end)
            state = *end;
        any = any || (end && end < &induction->ends[position]);
    }
    if (!any || !sound)
        forget(&state, X86_GENERAL);
    return state;
}

static void run_block(Induction *induction, guint block, State *state)
{
    const CodeBlock *found = CODE_BLOCK(induction->function, block);
    for (guint i = found->first; i < found->first + found->count; i++) {
        const CodeInsn *insn = CODE_INSN(induction->function, i);
        const X86Address *address = &insn->is.address;
        gint64 stride = address->size && induction->strides
                            ? rate_of(state, address->base, address->index, address->scale)
                            : NO_RATE;
        if (stride != NO_RATE)
            g_hash_table_insert(induction->strides, GUINT_TO_POINTER(i), GSIZE_TO_POINTER(stride));
        run(state, insn);
    }
}

static void run_trip(Induction *induction, const State *start)
{
    const CodeFunction *function = induction->function;
    guint header = function->loops->loops[induction->loop].header;
    for (guint i = 0; i < induction->count; i++) {
        guint block = function->graph->order.nodes[induction->ranks[i]];
        gint child = child_around(induction, block);
        State state = block == header ? *start : state_before(induction, i, child >= 0);
        if (child < 0)
            run_block(induction, block, &state);
        else
            forget(&state, function->loops->loops[child].irreducible ? X86_GENERAL
                                                                     : function->layout->written[child]);
        induction->ends[i] = state;
    }
}

static void find_steps(Induction *induction)
{
    const CodeFunction *function = induction->function;
    State start;
    for (gint reg = 0; reg < X86_REGISTERS; reg++) {
        start.values[reg] = (InductionValue){(gint8)reg, 64, 0};
        start.rates[reg] = NO_RATE;
    }
    run_trip(induction, &start);
    FlowList latches = function->graph->predecessors[function->loops->loops[induction->loop].header];
    gboolean any = FALSE;
    for (guint i = 0; i < latches.count; i++) {
        const State *end = end_of(induction, latches.nodes[i]);
        if (end && any)
            meet(&induction->next, end);
        else if (end)
            induction->next = *end;
        any = any || end;
    }
    for (gint reg = 0; reg < X86_REGISTERS; reg++)
        induction_step(induction, reg, &start.rates[reg]);
    induction->strides = g_hash_table_new(NULL, NULL);
    run_trip(induction, &start);
}

Induction *induction_new(const CodeFunction *function, guint loop)
{
    Induction *induction = g_new0(Induction, 1);
    FlowList nodes = function->loops->loops[loop].nodes;
    induction->function = function;
    induction->loop = loop;
    if (nodes.count <= MOST_BLOCKS && function->loops->loops[loop].end - loop <= MOST_INNER_LOOPS)
        induction->count = nodes.count;
    induction->ranks = g_new(guint, induction->count + 1);
    induction->ends = g_new(State, induction->count + 1);
    for (guint i = 0; i < induction->count; i++)
        induction->ranks[i] = (guint)function->graph->rank[nodes.nodes[i]];
    qsort(induction->ranks, induction->count, sizeof *induction->ranks, compare_ranks);
    forget(&induction->next, X86_GENERAL);
    find_steps(induction);
    return induction;
}

void induction_free(Induction *induction)
{
    g_hash_table_unref(induction->strides);
    g_free(induction->ranks);
    g_free(induction->ends);
    g_free(induction);
}

gboolean induction_step(const Induction *induction, gint reg, gint64 *step)
{
    if (reg < 0 || reg >= X86_REGISTERS || induction->next.values[reg].base != reg)
        return FALSE;
    *step = induction->next.values[reg].offset;
    return TRUE;
}

InductionValue induction_value(const Induction *induction, guint block, gint reg)
{
    const State *end = end_of(induction, block);
    return end ? end->values[reg] : unknown;
}

InductionValue induction_next(const Induction *induction, gint reg)
{
    return induction->next.values[reg];
}

gboolean induction_stride(const Induction *induction, guint insn, gint64 *stride)
{
    gpointer value;
    if (!g_hash_table_lookup_extended(induction->strides, GUINT_TO_POINTER(insn), NULL, &value))
        return FALSE;
    *stride = (gint64)GPOINTER_TO_SIZE(value);
    return TRUE;
}

const CodeInsn *induction_test(const CodeFunction *function, guint block)
{
    const CodeInsn *branch = layout_last_insn(function, block);
    if (!branch || branch->is.flow != X86_BRANCHES)
        return NULL;
    for (guint back = 1; back < CODE_BLOCK(function, block)->count; back++)
        if ((branch - back)->is.writes & X86_FLAGS)
            return branch - back;
    return NULL;
}

static gboolean ends_trip(const Induction *induction, guint block)
{
    const CodeFunction *function = induction->function;
    FlowList next = function->graph->successors[block];
    for (guint i = 0; i < next.count; i++)
        if (next.nodes[i] == function->loops->loops[induction->loop].header ||
            !loops_contain(function->loops, induction->loop, next.nodes[i]))
            return TRUE;
    return FALSE;
}

gboolean induction_steers(const Induction *induction, guint insn)
{
    const CodeFunction *function = induction->function;
    const CodeInsn *found = CODE_INSN(function, insn);
    const X86Sum *sum = &found->is.sum;
    gint64 step;
    if (found->is.flags & PA_INSN_BRANCH ||
        (found->is.compares && induction_test(function, found->block) == found))
        return ends_trip(induction, found->block);
    if (sum->target == X86_NONE || sum->source == X86_NONE)
        return FALSE;
    /* A step need not be a constant: it can be a register that the loop leaves alone. */
    if (sum->other != X86_NONE)
        return sum->target == sum->source &&
               !(function->layout->written[induction->loop] & X86_BIT(sum->other));
    return induction_step(induction, sum->target, &step) && step;
}
