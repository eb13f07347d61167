#include "runtime/stack.h"

#include "runtime/cells.h"
#include "runtime/counters.h"
#include "runtime/pause.h"
#include "runtime/process.h"
#include "runtime/trace.h"

PaEntry *pa_stack_top(PaThreadState *thread, bool scopes)
{
    for (uint32_t at = thread->depth; at > 0; at--) {
        PaEntry *entry = &thread->entries[at - 1];
        if (!entry->scope || (scopes && entry->frame))
            return entry;
    }
    return NULL;
}

static uint32_t node_below(const PaThreadState *thread, uint32_t position)
{
    return position ? thread->entries[position - 1].node : PA_ROOT;
}

/* The entries from `moved` on have a new one below them. */
static void publish(PaThreadState *thread, uint32_t moved)
{
    for (uint32_t at = moved; at < thread->depth; at++) {
        uint32_t node = pa_cells_child(thread, node_below(thread, at), thread->entries[at].slot);
        thread->entries[at].node = node ? node : thread->entries[at].node;
    }
    const PaEntry *top = pa_stack_top(thread, true);
    thread->header->top = node_below(thread, thread->depth);
    pa_thread.words.frame = top ? top->frame : UINT64_MAX;
}

static void move(PaThreadState *thread, uint32_t to, uint32_t from)
{
    pa_sys_copy(&thread->entries[to], &thread->entries[from], sizeof(PaEntry));
    if (thread->entries[to].counted)
        pa_sys_copy(thread->readings[to], thread->readings[from], sizeof *thread->readings);
}

PaEntry *pa_stack_insert(PaThreadState *thread, uint32_t position, uint32_t slot, uint32_t node)
{
    node = node ? node : pa_cells_child(thread, node_below(thread, position), slot);
    if (!node || thread->depth == PA_MAX_ENTRIES)
        return NULL;
    for (uint32_t at = thread->depth; at > position; at--)
        move(thread, at, at - 1);
    PaEntry *entry = &thread->entries[position];
    entry->slot = slot;
    entry->node = node;
    entry->frame = entry->depth = 0;
    entry->scope = entry->glance = entry->counted = false;
    return entry;
}

void pa_stack_open(PaThreadState *thread, PaEntry *entry, uint64_t mark)
{
    PaRecord *record = &thread->records[entry->slot];
    uint32_t position = entry - thread->entries;
    entry->outermost = !pa_record_is_open(record);
    entry->outer_mark = record->front.mark;
    entry->ticks = position < thread->depth ? entry[1].ticks : pa_sys_ticks();
    entry->start = position < thread->depth ? entry[1].start : pa_pause_clock(entry->ticks);
    pa_sys_order();
    thread->depth++;
    /* A function's work is its entries, and this one is counted already. */
    if (entry->outermost)
        record->covered -= pa_record_work(record) - (record->depth == 0);
    if (record->exit == PA_EXIT_MARK)
        record->front.mark = mark;
    else if (entry->outermost)
        pa_sys_add(&record->front.sum, PA_TIMED);
    publish(thread, position + 1);
}

void pa_stack_measure(PaThreadState *thread, PaEntry *entry)
{
    thread->cells[entry->node].values[1] += !pa_pause_is_on();
    if (!pa_process.counting || !entry->outermost)
        return;
    entry->pauses = pa_pause_state;
    entry->counted = pa_counters_start(thread, thread->readings[entry - thread->entries]);
    entry->ticks = pa_sys_ticks();
    entry->start = pa_pause_clock(entry->ticks);
}

static void close_record(PaRecord *record, const PaEntry *entry)
{
    bool was_open = pa_record_is_open(record);
    if (record->exit == PA_EXIT_MARK)
        record->front.mark = entry->outer_mark;
    else if (entry->outermost && was_open)
        pa_sys_add(&record->front.sum, PA_TIMED);
    if (entry->outermost)
        record->covered += pa_record_work(record);
}

void pa_stack_remove(PaThreadState *thread, PaEntry *entry)
{
    uint32_t position = entry - thread->entries;
    if (entry->counted && entry->pauses == pa_pause_state && !pa_pause_is_on())
        pa_counters_stop(thread, entry->slot, thread->readings[position]);
    close_record(&thread->records[entry->slot], entry);
    if (pa_process.header->traced && !(pa_pause_is_on() && thread->header->clock <= entry->start))
        pa_trace_add(thread, entry->slot, entry->start, thread->header->clock - entry->start);
    for (uint32_t at = position + 1; at < thread->depth; at++)
        move(thread, at - 1, at);
    thread->depth--;
    publish(thread, position);
}
