/* The events of PA_EVENTS, read at the start and the end of timed entries. */
#ifndef PA_RUNTIME_COUNTERS_H
#define PA_RUNTIME_COUNTERS_H

#include "runtime/thread.h"

/* Opens the events if any are wanted, and notes in the header which can be had. To be called aside, from a
 * constructor: only there is it safe to enter the dynamic linker. */
void pa_counters_load(PaThreadState *thread);

/* Reads the events at the start of an entry. False if the thread has none. */
bool pa_counters_start(PaThreadState *thread, long long *values);

/* Adds to a part what was counted since `values` were read. */
void pa_counters_stop(PaThreadState *thread, uint32_t slot, const long long *values);

/* To be called aside. */
void pa_counters_close(PaThreadState *thread);

/* In the child of a fork, before its threads are forgotten. False if the child cannot count events. */
bool pa_counters_forget(void);

#endif
