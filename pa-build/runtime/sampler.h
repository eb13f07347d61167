/* The sampling clock of each thread, and its signal. To be called aside. */
#ifndef PA_RUNTIME_SAMPLER_H
#define PA_RUNTIME_SAMPLER_H

#include "runtime/thread.h"

void pa_sampler_start(PaThreadState *thread);
void pa_sampler_stop(PaThreadState *thread);

/* Puts the handler in place, or back if libc has replaced it. */
void pa_sampler_install(void);

#endif
