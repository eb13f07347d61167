/* The slow path of the probes, behind the stubs that save the program's registers. */
#ifndef PA_RUNTIME_SLOW_H
#define PA_RUNTIME_SLOW_H

#include "runtime/sys.h"

/* What a stub pushed. The registers go by their number in the encoding, and the place of %rsp is unused. */
typedef struct {
    uint64_t registers[16];
    const unsigned char *return_address;
} PaSaved;

/* From pa_slow, and from pa_call when it has counted the call and the countdown ran out. */
void pa_slow_probe(PaSaved *saved);

/* From pa_call when it has no link for the call, and has counted nothing. */
void pa_slow_call(PaSaved *saved);

/* From pa_return and pa_tail when a timed entry may end. */
void pa_slow_return(PaSaved *saved);
void pa_slow_tail(PaSaved *saved);

#endif
