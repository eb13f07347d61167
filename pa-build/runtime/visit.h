/* The frame around all work that the runtime does for the program: the clock is charged to the runtime, and
 * a signal handler that arrives meanwhile learns that the thread's state is in use. */
#ifndef PA_RUNTIME_VISIT_H
#define PA_RUNTIME_VISIT_H

#include "runtime/thread.h"

/* Starts the thread if need be. NULL if it has no memory: then there is nothing to end. `stack` is the
 * program's stack pointer. `*nested` is set if this interrupts another visit, which owns the stack of timed
 * entries. */
PaThreadState *pa_visit_begin(uintptr_t stack, bool *nested);
void pa_visit_end(PaThreadState *thread, bool nested);

#endif
