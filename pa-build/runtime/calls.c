/* A link's `from` is the function's return address. After a tail jump that address names the caller's caller,
 * so pa_tail leaves a note of the jump, and `from` is a key made of that. The note may be stale: the jump may
 * have gone to code without probes. So the first use of such a key checks where the jump leads. */
#include "runtime/calls.h"

#include "runtime/cells.h"
#include "runtime/functions.h"
#include "runtime/module.h"
#include "runtime/records.h"

_Static_assert(offsetof(PaLink, from) == PA_LINK_FROM && offsetof(PaLink, to) == PA_LINK_TO &&
                   offsetof(PaLink, calls) == PA_LINK_CALLS && offsetof(PaLink, record) == PA_LINK_RECORD &&
                   sizeof(PaLink) == PA_LINK_SIZE,
               "stubs.S knows PaLink");

enum { FIRST_LINKS = 256, MAX_HOPS = 4, LONGEST_STUB = 16, ENDBR64 = 0x1e0ff3 };

typedef struct {
    PaThreadState *thread;
    const PaCode *code;
    uint32_t slot;
    const uint64_t *stack;
} Call;

/* The pointers stay, because a pa_call that has matched the keys may be about to use them. */
static void clear(PaThreadState *thread)
{
    for (uint32_t i = 0; thread->link_count && i < thread->link_capacity; i++)
        thread->links[i].from = thread->links[i].to = 0;
    thread->link_count = 0;
}

void pa_calls_forget_addresses(void)
{
    pa_thread_lock();
    pa_thread_each(clear);
    pa_thread_unlock();
}

static void add_link(PaThreadState *thread, uint64_t from, uint64_t to, uint64_t *calls, PaRecord *record)
{
    pa_thread_lock();
    if (thread->link_count >= thread->link_capacity / 4) {
        clear(thread);
        if (thread->link_capacity < PA_MAX_LINKS)
            thread->link_capacity = thread->link_capacity ? 2 * thread->link_capacity : FIRST_LINKS;
    }
    uint32_t mask = thread->link_capacity - 1;
    uint32_t at = (uint32_t)(((from + 2 * to) * PA_LINK_HASH >> 16) / sizeof(PaLink)) & mask;
    while (thread->links[at].to && (thread->links[at].from != from || thread->links[at].to != to))
        at = (at + 1) & mask;
    PaLink *link = &thread->links[at];
    thread->link_count += !link->to;
    link->calls = calls;
    link->record = record;
    link->from = from;
    link->to = to;
    pa_thread.link_mask = mask * sizeof(PaLink);
    pa_thread.links = thread->links;
    pa_thread_unlock();
}

static int32_t read_distance(const unsigned char *at)
{
    int32_t distance = 0;
    pa_sys_copy(&distance, at, sizeof distance);
    return distance;
}

/* Where the jump at an address goes, be it direct or through the GOT; 0 if there is no such jump. */
static uintptr_t follow_jump(uintptr_t address)
{
    if (!pa_sys_readable(address) || !pa_sys_readable(address + LONGEST_STUB - 8))
        return 0;
    const unsigned char *at = (const unsigned char *)address;
    at += (read_distance(at) & 0xffffff) == ENDBR64 ? 4 : 0;
    at += *at == 0xf2;
    if (*at == 0xeb)
        return (uintptr_t)at + 2 + (signed char)at[1];
    if (*at == 0xe9)
        return (uintptr_t)at + 5 + read_distance(at + 1);
    uintptr_t entry = (uintptr_t)at + 6 + read_distance(at + 2);
    return at[0] == 0xff && at[1] == 0x25 && pa_sys_readable(entry) ? *(const uintptr_t *)entry : 0;
}

static bool tail_jump_leads_to(const PaCode *code)
{
    uintptr_t start = (uintptr_t)pa_functions_follow(&code->fragments[0].start);
    uintptr_t target = pa_thread.tail_target ? pa_thread.tail_target : follow_jump(pa_thread.tail_from);
    for (int hops = 0; target && target != start && hops < MAX_HOPS; hops++)
        target = follow_jump(target);
    return target == start;
}

static PaCell *find_arc(PaThreadState *thread, uintptr_t from, uint32_t slot)
{
    PaPlace place;
    pa_functions_locate(from, false, &place);
    const PaKnownFunction *caller = place.function;
    if (!caller || !caller->whole) {
        uint32_t module = pa_module_cell(thread, &from);
        return pa_cells_get(thread, PA_CELL_FAR_ARC, slot, module, from);
    }
    /* After a fork the caller may have no record yet. */
    PaRecordName name = {caller->map, caller->index, 0, 0, PA_EXIT_MARK};
    if (!thread->records[caller->slot].map)
        pa_records_name(thread, caller->slot, &name);
    return pa_cells_get(thread, PA_CELL_ARC, slot, caller->slot, 0);
}

static void link_call(void *argument)
{
    const Call *call = argument;
    PaThreadState *thread = call->thread;
    uint64_t to = call->stack[0], from = call->stack[1], key = from;
    if (pa_thread.tail_frame == (uintptr_t)&call->stack[2]) {
        uint64_t tail_key = ~(pa_thread.tail_from + (pa_thread.tail_target << 16));
        if (tail_jump_leads_to(call->code)) {
            from = pa_thread.tail_from;
            key = tail_key;
        } else {
            add_link(thread, tail_key, to, NULL, NULL);
        }
        pa_thread.tail_frame = 0;
    }
    PaCell *arc = find_arc(thread, from - 1, call->slot);
    static uint64_t uncounted;
    uint64_t *calls = arc ? &arc->values[0] : &uncounted;
    ++*calls;
    add_link(thread, key, to, calls, &thread->records[call->slot]);
}

void pa_calls_link(PaThreadState *thread, const PaCode *code, uint32_t slot, const uint64_t *stack)
{
    Call call = {thread, code, slot, stack};
    pa_thread_aside(link_call, &call);
}
