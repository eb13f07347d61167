/* Which general registers and flags hold a value that the program may still use. */
#ifndef PA_CODE_LIVENESS_H
#define PA_CODE_LIVENESS_H

#include "code/layout.h"

/* What is known of how a unit's functions pass values. */
typedef enum {
    LIVENESS_GCC,  /* a caller may keep values in the registers that a function of its unit leaves alone */
    LIVENESS_LLVM, /* a function may return values in more registers than the ABI names */
    LIVENESS_UNKNOWN,
} LivenessConvention;

typedef struct {
    X86Set always;          /* the frame, and what else an unwinder or the caller may need at any time */
    X86Set *at_block;       /* by block: live at its start */
    X86Set *before, *after; /* by instruction */
} Liveness;

Liveness *liveness_new(const CodeFunction *function, LivenessConvention convention);
void liveness_free(Liveness *liveness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Liveness, liveness_free)

#endif
