/* A callee's convention cannot be seen in the text: it may be ms_abi or preserve_most, or GCC may know which
 * registers it spares. So a call may read any register that could be an argument, and kills none. */
#include "code/liveness.h"

#include <string.h>

#define R8_TO_R11 (X86_BIT(X86_R8) | X86_BIT(X86_R9) | X86_BIT(X86_R10) | X86_BIT(X86_R11))
#define RESULTS (X86_BIT(X86_RAX) | X86_BIT(X86_RDX))

typedef struct {
    const CodeFunction *function;
    X86Set always;    /* live everywhere */
    X86Set at_return; /* what the caller may use */
    gboolean passes_r11;
} Rules;

/* Whether a call goes to a function that the compiler knew nothing of but the ABI. Names that start with two
 * underscores include helpers with conventions of their own. */
static gboolean calls_outside(const CodeFunction *function, const CodeInsn *insn)
{
    if (insn->opaque || insn->is.flow != X86_CALLS || !insn->callee)
        return FALSE;
    return layout_target(function, insn) < 0 && !g_str_has_prefix(insn->callee, "__") &&
           !strstr(insn->callee, "mcount");
}

/* The registers that a caller cannot rely on after this function returns. */
static X86Set scratch_registers(const CodeFunction *function, LivenessConvention convention)
{
    const CodeLayout *layout = function->layout;
    X86Set written = 0, saved = cfi_saved(layout->cfi);
    gboolean spares = convention == LIVENESS_GCC && layout->labels->uses[layout->body->first] & LABEL_CALLED;
    for (guint i = 0; i < function->insns->len; i++) {
        const CodeInsn *insn = CODE_INSN(function, i);
        if (strcmp(insn->is.mnemonic, "pop") == 0)
            saved |= insn->is.writes;
        else if (!insn->opaque)
            written |= insn->is.writes;
        spares = spares && !calls_outside(function, insn);
    }
    X86Set scratch = written & ~saved & X86_CALLER_SAVED & ~RESULTS;
    /* A function that must preserve its caller's registers destroys none but r11. One that destroys another
     * follows the System V or the Microsoft convention, and both give up r8 to r11. */
    if (scratch & ~X86_BIT(X86_R11) && !spares)
        scratch |= R8_TO_R11 & ~saved;
    if (convention == LIVENESS_LLVM)
        scratch &= ~(written & (X86_BIT(X86_RCX) | X86_BIT(X86_R8)));
    return strstr(function->symbol, "__regcall") ? 0 : scratch;
}

/* Only LLVM's preserve_none and its like pass an argument in r11, and the caller then names it. r10 takes the
 * static chain of a nested function, which has a dot or flang's mark in its name if it stands in another
 * unit. */
static X86Set arguments(const Rules *rules, const CodeInsn *call)
{
    const CodeFunction *function = rules->function;
    gboolean unnested = call->callee && layout_target(function, call) < 0 && !strchr(call->callee, '.') &&
                        !g_str_has_prefix(call->callee, "_Q") && !g_str_has_prefix(call->callee, "__");
    return X86_GENERAL & ~(rules->passes_r11 ? 0 : X86_BIT(X86_R11)) & ~(unnested ? X86_BIT(X86_R10) : 0);
}

/* A computed goto may be a tail call, which leaves no frame, or a longjmp, which sets the stack pointer. */
static gboolean may_leave(const CodeFunction *function, const CodeInsn *jump)
{
    FlowList next = function->graph->successors[jump->block];
    if (next.count && next.nodes[0] != (guint)function->layout->hub)
        return FALSE;
    X86Set written = 0;
    for (const CodeInsn *insn = CODE_INSN(function, CODE_BLOCK(function, jump->block)->first); insn < jump;
         insn++)
        written |= insn->is.flow == X86_CALLS ? 0 : insn->is.writes;
    return !next.count || written & X86_BIT(X86_RSP) || layout_is_frameless(function, jump->line);
}

static X86Set step_back(const Rules *rules, const CodeInsn *insn, X86Set live)
{
    const CodeFunction *function = rules->function;
    if (insn->is.flow == X86_CALLS && !insn->opaque)
        live = (live & ~X86_FLAGS) | arguments(rules, insn);
    else if (insn->is.flow == X86_RETURNS)
        live = rules->at_return;
    else if (insn->tail_call)
        live |= rules->at_return | arguments(rules, insn);
    else if (insn->is.flow == X86_JUMPS_INDIRECTLY && may_leave(function, insn))
        live |= X86_GENERAL;
    return (live & ~insn->is.kills) | insn->is.reads | rules->always;
}

static X86Set run_back(const Rules *rules, Liveness *liveness, guint block)
{
    const CodeFunction *function = rules->function;
    FlowList next = function->graph->successors[block];
    X86Set live = (gint)block == function->layout->sink ? X86_GENERAL : rules->always;
    for (guint i = 0; i < next.count; i++)
        live |= liveness->at_block[next.nodes[i]];
    const CodeBlock *found = CODE_BLOCK(function, block);
    for (guint i = found->first + found->count; i-- > found->first;) {
        liveness->after[i] = live;
        liveness->before[i] = live = step_back(rules, CODE_INSN(function, i), live);
    }
    return live;
}

/* An unwinder can start at any instruction. It needs the frame, and the caller's registers that were not
 * saved. */
static X86Set always_live(const CodeFunction *function, LivenessConvention convention)
{
    const Cfi *cfi = function->layout->cfi;
    if (convention == LIVENESS_UNKNOWN)
        return X86_GENERAL;
    return (X86_GENERAL & ~X86_CALLER_SAVED & ~cfi_saved(cfi)) | X86_BIT(X86_RSP) |
           (cfi_has_frame_pointer(cfi) ? X86_BIT(X86_RBP) : 0);
}

Liveness *liveness_new(const CodeFunction *function, LivenessConvention convention)
{
    guint count = function->blocks->len;
    Rules rules = {function, always_live(function, convention),
                   X86_GENERAL & ~scratch_registers(function, convention), FALSE};
    for (guint i = 0; convention == LIVENESS_LLVM && i < function->insns->len; i++)
        rules.passes_r11 |= (CODE_INSN(function, i)->is.writes & X86_BIT(X86_R11)) != 0;
    Liveness *liveness = g_new(Liveness, 1);
    *liveness = (Liveness){rules.always, g_new0(X86Set, count), g_new0(X86Set, function->insns->len + 1),
                           g_new0(X86Set, function->insns->len + 1)};
    g_autoptr(GArray) waiting = g_array_sized_new(FALSE, FALSE, sizeof(guint), count);
    g_autofree gboolean *listed = g_new(gboolean, count);
    for (guint block = 0; block < count; block++) {
        g_array_append_val(waiting, block);
        listed[block] = TRUE;
    }
    while (waiting->len) {
        guint block = g_array_index(waiting, guint, waiting->len - 1);
        g_array_set_size(waiting, waiting->len - 1);
        listed[block] = FALSE;
        X86Set live = run_back(&rules, liveness, block);
        FlowList earlier = function->graph->predecessors[block];
        for (guint i = 0; live != liveness->at_block[block] && i < earlier.count; i++) {
            if (!listed[earlier.nodes[i]])
                g_array_append_val(waiting, earlier.nodes[i]);
            listed[earlier.nodes[i]] = TRUE;
        }
        liveness->at_block[block] = live;
    }
    return liveness;
}

void liveness_free(Liveness *liveness)
{
    g_free(liveness->at_block);
    g_free(liveness->before);
    g_free(liveness->after);
    g_free(liveness);
}
