#include "x86/part.h"

gboolean part_is_held(X86Hold hold)
{
    return hold.reg != X86_NONE || hold.slot;
}

X86Set part_registers(const X86Part *part)
{
    return X86_BIT_OF(part->outer.reg) | X86_BIT_OF(part->base.reg) | X86_BIT_OF(part->start.reg) |
           (part->knows_start ? 0 : X86_BIT_OF(part->reg));
}

gboolean part_keeps_values(const X86Part *part)
{
    for (gint reg = 0; reg < X86_REGISTERS; reg++)
        if (part->parked[reg])
            return TRUE;
    return part->base.reg != part->outer.reg || part->base.slot != part->outer.slot || part->batched[0] ||
           part->counting == X86_BY_REGISTER || (part->counting == X86_BY_INDUCTION && !part->knows_start);
}
