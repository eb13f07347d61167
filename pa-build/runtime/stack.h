/* A thread's stack of timed entries. An entry of a part ends with its frame at the latest, and so does that
 * of a PA_SCOPE. One that pa_start opened has no frame, and stays when those below it end. The caller has set
 * pa_thread.busy. */
#ifndef PA_RUNTIME_STACK_H
#define PA_RUNTIME_STACK_H

#include "runtime/thread.h"

/* The innermost entry that is no scope, or with `scopes` the innermost that has a frame. NULL if there is
 * none. */
PaEntry *pa_stack_top(PaThreadState *thread, bool scopes);

/* Makes room for an entry at `position`, and sets its slot and node; the rest is zeros. NULL if there is no
 * room. A `node` of 0 stands for the slot's child of the entry below. */
PaEntry *pa_stack_insert(PaThreadState *thread, uint32_t position, uint32_t slot, uint32_t node);

/* Starts the clock for an entry that has been inserted and filled in. `mark` is for PA_EXIT_MARK. */
void pa_stack_open(PaThreadState *thread, PaEntry *entry, uint64_t mark);

/* Counts a new entry among the measured ones, and reads its events. */
void pa_stack_measure(PaThreadState *thread, PaEntry *entry);

void pa_stack_remove(PaThreadState *thread, PaEntry *entry);

#endif
