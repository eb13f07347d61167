/* Finds the loops whose number of iterations the source fixes: a counter starts at a constant, moves by a
 * constant, and is compared with a constant by the only way out. */
#ifndef PA_OUTLINE_COUNTS_H
#define PA_OUTLINE_COUNTS_H

#include "outline/draft.h"

/* The iterations of a loop each time that it is entered; 0 if they are not fixed. These read the `text` of
 * blocks, in the dialects of GCC and of LLVM. */
guint counts_from_gcc(const Draft *draft, guint loop);
guint counts_from_llvm(const Draft *draft, guint loop);

/* Whether each iteration of the loop around enters this one exactly once. */
gboolean counts_always_entered(const Draft *draft, const FlowDominators *dominators, guint loop);

#endif
