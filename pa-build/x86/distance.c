#include "x86/distance.h"

#include "x86/batch.h"
#include "x86/emit.h"

/* A 32-bit register may go round before it repeats a value, so the odd factor of its step is divided out. */
gint64 distance_step(const X86Part *part)
{
    return part->bits == 64 ? ABS(part->step) : part->step & -part->step;
}

/* The inverse of that factor modulo 2^32. Each round of Newton's method doubles the bits that are right. */
static gint32 undo_odd_factor(const X86Part *part)
{
    guint32 odd = (guint32)(part->step / distance_step(part)), inverse = odd;
    while (odd * inverse != 1)
        inverse *= 2 - odd * inverse;
    return (gint32)inverse;
}

gint distance_register(const X86Point *point, const X86Part *part, const X86Exit *exit)
{
    gboolean as_it_is = part->knows_start && part->bits == 64 && exit->adjust == part->start_value;
    return as_it_is || !(point->live & X86_BIT(exit->reg)) ? exit->reg : part->start.reg;
}

/* Leaves in `value` the distance that the induction register went, or its negative. Returns which, as 1 or
 * -1. */
static gint find_distance(const X86Scratch *scratch, const X86Part *part, const X86Exit *exit, gint base,
                          gint value)
{
    GString *code = scratch->point->code;
    const char *name = emit_name(value, part->bits);
    gint64 constant = exit->adjust - part->start_value;
    if (part->knows_start) {
        if (constant || value != exit->reg || part->bits == 32)
            emit(code, "lea %" G_GINT64_FORMAT "(%s),%s", constant, Q(exit->reg), name);
        return 1;
    }
    g_autofree char *start = part->start.reg != X86_NONE ? g_strdup(emit_name(part->start.reg, part->bits))
                             : part->start.slot
                                 ? g_strdup_printf("%d(%%rsp)", part->start.slot + scratch->skip)
                                 : g_strdup_printf("%u(%s)", PART_FIELD(part, mark), Q(base));
    gint sign = value == exit->reg ? 1 : -1;
    if (sign < 0 && value != part->start.reg)
        emit(code, "mov %s,%s", start, name);
    emit(code, "sub %s,%s", sign > 0 ? start : emit_name(exit->reg, part->bits), name);
    if (constant)
        emit(code, "add $%" G_GINT64_FORMAT ",%s", sign * constant, name);
    return sign;
}

void distance_add(const X86Scratch *scratch, const X86Part *part, const X86Exit *exit, gint base, gint value)
{
    GString *code = scratch->point->code;
    gint sign = find_distance(scratch, part, exit, base, value);
    gint32 factor = part->bits == 32 ? (gint32)((guint32)undo_odd_factor(part) * (guint32)sign) : 1;
    if (factor != 1)
        emit(code, "imull $%d,%s", factor, emit_name(value, 32));
    if (exit->extra)
        emit(code, "addq $%" G_GINT64_FORMAT ",%s", exit->extra, Q(value));
    g_autofree char *sum = batch_sum(part, base);
    emit(code, "%s %s,%s", part->bits == 64 && sign * part->step < 0 ? "subq" : "addq", Q(value), sum);
}
