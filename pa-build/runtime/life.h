/* The start and the end of threads and processes, fork, and the modules that register. */
#ifndef PA_RUNTIME_LIFE_H
#define PA_RUNTIME_LIFE_H

#include "runtime/thread.h"

/* The calling thread's state, started if need be. NULL if it can get no memory, or libc is not ready. */
PaThreadState *pa_life_start(void);

/* Stores the maps of an executable or library. Its constructor calls this with the bounds of PA_MAP_SECTION.
 */
PA_EXPORT void pa_register(const void *start, const void *end);

#endif
