/* The first use of a record in a thread. */
#ifndef PA_RUNTIME_RECORDS_H
#define PA_RUNTIME_RECORDS_H

#include "runtime/thread.h"

typedef struct {
    uint64_t map;
    uint32_t function;
    uint16_t record, depth;
    PaExit exit;
} PaRecordName;

/* Moves the record into the file with what a probe has counted in it, and says whose it is. */
void pa_records_name(PaThreadState *thread, uint32_t slot, const PaRecordName *name);

/* Moves the pages of the calling thread's records before `end`, from `first` on, into the file. */
void pa_records_keep(PaThreadState *thread, uint32_t first, uint32_t end);
bool pa_records_are_kept(const PaThreadState *thread, uint32_t page);

#endif
