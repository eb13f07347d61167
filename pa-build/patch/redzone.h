/* Finds the words below the stack pointer that a function provably leaves alone. Signal handlers spare them
 * too. */
#ifndef PA_PATCH_REDZONE_H
#define PA_PATCH_REDZONE_H

#include "code/layout.h"

typedef struct {
    gboolean known;
    gint floor;            /* the lowest offset from %rsp that the function uses; 0 if none is below it */
    const CfiState *state; /* of the frame in which it does so */
    /* A callee-saved register that the function never touches, if X86_LENT_SLOT stays free and inside the red
     * zone from its start to its end; else X86_NONE. */
    gint lendable;
} RedZone;

RedZone redzone_find(const CodeFunction *function);

/* The offset from %rsp of free word `index`, counting downwards, in a frame of this state; 0 if there is
 * none. */
gint redzone_slot(const RedZone *zone, const CfiState *state, guint index);

#endif
