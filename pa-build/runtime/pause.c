#include "runtime/pause.h"

#include "include/pa-profiling.h"
#include "runtime/counters.h"
#include "runtime/records.h"
#include "runtime/visit.h"

uint64_t pa_pause_state;

/* The record's thread may be changing both words. It sets `held`, and then changes `granted` first. */
static int64_t read_entries(const PaThreadState *thread, uint32_t slot)
{
    const volatile PaRecord *record = &thread->records[slot];
    const volatile PaThreadHeader *header = thread->header;
    for (;;) {
        int64_t granted = record->granted, held_entries = header->held_entries;
        if (header->held == slot + 1 && header->held_entries == held_entries)
            return held_entries;
        int64_t down = record->front.down;
        if (record->granted == granted && header->held != slot + 1)
            return granted - down;
    }
}

static void note_record(PaThreadState *thread, uint32_t slot, uint64_t sign)
{
    const PaRecord *record = &thread->records[slot];
    uint64_t entries = read_entries(thread, slot), work = record->depth ? pa_record_work(record) : entries;
    pa_thread_grow(thread, PA_ZONE_SKIPS, slot * sizeof(PaSkip), (slot + 1) * sizeof(PaSkip));
    thread->skips[slot].entries += sign * entries;
    thread->skips[slot].work += sign * work;
    thread->skips[slot].covered += sign * (record->covered + (pa_record_is_open(record) ? work : 0));
}

/* The counts at the start of a pause are subtracted, and those at its end added. */
static void note_counts(PaThreadState *thread)
{
    uint64_t sign = pa_pause_is_on() ? UINT64_MAX : 1;
    for (uint32_t page = 0; page < PA_RECORDS_SIZE / PA_PAGE; page += thread->kept[page / 64] ? 1 : 64) {
        uint32_t end = pa_records_are_kept(thread, page) ? (page + 1) * PA_PAGE_RECORDS : 0;
        for (uint32_t slot = page * PA_PAGE_RECORDS; slot < end; slot++)
            if (thread->records[slot].map)
                note_record(thread, slot, sign);
    }
    for (uint32_t i = PA_ROOT; i < thread->header->cell_count; i++) {
        PaCell *cell = &thread->cells[i];
        if (cell->kind == PA_CELL_ARC || cell->kind == PA_CELL_FAR_ARC)
            cell->values[1] += sign * cell->values[0];
    }
    thread->header->paused = pa_pause_is_on();
}

/* Only a thread itself can read its events. In the others, an entry that a pause cuts through loses them. */
static void cut_events(PaThreadState *thread, bool pausing)
{
    for (uint32_t at = 0; at < thread->depth; at++) {
        PaEntry *entry = &thread->entries[at];
        if (entry->counted && pausing && entry->pauses == pa_pause_state)
            pa_counters_stop(thread, entry->slot, thread->readings[at]);
        if (entry->counted && !pausing && pa_counters_start(thread, thread->readings[at]))
            entry->pauses = pa_pause_state;
    }
}

static void toggle(void *argument)
{
    bool pausing = *(const bool *)argument;
    if (pausing && !pa_pause_is_on())
        cut_events(pa_thread.state, true);
    pa_thread_lock();
    bool changes = pausing != pa_pause_is_on();
    if (changes) {
        uint64_t ticks = pa_sys_ticks(), clock = pa_pause_clock(ticks);
        __atomic_store_n(&pa_pause_state, pausing ? clock | PA_PAUSED : ticks - clock, __ATOMIC_RELAXED);
        pa_thread_each(note_counts);
    }
    pa_thread_unlock();
    if (changes && !pausing)
        cut_events(pa_thread.state, false);
}

void pa_measure(int on)
{
    bool nested = false, pausing = !on;
    PaThreadState *thread = pa_visit_begin((uintptr_t)__builtin_dwarf_cfa(), &nested);
    if (!thread)
        return;
    pa_thread_aside(toggle, &pausing);
    pa_visit_end(thread, nested);
}
