#include "runtime/slow.h"

#include "runtime/calls.h"
#include "runtime/cells.h"
#include "runtime/functions.h"
#include "runtime/path.h"
#include "runtime/pause.h"
#include "runtime/process.h"
#include "runtime/records.h"
#include "runtime/stack.h"
#include "runtime/timing.h"
#include "runtime/visit.h"

enum {
    NOP_OFFSET = 3, /* where the displacement stands in the nop that names a site */
    NESTED_GRANT = 64,
    WORTH_PLACING = 16, /* untimed entries that one look stands for */
};

typedef struct {
    PaSaved *saved;
    const PaSite *site;
    const PaCode *code;
    PaThreadState *thread;
    bool nested;
    PaSpot spot;
    uint32_t callers;
} Visit;

static uint64_t stack_at_call(const PaSaved *saved)
{
    return (uintptr_t)(saved + 1);
}

static bool begin(Visit *visit, PaSaved *saved)
{
    visit->saved = saved;
    visit->thread = pa_visit_begin(stack_at_call(saved), &visit->nested);
    return visit->thread;
}

static void add_function(void *argument)
{
    const Visit *visit = argument;
    pa_functions_add(visit->code, visit->site->depth == 0 && visit->site->kind == PA_SITE_ENTER);
}

/* Fills in the site and the spot. False if the function's records have no slots. */
static bool locate(Visit *visit)
{
    const unsigned char *nop = visit->saved->return_address;
    const unsigned char *bytes = nop + NOP_OFFSET;
    uint32_t distance = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    const PaSite *site = visit->site = (const PaSite *)(bytes + 4 + (int32_t)distance);
    visit->code = pa_functions_follow(&site->function);
    const volatile uint64_t *word = pa_functions_follow(&visit->code->word);
    if (!*word && !(pa_process.header->loss & PA_LOSS_RECORDS))
        pa_thread_aside(add_function, visit);

    PaSpot *spot = &visit->spot;
    spot->mark =
        site->frame == PA_RSP ? stack_at_call(visit->saved) + site->skip : visit->saved->registers[PA_RBP];
    spot->frame = spot->mark + site->cfa;
    spot->depth = site->depth;
    spot->record = site->record;
    spot->slot = (*word - PA_DUMMY_SIZE) / PA_RECORD_SIZE + site->record;
    return *word != 0;
}

/* Puts the true R into the probe's register. Returns whether the probe had it already. */
static bool correct_base(Visit *visit)
{
    if (visit->site->base == PA_NO_REGISTER)
        return true;
    PaSpot *spot = &visit->spot;
    uint64_t *base = &visit->saved->registers[visit->site->base];
    uint64_t truth = (uintptr_t)&visit->thread->records[spot->slot - spot->record], way = *base - truth;
    bool right = way == 0 || (visit->site->twin && way == PA_RECORD_SIZE);
    if (!right)
        way = visit->site->twin ? pa_thread.words.way : 0;
    *base = truth + way;
    spot->slot += way / PA_RECORD_SIZE;
    spot->record += way / PA_RECORD_SIZE;
    return right;
}

static void find_callers(void *argument)
{
    static const unsigned char order[PA_DWARF_PC] = {0, 2, 1, 3, 6, 7, 5, 4, 8, 9, 10, 11, 12, 13, 14, 15};
    Visit *visit = argument;
    PaCursor cursor;
    for (unsigned i = 0; i < PA_DWARF_PC; i++)
        cursor.registers[i] = visit->saved->registers[order[i]];
    cursor.registers[PA_DWARF_RSP] = stack_at_call(visit->saved);
    cursor.registers[PA_DWARF_PC] = (uintptr_t)visit->saved->return_address;
    cursor.interrupted = false;
    cursor.readable = 0;
    visit->callers = pa_path_callers(visit->thread, &cursor, false);
}

static void sight(PaThreadState *thread, uint32_t holder, uint32_t node, bool placed, uint32_t entries)
{
    PaCell *cell = entries && node && !pa_pause_is_on()
                       ? pa_cells_get(thread, PA_CELL_SIGHTING, holder, node, placed)
                       : NULL;
    if (cell)
        cell->values[0] += entries;
}

/* Places the entries that a loop's quiet blocks have had since the last look. Their `grant` keeps the count
 * then. */
static void sight_quiet(const Visit *visit, uint32_t holder, uint32_t loop, bool placed)
{
    PaThreadState *thread = visit->thread;
    for (uint32_t bits = loop ? visit->site->quiet : 0; bits; bits &= bits - 1) {
        uint32_t slot = visit->spot.slot + 1 + __builtin_ctz(bits);
        PaRecord *record = &thread->records[slot];
        uint32_t passed = (uint32_t)-record->front.down - record->grant;
        record->grant += passed;
        if (passed)
            sight(thread, holder, pa_cells_child(thread, loop, slot), placed, passed);
    }
}

/* The entry that ends a countdown stands for all that the countdown let pass. */
static void enter(Visit *visit)
{
    PaThreadState *thread = visit->thread;
    const PaRecord *record = &thread->records[visit->spot.slot];
    pa_timing_unwind(thread, &visit->spot, visit->spot.depth);
    uint32_t passed = record->grant + (record->exit == PA_EXIT_NONE);
    visit->callers = pa_thread.words.frame == visit->spot.frame ? thread->header->top : 0;
    if (!visit->callers && passed >= WORTH_PLACING && pa_timing_within_budget(thread))
        pa_thread_aside(find_callers, visit);
    uint32_t node =
        pa_cells_child(thread, visit->callers ? visit->callers : thread->header->top, visit->spot.slot);
    uint32_t holder = pa_timing_holder(thread);
    pa_timing_enter(thread, &visit->spot, node);
    /* The last countdown never ends, and may be the only one. */
    passed += !passed && record->grant;
    sight(thread, holder, node, visit->callers != 0, passed);
    sight_quiet(visit, holder, node, visit->callers != 0);
}

static void leave(const Visit *visit)
{
    PaThreadState *thread = visit->thread;
    const PaEntry *top = pa_stack_top(thread, false);
    if (top && top->slot == visit->spot.slot)
        sight_quiet(visit, pa_timing_holder(thread), top->node, true);
    pa_timing_leave(thread, &visit->spot);
}

/* A trip with no entry before it: the loop was entered before a fork, or in another thread. */
static void join(Visit *visit, PaRecord *record)
{
    PaThreadState *thread = visit->thread;
    pa_timing_unwind(thread, &visit->spot, visit->spot.depth);
    pa_timing_adopt(thread, thread->depth, visit->spot.frame, visit->spot.slot);
    record->covered += pa_record_is_open(record);
}

static PaRecord *record_of(const Visit *visit)
{
    PaRecord *record = &visit->thread->records[visit->spot.slot];
    if (!record->map) {
        const PaMapHeader *map = pa_functions_follow(&visit->code->map);
        PaRecordName name = {map->id, visit->code->index, visit->spot.record, visit->site->depth,
                             visit->site->exit};
        for (uint32_t bits = visit->site->quiet; bits; bits &= bits - 1) {
            unsigned after = 1 + __builtin_ctz(bits);
            PaRecordName block = {name.map, name.function, name.record + after, name.depth + 1, PA_EXIT_NONE};
            pa_records_name(visit->thread, visit->spot.slot + after, &block);
            /* So the first look places it, in case it runs only after the last. */
            record[after].grant = UINT32_MAX;
        }
        pa_records_name(visit->thread, visit->spot.slot, &name);
    }
    return record;
}

/* `counted` is false if the probe counted in memory that was not yet its record. */
static void dispatch(Visit *visit, bool counted)
{
    PaSiteKind kind = visit->site->kind;
    if (kind == PA_SITE_UNWOUND) {
        if (!visit->nested)
            pa_timing_unwind(visit->thread, &visit->spot, visit->spot.depth + 1U);
        return;
    }
    bool first = !visit->thread->records[visit->spot.slot].map;
    PaRecord *record = record_of(visit);
    if (!counted && kind != PA_SITE_LEAVE)
        pa_sys_add(kind == PA_SITE_ENTER ? &record->front.down : &record->front.ticks, -1);
    if (visit->nested) {
        /* The interrupted slow path owns the stack of timed entries, so a handler's parts are only counted.
         */
        if (kind == PA_SITE_ENTER && record->front.down < 0) {
            pa_sys_add(&record->granted, NESTED_GRANT);
            pa_sys_add(&record->front.down, NESTED_GRANT);
        }
    } else if (kind == PA_SITE_ENTER) {
        enter(visit);
    } else if (kind == PA_SITE_LEAVE) {
        leave(visit);
    } else if (first) {
        join(visit, record);
    }
}

void pa_slow_probe(PaSaved *saved)
{
    Visit visit;
    if (!begin(&visit, saved))
        return;
    if (locate(&visit))
        dispatch(&visit, correct_base(&visit));
    pa_visit_end(visit.thread, visit.nested);
}

void pa_slow_call(PaSaved *saved)
{
    Visit visit;
    if (!begin(&visit, saved))
        return;
    if (locate(&visit)) {
        PaRecord *record = record_of(&visit);
        pa_calls_link(visit.thread, visit.code, visit.spot.slot, (const uint64_t *)&saved->return_address);
        pa_sys_add(&record->front.down, -1);
        if (record->front.down < 0)
            dispatch(&visit, true);
    }
    pa_visit_end(visit.thread, visit.nested);
}

static void leave_function(PaSaved *saved, uint64_t frame)
{
    Visit visit;
    if (!begin(&visit, saved))
        return;
    if (!visit.nested)
        pa_timing_return(visit.thread, frame);
    pa_visit_end(visit.thread, visit.nested);
}

void pa_slow_return(PaSaved *saved)
{
    leave_function(saved, stack_at_call(saved) + 8);
}

void pa_slow_tail(PaSaved *saved)
{
    leave_function(saved, stack_at_call(saved) + 16);
}
