/* The sampling clock of each thread, and its signal. */
#ifndef PA_RUNTIME_SAMPLER_H
#define PA_RUNTIME_SAMPLER_H

#include "runtime/thread.h"

/* Starts the calling thread's clock if a sample can do no harm, and else stops it. Puts the handler back if
 * libc has replaced it. To be called aside. */
void pa_sampler_fit(PaThreadState *thread);

/* Any thread may stop another's. */
void pa_sampler_stop(PaThreadState *thread);

/* Whether a sample fits on an alternate signal stack, on top of a handler of the program. */
bool pa_sampler_has_room(const stack_t *stack);

/* Whether the program's seccomp filters let a sample be taken, and the clock be stopped. */
bool pa_sampler_is_allowed(void);

/* Does for the sampler's signal what rt_sigaction would, but keeps the handler. False for any other signal.
 */
bool pa_sampler_swap_action(int signal, const void *wanted, void *old);

#endif
