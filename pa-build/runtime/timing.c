/* A part pays a fee for each timed entry and earns the entry's length. While it has credit, every entry is
 * timed. Without, a countdown lets entries pass, in numbers that grow with those so far. */
#include "runtime/timing.h"

#include "runtime/cells.h"
#include "runtime/counters.h"
#include "runtime/process.h"
#include "runtime/trace.h"

enum {
    CREDIT_SHIFT = 8, /* credit counts in units of 256 ticks */
    FEE = 256,        /* some 25 microseconds, a few hundred times the cost of timing */
    FEE_WITH_EVENTS = 4096,
    MAX_FEES = 4096,
    ALWAYS_TIMED = 4, /* first entries, whatever the budget */
    BUDGET_SHIFT = 8, /* the runtime's share of the time is 1/256 */
    MAX_CHARGE = 1 << 16,
    MAX_GRANT = 1 << 22,
};

/* How many first entries are timed, and how many ticks the runtime may spend ahead of its share. */
typedef struct {
    int64_t first;
    uint64_t allowance;
} Plan;

static const Plan *plan(void)
{
    static const Plan plain = {64, 1 << 20}, ranges = {256, 8 << 20}, traced = {4096, 64 << 20};
    return pa_process.header->traced ? &traced : pa_process.ranges ? &ranges : &plain;
}

static int64_t fee(void)
{
    return pa_process.counting ? FEE_WITH_EVENTS : FEE;
}

/* The counters of two cores may differ a little, and the clock must not run backwards. */
static uint64_t advance(PaThreadHeader *header)
{
    uint64_t now = pa_sys_ticks(), before = header->clock;
    if (now <= before)
        return 0;
    header->clock = now;
    pa_sys_order();
    return now - before;
}

void pa_timing_pause(PaThreadState *thread)
{
    uint64_t ticks = advance(thread->header);
    thread->cells[thread->header->top].values[0] += ticks;
}

void pa_timing_resume(PaThreadState *thread)
{
    uint64_t ticks = advance(thread->header);
    thread->header->probe_ticks += ticks;
    /* Set-up and preemption happen once, and say nothing of what timing costs. */
    thread->spent += ticks < MAX_CHARGE ? ticks : MAX_CHARGE;
}

bool pa_timing_within_budget(const PaThreadState *thread)
{
    return thread->spent < ((thread->header->clock - thread->began) >> BUDGET_SHIFT) + plan()->allowance;
}

uint32_t pa_timing_holder(const PaThreadState *thread)
{
    for (uint32_t at = thread->depth; at > 0; at--)
        if (!thread->entries[at - 1].glance)
            return thread->entries[at - 1].node;
    return PA_ROOT;
}

static void publish_top(PaThreadState *thread)
{
    const PaEntry *top = thread->depth ? &thread->entries[thread->depth - 1] : NULL;
    thread->header->top = top ? top->node : PA_ROOT;
    pa_thread.frame = top ? top->frame : UINT64_MAX;
}

/* Two words change, so the header holds the count meanwhile, in case the process is killed between them. */
static void set_countdown(PaThreadState *thread, uint32_t slot, int64_t entries)
{
    PaRecord *record = &thread->records[slot];
    int64_t down = record->front.down;
    thread->header->held_entries = record->granted - down;
    pa_sys_order();
    thread->header->held = slot + 1;
    pa_sys_add(&record->granted, entries - down);
    pa_sys_add(&record->front.down, entries - down);
    thread->header->held = 0;
}

void pa_timing_look_again(PaThreadState *thread, uint32_t slot)
{
    PaRecord *record = &thread->records[slot];
    int64_t down = record->front.down;
    if (down <= 0)
        return;
    record->grant = down < record->grant ? record->grant - down : 0;
    set_countdown(thread, slot, 0);
}

static void open_record(PaRecord *record, PaEntry *entry, uint64_t mark)
{
    entry->outermost = !pa_record_is_open(record);
    entry->outer_mark = record->front.mark;
    if (entry->outermost)
        record->covered -= pa_record_work(record) - (record->depth == 0);
    if (record->exit == PA_EXIT_MARK)
        record->front.mark = mark;
    else if (entry->outermost)
        pa_sys_add(&record->front.sum, PA_TIMED);
}

static void close_record(PaRecord *record, const PaEntry *entry)
{
    if (record->exit == PA_EXIT_MARK)
        record->front.mark = entry->outer_mark;
    else if (entry->outermost)
        pa_sys_add(&record->front.sum, PA_TIMED);
    if (entry->outermost)
        record->covered += pa_record_work(record);
}

void pa_timing_pop(PaThreadState *thread, bool seen)
{
    const PaEntry *entry = &thread->entries[--thread->depth];
    PaRecord *record = &thread->records[entry->slot];
    uint64_t ticks = thread->header->clock - entry->start;
    if (entry->counted)
        pa_counters_stop(thread, entry->slot, thread->readings[thread->depth]);
    close_record(record, entry);
    publish_top(thread);
    if (pa_process.header->traced)
        pa_trace_add(thread, entry->slot, entry->start, ticks);
    if (!seen)
        return;
    int64_t credit = record->credit + (int64_t)(ticks >> CREDIT_SHIFT);
    record->credit = (int32_t)(credit < MAX_FEES * fee() ? credit : MAX_FEES * fee());
    if (credit > 0)
        pa_timing_look_again(thread, entry->slot);
}

void pa_timing_unwind_below(PaThreadState *thread, uint64_t frame)
{
    while (thread->depth) {
        uint64_t top = thread->entries[thread->depth - 1].frame;
        /* A handler's stack may lie above the one that it interrupted, whose frames are still there. */
        if (top >= frame ||
            (pa_thread_on_other_stack(frame - 1, top - 1) && pa_thread_on_other_stack(frame - 1, 0)))
            return;
        pa_timing_pop(thread, false);
    }
}

void pa_timing_unwind(PaThreadState *thread, const PaSpot *spot, unsigned depth)
{
    pa_timing_unwind_below(thread, spot->frame);
    while (thread->depth) {
        const PaEntry *top = &thread->entries[thread->depth - 1];
        bool same_function = top->slot - thread->records[top->slot].record == spot->slot - spot->record;
        if (top->frame != spot->frame || (same_function && top->depth < depth))
            return;
        pa_timing_pop(thread, same_function);
    }
}

void pa_timing_leave(PaThreadState *thread, const PaSpot *spot)
{
    pa_timing_unwind(thread, spot, spot->depth + 1U);
    const PaEntry *top = thread->depth ? &thread->entries[thread->depth - 1] : NULL;
    if (top && top->frame == spot->frame && top->slot == spot->slot)
        pa_timing_pop(thread, true);
}

static void push(PaThreadState *thread, const PaSpot *spot, uint32_t node, bool glance)
{
    PaEntry *entry = &thread->entries[thread->depth];
    entry->frame = spot->frame;
    entry->slot = spot->slot;
    entry->node = node;
    entry->depth = spot->depth;
    entry->glance = glance;
    open_record(&thread->records[spot->slot], entry, spot->mark);
    entry->counted =
        pa_process.counting && entry->outermost && pa_counters_start(thread, thread->readings[thread->depth]);
    entry->start = pa_sys_ticks();
    thread->cells[node].values[1]++;
    pa_sys_order();
    thread->depth++;
    publish_top(thread);
}

/* The length varies, so that looks do not fall in step with the program. */
static uint32_t choose_grant(const PaThreadState *thread, int64_t entries, bool within_budget)
{
    uint64_t grant = 4 + (within_budget ? entries / 8 : entries * 2);
    grant = grant < MAX_GRANT ? grant : MAX_GRANT;
    return grant / 2 + pa_sys_mix(thread->header->clock, entries) % grant;
}

void pa_timing_enter(PaThreadState *thread, const PaSpot *spot, uint32_t node)
{
    PaRecord *record = &thread->records[spot->slot];
    int64_t entries = record->granted - record->front.down;
    bool timed = node && record->exit != PA_EXIT_NONE && thread->depth < PA_MAX_ENTRIES;
    bool within_budget = pa_timing_within_budget(thread), glance = record->grant && record->credit <= 0;
    int64_t credit = (record->credit > 0 ? record->credit : 0) - fee();
    bool next_timed = credit > 0 || entries < (within_budget ? plan()->first : ALWAYS_TIMED);
    record->credit = (int32_t)credit;
    record->grant = timed && next_timed ? 0 : choose_grant(thread, entries, within_budget);
    set_countdown(thread, spot->slot, record->grant);
    if (timed)
        push(thread, spot, node, glance);
}

void pa_timing_adopt(PaThreadState *thread, uint32_t position, uint64_t frame, uint32_t slot)
{
    PaRecord *record = &thread->records[slot];
    uint32_t node = pa_cells_child(thread, position ? thread->entries[position - 1].node : PA_ROOT, slot);
    if (!node || thread->depth == PA_MAX_ENTRIES || record->depth == UINT8_MAX)
        return;
    for (uint32_t at = thread->depth++; at > position; at--) {
        pa_sys_copy(&thread->entries[at], &thread->entries[at - 1], sizeof(PaEntry));
        if (thread->entries[at].counted)
            pa_sys_copy(thread->readings[at], thread->readings[at - 1], sizeof *thread->readings);
    }
    PaEntry *entry = &thread->entries[position];
    entry->frame = frame;
    entry->slot = slot;
    entry->node = node;
    entry->depth = record->depth;
    entry->glance = entry->counted = false;
    entry->start = position + 1 < thread->depth ? entry[1].start : thread->header->clock;
    /* The frame register's value is not known here, and with a mark of 0 every exit takes the slow path. */
    open_record(record, entry, 0);
    for (uint32_t at = position + 1; at < thread->depth; at++) {
        node = pa_cells_child(thread, thread->entries[at - 1].node, thread->entries[at].slot);
        thread->entries[at].node = node ? node : thread->entries[at].node;
    }
    publish_top(thread);
}
