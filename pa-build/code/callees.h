/* Whom a unit's functions call, and which of those calls never return. */
#ifndef PA_CODE_CALLEES_H
#define PA_CODE_CALLEES_H

#include "code/layout.h"
#include "outline/outline.h"

typedef struct DeadEnds DeadEnds;

/* Sets `callee` of each direct call and tail call, and `tail_call` of the latter. Refuses the functions that
 * run before the program is ready for probes. Returns the functions that surely never return. */
DeadEnds *callees_find(GPtrArray *functions, const Outline *outline);
void callees_free(DeadEnds *ends);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DeadEnds, callees_free)

/* Whether control cannot go on from a call to the instruction after it. When in doubt, it can. */
gboolean callees_is_dead_end(const CodeFunction *function, guint call, const DeadEnds *ends);

/* Whether a call can return a second time, as setjmp does. */
gboolean callees_returns_twice(const CodeInsn *call);

#endif
