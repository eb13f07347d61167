/* One thread's PAPI event set. To be called aside, and but for pa_eventset_read by one thread at a time. */
#ifndef PA_RUNTIME_EVENTSET_H
#define PA_RUNTIME_EVENTSET_H

#include "runtime/sys.h"

typedef struct {
    unsigned count;
    bool created;
    int handle;
    int descriptor; /* one of those that PAPI opened for it, or -1 */
    uint64_t id;
} PaEventSet;

/* These return why they failed, or NULL. Only a constructor may load: elsewhere the dynamic linker may be
 * locked. */
const char *pa_eventset_load(void);
const char *pa_eventset_add(PaEventSet *set, const char *name);
const char *pa_eventset_start(PaEventSet *set);

bool pa_eventset_read(const PaEventSet *set, long long *values);
void pa_eventset_close(PaEventSet *set);

/* In the child of a fork, which must not touch the sets that it inherits: that would stop the parent's. */
void pa_eventset_forget(void);

#endif
