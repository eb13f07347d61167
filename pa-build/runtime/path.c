#include "runtime/path.h"

#include "runtime/cells.h"
#include "runtime/functions.h"
#include "runtime/module.h"
#include "runtime/stack.h"
#include "runtime/timing.h"

enum { MAX_FRAMES = 64, FRAMES_PER_SAMPLE = 4 };

typedef struct {
    uint64_t low, high; /* the stack pointer, and the caller's; equal if that is not known */
    uintptr_t function;
    PaPlace place;
    int32_t slot;   /* of the innermost part that runs in it, or -1 */
    int32_t served; /* of a part that its code sets up or probes, or -1 */
} Frame;

typedef struct {
    Frame frames[MAX_FRAMES];
    int count;
} Path;

/* The slot of the first record that was used, among those that are `first` plus a bit of `members`; or -1.
 * After a fork, even the parts that are running may have none yet. */
static int32_t find_used(const PaThreadState *thread, const PaPlace *place, uint32_t first, uint32_t members)
{
    for (uint32_t slot = place->function->slot + first; members; slot++, members >>= 1)
        if (members & 1 && thread->records[slot].map)
            return (int32_t)slot;
    return -1;
}

static void find_parts(const PaThreadState *thread, Frame *frame)
{
    const PaPlace *place = &frame->place;
    const PaSpan *span = place->span;
    frame->slot = frame->served = -1;
    if (!span)
        return;
    frame->slot = span->record == PA_NO_RECORD ? find_used(thread, place, 0, place->function->whole)
                                               : find_used(thread, place, span->record, span->twin ? 3 : 1);
    frame->served = find_used(thread, place, span->first_served, span->serves);
}

/* Reads frames until one reaches up to the address `until`. */
static void read_path(const PaThreadState *thread, PaCursor *cursor, uint64_t until, Path *path)
{
    path->count = 0;
    for (bool more = true; more && path->count < MAX_FRAMES;) {
        Frame *frame = &path->frames[path->count++];
        uintptr_t address = pa_unwind_address(cursor);
        pa_functions_locate(address, cursor->interrupted, &frame->place);
        find_parts(thread, frame);
        frame->low = cursor->registers[PA_DWARF_RSP];
        more = pa_unwind_step(cursor);
        frame->high = cursor->registers[PA_DWARF_RSP];
        frame->function = cursor->function ? cursor->function : address;
        more = more && !(frame->low < until && until <= frame->high);
    }
}

static bool holds(const Frame *frame, const PaEntry *entry)
{
    return frame->low < entry->frame && entry->frame <= frame->high;
}

/* The frame of an entry; the number of frames if there is no entry or its frame was not reached. */
static int find_frame(const Path *path, const PaEntry *entry)
{
    int at = 0;
    while (at < path->count && !(entry && holds(&path->frames[at], entry)))
        at++;
    return at;
}

/* An exception or longjmp may have ended an entry, and other calls have taken its place on the stack since.
 */
static void drop_replaced(PaThreadState *thread, const Path *path)
{
    for (;;) {
        PaEntry *top = pa_stack_top(thread, false);
        int at = find_frame(path, top);
        if (at == path->count)
            return;
        const PaKnownFunction *function = path->frames[at].place.function;
        if (function && function->slot == top->slot - thread->records[top->slot].record)
            return;
        pa_stack_remove(thread, top);
    }
}

/* A part that was short may be having a long entry. Without it on the stack, its total would lack the timed
 * entries inside it. */
static void adopt_one(PaThreadState *thread, const Path *path)
{
    const PaEntry *top = pa_stack_top(thread, false);
    if (!top || top->glance)
        return;
    uint32_t position = top - thread->entries;
    for (int at = find_frame(path, top) + 1; at < path->count; at++) {
        const Frame *frame = &path->frames[at];
        if (frame->high <= frame->low || frame->low < path->frames[at - 1].low)
            return;
        while (position && thread->entries[position - 1].frame <= frame->low)
            position--;
        const PaRecord *record = frame->slot < 0 ? NULL : &thread->records[frame->slot];
        if (!record || record->exit != PA_EXIT_MARK || pa_record_is_open(record))
            continue;
        const PaEntry *outer = position ? &thread->entries[position - 1] : NULL;
        bool shared = outer && holds(frame, outer);
        if (!shared || (!outer->scope && outer->depth < record->depth))
            pa_timing_adopt(thread, position, shared ? outer->frame : frame->high, frame->slot);
        return;
    }
}

/* Whether a part encloses the scope that is the innermost timed entry, inside the part `top`. */
static bool is_around_scope(const PaThreadState *thread, const PaEntry *top, uint32_t slot)
{
    for (uint32_t node = thread->header->top; node > (top ? top->node : PA_ROOT);
         node = thread->cells[node].a)
        if (thread->cells[node].b == slot)
            return true;
    return false;
}

/* Follows the parts from the innermost timed entry down to frame `inner`. */
static uint32_t descend(PaThreadState *thread, const Path *path, int inner)
{
    const PaEntry *top = pa_stack_top(thread, false);
    int outer = find_frame(path, top);
    uint32_t node = thread->header->top;
    for (int at = outer < path->count ? outer : path->count - 1; node && at >= inner; at--) {
        int32_t slot = path->frames[at].slot;
        /* In the timed entry's own frame, code of an outer part is only the edge of the entry. */
        if (slot < 0 || (top && at == outer && thread->records[slot].depth <= top->depth))
            continue;
        if (node != thread->header->top || !is_around_scope(thread, top, slot))
            node = pa_cells_child(thread, node, slot);
    }
    return node;
}

static uint64_t top_frame(PaThreadState *thread)
{
    const PaEntry *top = pa_stack_top(thread, false);
    return top ? top->frame : 0;
}

PaCell *pa_path_sample(PaThreadState *thread, PaCursor *cursor)
{
    Path path;
    pa_timing_unwind_below(thread, cursor->registers[PA_DWARF_RSP] + 1);
    /* The frames beyond the innermost timed entry seldom hold news, so a deep stack is read less often. */
    bool whole = thread->sampler.shallow == 0;
    read_path(thread, cursor, whole ? 0 : top_frame(thread), &path);
    thread->sampler.shallow = whole ? path.count / FRAMES_PER_SAMPLE : thread->sampler.shallow - 1;
    drop_replaced(thread, &path);
    adopt_one(thread, &path);

    Frame *innermost = NULL;
    int top = find_frame(&path, pa_stack_top(thread, false));
    for (int at = top < path.count ? top : top - 1; at >= 0; at--) {
        if (path.frames[at].slot >= 0)
            pa_timing_look_again(thread, path.frames[at].slot);
        if (path.frames[at].slot >= 0 || path.frames[at].served >= 0)
            innermost = &path.frames[at];
    }
    /* Further out, set-up code is no context: the parts that it calls would count in a part's total. */
    if (innermost && innermost->served >= 0)
        innermost->slot = innermost->served;
    uint32_t holder = thread->header->top, node = descend(thread, &path, 0);
    if (node == PA_ROOT) {
        uintptr_t address = path.frames[0].function;
        uint32_t module = pa_module_cell(thread, &address);
        return pa_cells_get(thread, PA_CELL_OUTSIDE, holder, module, address);
    }
    uint64_t place = (uint64_t)UINT32_MAX << 32;
    if (innermost)
        place = (uint64_t)innermost->place.span->instruction << 32 | innermost->place.offset;
    return node ? pa_cells_get(thread, PA_CELL_SAMPLE, holder, node, place) : NULL;
}

uint32_t pa_path_callers(PaThreadState *thread, PaCursor *cursor, bool inclusive)
{
    Path path;
    read_path(thread, cursor, top_frame(thread), &path);
    return path.count > 1 || inclusive ? descend(thread, &path, !inclusive) : 0;
}
