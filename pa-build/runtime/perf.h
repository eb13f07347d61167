/* The events that the kernel knows by a generic name. They serve where PAPI cannot: on a processor that is
 * newer than it, where it is not installed, and in a static program. */
#ifndef PA_RUNTIME_PERF_H
#define PA_RUNTIME_PERF_H

#include "format/data.h"
#include "runtime/sys.h"

/* The events of one thread, which are read together. A program may close every descriptor and reuse the
 * numbers, so each is checked against its id before it is used. */
typedef struct {
    unsigned count;
    int descriptors[PA_MAX_EVENTS];
    uint64_t ids[PA_MAX_EVENTS];
} PaPerfGroup;

bool pa_perf_knows(const char *name);

/* Starts to count a known event for the calling thread. Returns why it cannot, or NULL. */
const char *pa_perf_add(PaPerfGroup *group, const char *name);

bool pa_perf_read(const PaPerfGroup *group, long long *values);
void pa_perf_close(PaPerfGroup *group);

/* The id of the perf event behind a descriptor; 0 if it is something else. */
uint64_t pa_perf_id(long descriptor);

/* Descriptors from this one on are left to the program. */
long pa_perf_descriptor_limit(void);

#endif
