/* Registers that advance by a constant in each trip of an object loop. */
#ifndef PA_CODE_INDUCTION_H
#define PA_CODE_INDUCTION_H

#include "code/code.h"

typedef struct Induction Induction;

Induction *induction_new(const CodeFunction *function, guint loop);
void induction_free(Induction *induction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Induction, induction_free)

/* Whether a register changes by the same known amount, perhaps 0, from each pass of the header to the next.
 */
gboolean induction_step(const Induction *induction, gint reg, gint64 *step);

/* The low `bits` bits of a register are those that `base` had at the header in this trip, plus `offset`. */
typedef struct {
    gint8 base; /* X86_NONE if nothing is known */
    guint8 bits;
    gint64 offset;
} InductionValue;

/* What a register holds at the end of a block of the loop. */
InductionValue induction_value(const Induction *induction, guint block, gint reg);

/* What a register holds when the next trip begins. */
InductionValue induction_next(const Induction *induction, gint reg);

/* The instruction that sets the flags for the branch at the end of a block; NULL if the block has none. */
const CodeInsn *induction_test(const CodeFunction *function, guint block);

/* Whether the address that an instruction of the loop accesses moves by a known number of bytes in a trip. */
gboolean induction_stride(const Induction *induction, guint insn, gint64 *stride);

/* Whether an instruction only steers the loop: advances an induction register, tests for the end, or jumps.
 */
gboolean induction_steers(const Induction *induction, guint insn);

#endif
