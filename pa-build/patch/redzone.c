#include "patch/redzone.h"

#include "x86/scratch.h"

#include <string.h>

static gboolean same_frame(const CfiState *one, const CfiState *other)
{
    return one->base == other->base && one->offset == other->offset;
}

/* Compilers put data in the red zone only in a function that makes no call. They do not count the calls that
 * they add for profiling or thread-local storage. */
static gboolean is_true_call(const CodeFunction *function, const CodeInsn *insn)
{
    TextSlice operand = TEXT_LINE(function->layout->text, insn->last_line)->arguments;
    return !insn->opaque && strcmp(insn->is.mnemonic, "call") == 0 && !text_has(operand, "mcount") &&
           !text_has(operand, "__fentry__") && !text_has(operand, "tls") && !text_has(operand, "TLS");
}

/* Whether an instruction may make a pointer into the frame, which could then reach any depth. */
static gboolean lets_frame_escape(const CodeFunction *function, const CodeInsn *insn, gboolean frame_pointer)
{
    const X86Insn *is = &insn->is;
    if (insn->opaque || is->writes & X86_BIT(X86_RSP))
        return FALSE;
    if (frame_pointer && is->reads & X86_BIT(X86_RBP))
        return is->address.base != X86_RBP || is->address.index != X86_NONE || is->address.displacement < 16;
    if (!(is->reads & X86_BIT(X86_RSP)) || (frame_pointer && is->sum.target == X86_RBP))
        return FALSE;
    TextSlice operands = CODE_LINE(function, insn)->arguments;
    return is->address.base != X86_RSP || is->address.index != X86_NONE || !is->address.size ||
           text_starts(operands, "%rsp") || text_has(operands, ", rsp");
}

static gint find_lendable(const CodeFunction *function, gint floor)
{
    const CodeLayout *layout = function->layout;
    X86Set untouched = X86_GENERAL & ~X86_CALLER_SAVED & ~X86_BIT(X86_RSP);
    for (guint i = 0; i < function->insns->len; i++) {
        const CodeInsn *insn = CODE_INSN(function, i);
        const CfiState *state = cfi_at(layout->cfi, insn->line);
        if (insn->is.flow == X86_CALLS || insn->tail_call || state->base != CFI_RSP ||
            floor - state->offset - 8 * SCRATCH_MOST <= X86_LENT_SLOT)
            return X86_NONE;
        untouched &= ~(insn->is.reads | insn->is.writes);
    }
    return layout->first_edge[1] == 1 && untouched ? g_bit_nth_msf(untouched, -1) : X86_NONE;
}

RedZone redzone_find(const CodeFunction *function)
{
    RedZone zone = {.known = TRUE};
    gboolean calls = FALSE, escapes = FALSE, frame_pointer = cfi_has_frame_pointer(function->layout->cfi);
    for (guint i = 0; i < function->insns->len; i++) {
        const CodeInsn *insn = CODE_INSN(function, i);
        const X86Address *address = &insn->is.address;
        calls = calls || is_true_call(function, insn);
        escapes = escapes || lets_frame_escape(function, insn, frame_pointer);
        if (insn->opaque) {
            TextSlice text = CODE_LINE(function, insn)->whole;
            zone.known = zone.known && !(insn->is.writes & X86_BIT(X86_RSP)) && !text_has(text, "rsp");
            escapes = escapes || (frame_pointer && text_has(text, "rbp"));
        } else if (address->base == X86_RSP && address->size && address->index == X86_NONE &&
                   address->displacement < 0) {
            const CfiState *state = cfi_at(function->layout->cfi, insn->line);
            zone.known = zone.known && (!zone.state || same_frame(zone.state, state));
            zone.state = state;
            zone.floor = MIN(zone.floor, address->displacement);
        }
    }
    zone.known = zone.known && (calls || !escapes);
    zone.lendable = zone.known ? find_lendable(function, zone.floor) : X86_NONE;
    return zone;
}

gint redzone_slot(const RedZone *zone, const CfiState *state, guint index)
{
    gint64 offset = (zone->floor & ~7) - 8 * ((gint64)index + 1);
    if (!zone->known || offset < -X86_RED_ZONE || (zone->state && !same_frame(zone->state, state)))
        return 0;
    return zone->lendable != X86_NONE && offset - state->offset <= X86_LENT_SLOT ? 0 : (gint)offset;
}
