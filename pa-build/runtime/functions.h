/* The probed functions that have run: the slots of their records, and which part holds an address. What is
 * needed is copied, so that a library may be unloaded at any time. To be called aside. */
#ifndef PA_RUNTIME_FUNCTIONS_H
#define PA_RUNTIME_FUNCTIONS_H

#include "runtime/thread.h"

/* The target of a PaOffset. */
static inline void *pa_functions_follow(const PaOffset *offset)
{
    return (char *)offset + *offset;
}

typedef struct {
    uint64_t map;
    uint32_t index;
    uint32_t slot; /* of record 0 */
    bool whole;    /* record 0 is the function itself */
} PaKnownFunction;

typedef struct {
    const PaKnownFunction *function; /* NULL if the code has no probes, or none of them has run */
    const PaSpan *span;              /* NULL with `function` */
    uint32_t offset;                 /* from the start of the span */
} PaPlace;

/* Sets the function's word, unless there is no room for its records. A function that is loaded again gets
 * the slots that it had. */
void pa_functions_add(const PaCode *code, bool whole);

/* The slot of a named scope, or -1. Finding one may be done anywhere. */
long pa_functions_find_scope(uint64_t id);
long pa_functions_add_scope(uint64_t id);

/* The processor finishes a slow instruction before it takes an interrupt. So for the address at which code
 * was `interrupted` this gives the instruction before, wherever only that one leads there. */
void pa_functions_locate(uintptr_t address, bool interrupted, PaPlace *place);

#endif
