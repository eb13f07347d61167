#include "code/callees.h"

#include <string.h>

struct DeadEnds {
    GHashTable *declared; /* symbols that the front end knows never to return */
    GHashTable *found;    /* functions of this unit that have no way back */
};

/* Calls that the compiler adds after its front end, or that the language reserves. */
static gboolean is_known_dead_end(const char *symbol)
{
    static const char *const patterns[] = {"abort",
                                           "exit",
                                           "_exit",
                                           "longjmp",
                                           "siglongjmp",
                                           "__longjmp_chk",
                                           "__assert_fail",
                                           "__stack_chk_fail",
                                           "_Unwind_Resume",
                                           "__cxa_throw*",
                                           "__cxa_rethrow",
                                           "__cxa_bad_*",
                                           "__cxa_call_unexpected",
                                           "__clang_call_terminate",
                                           "_ZSt9terminatev",
                                           "_ZSt??__throw_*",
                                           "_gfortran_runtime_error*",
                                           "_gfortran_os_error*",
                                           "_gfortran_stop_*",
                                           "_gfortran_error_stop_*",
                                           "__ubsan_handle_*_abort",
                                           "__asan_report_*"};
    if (g_str_has_suffix(symbol, "_noabort"))
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (patterns[i][0] == symbol[0] && g_pattern_match_simple(patterns[i], symbol))
            return TRUE;
    return FALSE;
}

static gboolean is_own_label(const CodeFunction *function, gint label)
{
    const Body *body = function->layout->body;
    return label >= 0 && (guint)label > PA_AT(body->fragments, BodyFragment, 0)->first &&
           (guint)label < body->last;
}

static void find_callee(CodeFunction *function, CodeInsn *insn)
{
    X86Flow flow = insn->is.flow;
    if (insn->opaque || flow == X86_GOES_ON || flow == X86_RETURNS || flow == X86_STOPS)
        return;
    TextSlice operand = labels_operand(TEXT_LINE(function->layout->text, insn->last_line));
    gboolean inside = is_own_label(function, layout_target(function, insn));
    if (flow == X86_CALLS && inside)
        function->refusal = "it calls one of its own labels";
    else if ((flow == X86_JUMPS || flow == X86_BRANCHES) &&
             (!operand.length || g_ascii_isdigit(*operand.start)))
        function->refusal = "the target of one of its jumps is not known";
    else if (text_starts(operand, "__morestack"))
        function->refusal = "it has a split stack";
    if (!operand.length || inside)
        return;
    /* A retpoline thunk stands for an indirect jump or call through the register that it names. */
    if (text_has(operand, "_indirect_thunk") || text_starts(operand, "__llvm_retpoline")) {
        insn->is.reads = X86_GENERAL;
        insn->is.flow = flow == X86_JUMPS ? X86_JUMPS_INDIRECTLY : flow;
        if (flow != X86_BRANCHES)
            return;
    }
    if (text_is(operand, "__x86_return_thunk") && flow == X86_JUMPS) {
        insn->is.flow = X86_RETURNS;
        return;
    }
    if (text_starts(operand, ".L") && text_has(operand, "$local"))
        operand = (TextSlice){operand.start + strlen(".L"), operand.length - strlen(".L$local")};
    insn->callee = text_intern(operand);
    insn->tail_call = flow != X86_CALLS;
}

static gboolean may_return(const CodeFunction *function)
{
    for (guint i = 0; i < function->insns->len; i++) {
        const CodeInsn *insn = CODE_INSN(function, i);
        if (insn->opaque || insn->tail_call || insn->is.flow == X86_RETURNS ||
            insn->is.flow == X86_JUMPS_INDIRECTLY)
            return TRUE;
    }
    return function->refusal || !function->insns->len;
}

/* The loader may run an ifunc's resolver before it has filled in the GOT of the resolver's own module. */
static void refuse_resolvers(GPtrArray *functions)
{
    static const char reason[] = "it can run while the loader resolves an indirect function";
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (guint f = 0; f < functions->len; f++) {
        CodeFunction *function = functions->pdata[f];
        if (function->layout->labels->uses[function->layout->body->first] & LABEL_IS_RESOLVER)
            g_ptr_array_add(waiting, function);
    }
    while (waiting->len) {
        CodeFunction *function = g_ptr_array_steal_index_fast(waiting, waiting->len - 1);
        if (function->refusal == reason)
            continue;
        function->refusal = reason;
        for (guint i = 0; i < function->insns->len; i++) {
            gint label =
                CODE_INSN(function, i)->callee ? layout_target(function, CODE_INSN(function, i)) : -1;
            if (label >= 0 && function->layout->labels->bodies[label] >= 0)
                g_ptr_array_add(waiting, functions->pdata[function->layout->labels->bodies[label]]);
        }
    }
}

DeadEnds *callees_find(GPtrArray *functions, const Outline *outline)
{
    DeadEnds *ends = g_new(DeadEnds, 1);
    *ends = (DeadEnds){g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    for (guint i = 0; outline && i < outline->noreturn->len; i++)
        g_hash_table_add(ends->declared, g_array_index(outline->noreturn, gpointer, i));
    for (guint f = 0; f < functions->len; f++) {
        CodeFunction *function = functions->pdata[f];
        for (guint i = 0; i < function->insns->len; i++)
            find_callee(function, CODE_INSN(function, i));
    }
    refuse_resolvers(functions);
    for (guint f = 0; f < functions->len; f++) {
        const CodeFunction *function = functions->pdata[f];
        const CodeLayout *layout = function->layout;
        if (!may_return(function) && !(layout->labels->uses[layout->body->first] & LABEL_IS_WEAK))
            g_hash_table_add(ends->found, (gpointer)function->symbol);
    }
    return ends;
}

void callees_free(DeadEnds *ends)
{
    g_hash_table_unref(ends->declared);
    g_hash_table_unref(ends->found);
    g_free(ends);
}

gboolean callees_is_dead_end(const CodeFunction *function, guint call, const DeadEnds *ends)
{
    const CodeLayout *layout = function->layout;
    const CodeInsn *insn = CODE_INSN(function, call), *next = insn + 1;
    guint uses = 0;
    if (call + 1 == function->insns->len || next->fragment != insn->fragment)
        return TRUE;
    for (guint line = insn->last_line + 1; line < next->line; line++)
        uses |= layout->labels->uses[line];
    if (!(uses & LABEL_TARGET) || insn->opaque)
        return FALSE;
    const CfiState *before = cfi_at(layout->cfi, insn->line), *after = cfi_at(layout->cfi, next->line);
    if (before->base != after->base || before->offset != after->offset || (uses & LABEL_TARGET) == LABEL_PAD)
        return TRUE;
    if (!insn->callee)
        return FALSE;
    if (g_hash_table_contains(ends->declared, insn->callee))
        return TRUE;
    if (layout_target(function, insn) < 0)
        return is_known_dead_end(insn->callee);
    /* A call through the PLT or the GOT may reach another definition than the one in this unit. */
    return g_hash_table_contains(ends->found, insn->callee) &&
           !text_has(CODE_LINE(function, insn)->arguments, "@");
}

gboolean callees_returns_twice(const CodeInsn *call)
{
    static const char *const names[] = {"setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", NULL};
    return call->is.flow == X86_CALLS && call->callee && g_strv_contains(names, call->callee);
}
