/* A part pays a fee for each timed entry and earns the entry's length. While it has credit, every entry is
 * timed. Without, a countdown lets entries pass, in numbers that grow with those so far. */
#include "runtime/timing.h"

#include "runtime/pause.h"
#include "runtime/process.h"
#include "runtime/stack.h"

enum {
    CREDIT_SHIFT = 8, /* credit counts in units of 256 ticks */
    FEE = 256,        /* some 25 microseconds, a few hundred times the cost of timing */
    FEE_WITH_EVENTS = 4096,
    OVER_BUDGET = 8, /* what the fee is multiplied by */
    MAX_EARNED = 64, /* fees for one entry, which may be long only because the thread was preempted */
    MAX_FEES = 4096,
    ALWAYS_TIMED = 2, /* first entries, whatever the budget */
    BUDGET_SHIFT = 9, /* the runtime's share of the time is 1/512 */
    MAX_CHARGE = 1 << 16,
    USUAL_SAMPLE = 1 << 15,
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
    uint64_t now = pa_pause_clock(pa_sys_ticks()), before = header->clock;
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

/* The kernel's tick both sends a sample and ends a time slice, so the wait for a core tends to fall inside
 * the handler. It is the program's. Samples come at their own pace, so only a slow one counts against the
 * budget. */
void pa_timing_resume_after_sample(PaThreadState *thread)
{
    uint64_t ticks = advance(thread->header), own = ticks < 4 * MAX_CHARGE ? ticks : USUAL_SAMPLE;
    thread->header->probe_ticks += own;
    thread->cells[thread->header->top].values[0] += ticks - own;
    thread->spent += own > USUAL_SAMPLE ? own - USUAL_SAMPLE : 0;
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

/* In recursion the outermost entry earns for all: the inner ones would earn the same time again and again. */
static void finish(PaThreadState *thread, PaEntry *entry)
{
    uint32_t slot = entry->slot;
    PaRecord *record = &thread->records[slot];
    uint64_t ticks = pa_pause_state ? pa_sys_ticks() - entry->ticks : thread->header->clock - entry->start;
    int64_t earned = entry->outermost ? (int64_t)ticks >> CREDIT_SHIFT : 0;
    int64_t credit = record->credit + (earned < MAX_EARNED * fee() ? earned : MAX_EARNED * fee());
    pa_stack_remove(thread, entry);
    record->credit = (int32_t)(credit < MAX_FEES * fee() ? credit : MAX_FEES * fee());
    if (credit > 0)
        pa_timing_look_again(thread, slot);
}

/* Such an entry ended at some unknown time before, so it earns nothing. */
void pa_timing_unwind_below(PaThreadState *thread, uint64_t frame)
{
    while (pa_thread.words.frame < frame) {
        PaEntry *top = pa_stack_top(thread, true);
        /* A handler's stack may lie above the one that it interrupted, whose frames are still there. */
        if (!top ||
            (pa_thread_on_other_stack(frame - 1, top->frame - 1) && pa_thread_on_other_stack(frame - 1, 0)))
            return;
        pa_stack_remove(thread, top);
    }
}

void pa_timing_unwind(PaThreadState *thread, const PaSpot *spot, unsigned depth)
{
    pa_timing_unwind_below(thread, spot->frame);
    for (PaEntry *top; (top = pa_stack_top(thread, false)) && top->frame == spot->frame;) {
        if (top->slot - thread->records[top->slot].record != spot->slot - spot->record)
            pa_stack_remove(thread, top);
        else if (top->depth >= depth)
            finish(thread, top);
        else
            return;
    }
}

void pa_timing_leave(PaThreadState *thread, const PaSpot *spot)
{
    pa_timing_unwind(thread, spot, spot->depth + 1U);
    PaEntry *top = pa_stack_top(thread, false);
    if (top && top->frame == spot->frame && top->slot == spot->slot)
        finish(thread, top);
}

void pa_timing_return(PaThreadState *thread, uint64_t frame)
{
    pa_timing_unwind_below(thread, frame);
    for (PaEntry *top; (top = pa_stack_top(thread, true)) && top->frame == frame;)
        finish(thread, top);
}

bool pa_timing_open_scope(PaThreadState *thread, uint32_t slot, uint32_t node, uint64_t frame)
{
    PaEntry *entry = pa_stack_insert(thread, thread->depth, slot, node);
    if (!entry)
        return false;
    entry->scope = true;
    entry->frame = frame;
    pa_stack_open(thread, entry, 0);
    pa_stack_measure(thread, entry);
    return true;
}

bool pa_timing_close_scope(PaThreadState *thread, uint32_t slot, uint64_t frame)
{
    for (uint32_t at = thread->depth; at > 0; at--) {
        PaEntry *entry = &thread->entries[at - 1];
        if (entry->scope && entry->slot == slot && entry->frame == frame) {
            pa_stack_remove(thread, entry);
            return true;
        }
    }
    return false;
}

/* The length varies, so that looks do not fall in step with the program. */
static uint32_t choose_grant(const PaThreadState *thread, int64_t entries, bool within_budget)
{
    uint64_t grant = within_budget ? 4 + entries / 8 : 32 + entries * 8;
    grant = grant < MAX_GRANT ? grant : MAX_GRANT;
    return grant / 2 + pa_sys_mix(thread->header->clock, entries) % grant;
}

void pa_timing_enter(PaThreadState *thread, const PaSpot *spot, uint32_t node)
{
    PaRecord *record = &thread->records[spot->slot];
    int64_t entries = record->granted - record->front.down;
    bool timed = node && record->exit != PA_EXIT_NONE && thread->depth < PA_MAX_ENTRIES;
    bool within_budget = pa_timing_within_budget(thread), glance = record->grant && record->credit <= 0;
    int64_t credit = (record->credit > 0 ? record->credit : 0) - fee() * (within_budget ? 1 : OVER_BUDGET);
    bool next_timed = credit > 0 || entries < (within_budget ? plan()->first : ALWAYS_TIMED);
    record->credit = (int32_t)credit;
    record->grant = timed && next_timed ? 0 : choose_grant(thread, entries, within_budget);
    set_countdown(thread, spot->slot, record->grant);
    PaEntry *entry = timed ? pa_stack_insert(thread, thread->depth, spot->slot, node) : NULL;
    if (!entry)
        return;
    entry->frame = spot->frame;
    entry->depth = spot->depth;
    entry->glance = glance;
    pa_stack_open(thread, entry, spot->mark);
    pa_stack_measure(thread, entry);
}

void pa_timing_adopt(PaThreadState *thread, uint32_t position, uint64_t frame, uint32_t slot)
{
    uint8_t depth = thread->records[slot].depth;
    PaEntry *entry = depth < UINT8_MAX ? pa_stack_insert(thread, position, slot, 0) : NULL;
    if (!entry)
        return;
    entry->frame = frame;
    entry->depth = depth;
    /* The frame register's value is not known here, and with a mark of 0 every exit takes the slow path. */
    pa_stack_open(thread, entry, 0);
}
