#include "x86/scratch.h"

#include "x86/emit.h"

void scratch_tell_skip(const X86Point *point, GString *code, gint skip)
{
    if (point->moves)
        emit(code, ".cfi_def_cfa_offset %d", point->cfa + skip);
}

static void move_stack(X86Scratch *scratch, const char *instruction, const char *operands, gint down)
{
    scratch->skip += down;
    emit(scratch->point->code, "%s %s", instruction, operands);
    scratch_tell_skip(scratch->point, scratch->point->code, scratch->skip);
}

static guint pick(X86Scratch *scratch, guint count, X86Set from)
{
    guint picked = 0;
    for (gint reg = 0; reg < X86_REGISTERS && scratch->count < count; reg++) {
        if (from & X86_BIT(reg)) {
            scratch->registers[scratch->count++] = reg;
            picked++;
        }
    }
    return picked;
}

/* Only caller-saved registers are borrowed, since an unwinder does not look for those. */
X86Scratch scratch_open(const X86Point *point, guint count, X86Set used, gboolean flags)
{
    X86Scratch scratch = {.point = point, .flags = flags && point->live & X86_FLAGS};
    pick(&scratch, count, X86_GENERAL & ~point->live & ~used);
    scratch.borrowed = pick(&scratch, count, X86_CALLER_SAVED & point->live & ~used);
    g_assert(scratch.count == count);
    if (scratch.flags || (scratch.borrowed && !point->slot))
        move_stack(&scratch, "leaq", "-128(%rsp),%rsp", X86_RED_ZONE);
    if (scratch.flags)
        move_stack(&scratch, "pushfq", "", 8);
    for (guint i = count - scratch.borrowed; i < count; i++) {
        const char *name = Q(scratch.registers[i]);
        if (scratch.skip)
            move_stack(&scratch, "pushq", name, 8);
        else
            emit(point->code, "movq %s,%d(%%rsp)", name, point->slot + 8 * (gint)i);
    }
    return scratch;
}

gint scratch_take(X86Scratch *scratch)
{
    g_assert(scratch->taken < scratch->count);
    return scratch->registers[scratch->taken++];
}

void scratch_close(X86Scratch *scratch)
{
    const X86Point *point = scratch->point;
    for (guint i = scratch->count; i-- > scratch->count - scratch->borrowed;) {
        const char *name = Q(scratch->registers[i]);
        if (scratch->skip)
            move_stack(scratch, "popq", name, -8);
        else
            emit(point->code, "movq %d(%%rsp),%s", point->slot + 8 * (gint)i, name);
    }
    if (scratch->flags)
        move_stack(scratch, "popfq", "", -8);
    if (scratch->skip)
        move_stack(scratch, "leaq", "128(%rsp),%rsp", -X86_RED_ZONE);
}
