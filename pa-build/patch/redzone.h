/* Finds the words below the stack pointer that a function provably leaves alone. Signal handlers spare them
 * too. */
#ifndef PA_PATCH_REDZONE_H
#define PA_PATCH_REDZONE_H

#include "code/layout.h"

typedef struct {
    gboolean known;
    gint floor;            /* the lowest offset from %rsp that the function uses; 0 if none is below it */
    const CfiState *state; /* of the frame in which it does so */
    /* Callee-saved registers that the function never touches. Each has a word that stays free and inside the
     * red zone from the function's start to its end. */
    X86Set lendable;
} RedZone;

RedZone redzone_find(const CodeFunction *function);

/* The offset from %rsp of free word `index`, counting downwards, in a frame of this state; 0 if there is
 * none. */
gint redzone_slot(const RedZone *zone, const CfiState *state, guint index);

/* The offset from the frame address of a lendable register's word. */
gint redzone_lent_slot(const RedZone *zone, gint reg);

#endif
