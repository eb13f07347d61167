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
static inline void pa_records_name(PaThreadState *thread, uint32_t slot, const PaRecordName *name)
{
    PaRecord *record = &thread->records[slot];
    pa_thread_grow(thread, PA_ZONE_RECORDS, slot * sizeof *record, (slot + 1) * sizeof *record);
    record->function = name->function;
    record->record = name->record;
    record->exit = name->exit;
    record->depth = name->depth < UINT8_MAX ? name->depth : UINT8_MAX;
    if (name->exit == PA_EXIT_MARK) {
        record->front.mark = PA_NO_MARK;
        pa_sys_add(&record->front.ticks, PA_TICKS);
    }
    pa_sys_order();
    record->map = name->map;
}

#endif
