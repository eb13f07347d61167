/* Counts who calls whom. pa_call in stubs.S does so through a table of links, which this module fills. */
#ifndef PA_RUNTIME_CALLS_H
#define PA_RUNTIME_CALLS_H

#include "runtime/thread.h"

/* Counts a call that has no link yet, and adds the link. `stack` points at pa_call's return address, which
 * the function's own follows. */
void pa_calls_link(PaThreadState *thread, const PaCode *code, uint32_t slot, const uint64_t *stack);

/* Drops every link, since a new module may stand where an unloaded one stood. To be called aside. */
void pa_calls_forget_addresses(void);

#endif
