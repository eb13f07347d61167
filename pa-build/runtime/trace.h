/* The timeline of timed entries. When the process has used up its limit, a thread drops its shortest slices.
 */
#ifndef PA_RUNTIME_TRACE_H
#define PA_RUNTIME_TRACE_H

#include "runtime/thread.h"

void pa_trace_add(PaThreadState *thread, uint32_t slot, uint64_t start, uint64_t ticks);

/* In the child of a fork. */
void pa_trace_forget(void);

#endif
