#include "runtime/trace.h"

#include "runtime/process.h"

/* By the chunks of all threads. Each thread may have its first chunk whatever the others took. */
static uint64_t taken;

void pa_trace_forget(void)
{
    taken = 0;
}

static bool make_room(PaThreadState *thread)
{
    uint64_t start = thread->header->slice_count * sizeof(PaRunSlice), end = start + sizeof(PaRunSlice);
    unsigned chunk = pa_chunk_of(end - 1);
    if (thread->grown[PA_ZONE_SLICES] >> chunk & 1)
        return true;
    uint64_t size = pa_chunk_start(chunk + 1) - pa_chunk_start(chunk);
    if (__atomic_add_fetch(&taken, size, __ATOMIC_RELAXED) > pa_process_trace_limit() && chunk > 0) {
        __atomic_sub_fetch(&taken, size, __ATOMIC_RELAXED);
        return false;
    }
    pa_thread_grow(thread, PA_ZONE_SLICES, start, end);
    return true;
}

/* Doubles the shortest length that is kept. An outer slice is never shorter than one inside it. */
static void thin_out(PaThreadState *thread)
{
    PaThreadHeader *header = thread->header;
    uint64_t count = header->slice_count, kept = 0;
    header->shortest_slice = header->shortest_slice ? 2 * header->shortest_slice : 128;
    for (uint64_t i = 0; i < count; i++) {
        const PaRunSlice *slice = &thread->slices[i];
        if (slice->ticks >= header->shortest_slice) {
            thread->slices[kept].start = slice->start;
            thread->slices[kept].ticks = slice->ticks;
            thread->slices[kept++].slot = slice->slot;
        }
    }
    header->slice_count = kept;
    header->dropped_slices += count - kept;
}

void pa_trace_add(PaThreadState *thread, uint32_t slot, uint64_t start, uint64_t ticks)
{
    PaThreadHeader *header = thread->header;
    if ((int64_t)ticks < 0)
        ticks = 0;
    while (ticks >= header->shortest_slice && !make_room(thread))
        thin_out(thread);
    if (ticks < header->shortest_slice) {
        header->dropped_slices++;
        return;
    }
    PaRunSlice *slice = &thread->slices[header->slice_count];
    slice->start = start;
    slice->ticks = ticks;
    slice->slot = slot;
    pa_sys_order();
    header->slice_count++;
}
