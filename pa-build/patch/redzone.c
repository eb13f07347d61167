#include "patch/redzone.h"

#include "x86/scratch.h"

#include <string.h>

/* The lowest word of the red zone that a function starts with, as an offset from the frame address. */
enum { LOWEST_WORD = -X86_RED_ZONE - 8, MOST_LENT = 3 };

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

gint redzone_lent_slot(const RedZone *zone, gint reg)
{
    return LOWEST_WORD + 8 * __builtin_popcount(zone->lendable & (X86_BIT(reg) - 1));
}

static X86Set find_lendable(const CodeFunction *function, gint floor)
{
    const CodeLayout *layout = function->layout;
    X86Set untouched = X86_GENERAL & ~X86_CALLER_SAVED & ~X86_BIT(X86_RSP);
    gint room = layout->first_edge[1] == 1 ? MOST_LENT : 0;
    for (guint i = 0; i < function->insns->len; i++) {
        const CodeInsn *insn = CODE_INSN(function, i);
        const CfiState *state = cfi_at(layout->cfi, insn->line);
        if (insn->is.flow == X86_CALLS || insn->tail_call || state->base != CFI_RSP)
            return 0;
        room = MIN(room, ((floor & ~7) - state->offset - LOWEST_WORD) / 8 - SCRATCH_MOST);
        untouched &= ~(insn->is.reads | insn->is.writes);
    }
    while (untouched && __builtin_popcount(untouched) > room)
        untouched &= untouched - 1;
    return untouched;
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
    zone.lendable = zone.known ? find_lendable(function, zone.floor) : 0;
    return zone;
}

gint redzone_slot(const RedZone *zone, const CfiState *state, guint index)
{
    gint64 offset = (zone->floor & ~7) - 8 * ((gint64)index + 1);
    if (!zone->known || offset < -X86_RED_ZONE || (zone->state && !same_frame(zone->state, state)))
        return 0;
    return zone->lendable && offset - state->offset < redzone_lent_slot(zone, X86_REGISTERS) ? 0
                                                                                             : (gint)offset;
}
