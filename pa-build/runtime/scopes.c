#include "runtime/scopes.h"

#include "include/pa-profiling.h"
#include "runtime/cells.h"
#include "runtime/folder.h"
#include "runtime/functions.h"
#include "runtime/path.h"
#include "runtime/process.h"
#include "runtime/records.h"
#include "runtime/text.h"
#include "runtime/timing.h"
#include "runtime/visit.h"

enum { MAX_NAME = 255, MAX_GROUPS = 1024, ENTRIES_PER_LOOK = 64 };

/* Without the blanks that Fortran pads with. */
typedef struct {
    const char *text;
    size_t length;
    uint64_t id, group; /* hashes of the whole, and of what stands before the first '/' */
} Name;

typedef struct {
    PaThreadState *thread;
    Name name;
    long slot;
    PaCursor caller;
    uint32_t node;
} Opening;

static struct {
    bool others_off; /* the groups that are not listed */
    bool warned;
    unsigned count;
    struct {
        uint64_t id;
        bool on;
    } list[MAX_GROUPS];
} groups;

static void read_name(Name *name, const char *text, ptrdiff_t length)
{
    name->text = text ? text : "";
    name->length = length < 0 || !text ? pa_text_length(name->text) : (size_t)length;
    while (name->length && name->text[name->length - 1] == ' ')
        name->length--;
    name->length = name->length < MAX_NAME ? name->length : MAX_NAME;
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    name->group = 0;
    for (size_t i = 0; i < name->length; i++) {
        if (name->text[i] == '/' && !name->group)
            name->group = hash | 1;
        hash = (hash ^ (unsigned char)name->text[i]) * UINT64_C(0x100000001b3);
    }
    name->id = hash | 1;
    name->group = name->group ? name->group : name->id;
}

static unsigned find_group(uint64_t id)
{
    unsigned at = 0;
    while (at < __atomic_load_n(&groups.count, __ATOMIC_ACQUIRE) && groups.list[at].id != id)
        at++;
    return at;
}

static bool is_on(const Name *name)
{
    unsigned at = find_group(name->group);
    return at < groups.count ? groups.list[at].on : !groups.others_off;
}

typedef struct {
    Name name;
    bool on;
} Switch;

static void set_group(void *argument)
{
    const Switch *change = argument;
    pa_thread_lock();
    unsigned at = find_group(change->name.group);
    if (at < MAX_GROUPS) {
        groups.list[at].id = change->name.group;
        groups.list[at].on = change->on;
        __atomic_store_n(&groups.count, groups.count + (at == groups.count), __ATOMIC_RELEASE);
    }
    pa_thread_unlock();
    if (at == MAX_GROUPS && !__atomic_exchange_n(&groups.warned, true, __ATOMIC_RELAXED))
        pa_folder_warn("only 1,024 groups can be switched", NULL);
}

void pa_scopes_configure(void)
{
    const char *list = pa_text_variable("PA_GROUPS");
    for (size_t length = 0; list && *list; list += length + (list[length] == ',')) {
        while (*list == ' ')
            list++;
        Switch change;
        change.on = *list != '-';
        list += !change.on;
        for (length = 0; list[length] && list[length] != ',';)
            length++;
        read_name(&change.name, list, (ptrdiff_t)length);
        groups.others_off |= change.on && length;
        set_group(&change);
    }
}

static void add_scope(void *argument)
{
    Opening *opening = argument;
    PaThreadState *thread = opening->thread;
    opening->slot = pa_functions_add_scope(opening->name.id);
    PaCell *cell = opening->slot < 0 ? NULL : pa_cells_get(thread, PA_CELL_SCOPE, 0, 0, opening->name.id);
    if (!cell) {
        opening->slot = -1;
        return;
    }
    cell->values[2] = pa_cells_add_text(thread, opening->name.text, opening->name.length);
    PaRecordName name = {opening->name.id, 0, 0, 0, PA_EXIT_MARK};
    pa_records_name(thread, opening->slot, &name);
}

static void find_callers(void *argument)
{
    Opening *opening = argument;
    opening->node = pa_path_callers(opening->thread, &opening->caller, true);
}

/* The loops around a scope may be untimed. The stack shows them, and is read again now and then. */
static uint32_t find_node(Opening *opening, const uintptr_t *frame)
{
    PaThreadState *thread = opening->thread;
    PaCell *known = pa_cells_get(thread, PA_CELL_FOLD, thread->header->top, opening->slot, frame[1]);
    if (!known)
        return 0;
    if (known->values[1]++ % ENTRIES_PER_LOOK == 0) {
        pa_sys_zero(&opening->caller, sizeof opening->caller);
        opening->caller.registers[PA_DWARF_RBP] = frame[0];
        opening->caller.registers[PA_DWARF_PC] = frame[1];
        opening->caller.registers[PA_DWARF_RSP] = (uintptr_t)(frame + 2);
        pa_thread_aside(find_callers, opening);
        known->values[0] =
            pa_cells_child(thread, opening->node ? opening->node : thread->header->top, opening->slot);
    }
    return known->values[0];
}

/* The token is the slot plus 1, or 0 if the entry is not timed. */
unsigned pa_scope_open(const char *name, ptrdiff_t length, const void *frame)
{
    Opening opening;
    bool nested = false, timed = false;
    const uintptr_t *own_frame = __builtin_frame_address(0);
    read_name(&opening.name, name, length);
    PaThreadState *thread = opening.thread = pa_visit_begin((uintptr_t)(own_frame + 2), &nested);
    if (!thread)
        return 0;
    opening.slot = -1;
    if (is_on(&opening.name)) {
        opening.slot = pa_functions_find_scope(opening.name.id);
        if (opening.slot < 0 || !thread->records[opening.slot].map)
            pa_thread_aside(add_scope, &opening);
    }
    if (opening.slot >= 0)
        pa_sys_add(&thread->records[opening.slot].granted, 1);
    if (opening.slot >= 0 && !nested) {
        pa_timing_unwind_below(thread, (uintptr_t)(own_frame + 2) + 1);
        timed = pa_timing_open_scope(thread, opening.slot, find_node(&opening, own_frame), (uintptr_t)frame);
    }
    pa_visit_end(thread, nested);
    return timed ? opening.slot + 1 : 0;
}

void pa_scope_close(unsigned token, const void *frame)
{
    bool nested = false;
    PaThreadState *thread = pa_visit_begin((uintptr_t)__builtin_dwarf_cfa(), &nested);
    if (thread && !nested)
        pa_timing_close_scope(thread, token - 1, (uintptr_t)frame);
    if (thread)
        pa_visit_end(thread, nested);
}

static void warn_of_stop(void *argument)
{
    const Name *name = argument;
    char text[MAX_NAME + 1];
    pa_sys_copy(text, name->text, name->length);
    text[name->length] = '\0';
    pa_folder_warn("pa_stop names a scope that this thread has not started", text);
}

void pa_scope_close_named(const char *name, ptrdiff_t length)
{
    Name scope;
    bool nested = false;
    read_name(&scope, name, length);
    PaThreadState *thread = pa_visit_begin((uintptr_t)__builtin_dwarf_cfa(), &nested);
    if (!thread)
        return;
    long slot = pa_functions_find_scope(scope.id);
    bool closed = nested || (slot >= 0 && pa_timing_close_scope(thread, slot, 0));
    /* It may rightly be missing if its group was off when it started, or it started before a fork. */
    bool expected =
        find_group(scope.group) == groups.count && !groups.others_off && !pa_process.header->forked;
    if (!closed && expected && !__atomic_exchange_n(&groups.warned, true, __ATOMIC_RELAXED))
        pa_thread_aside(warn_of_stop, &scope);
    pa_visit_end(thread, nested);
}

void pa_scope_switch(const char *group, ptrdiff_t length, int on)
{
    Switch change;
    bool nested = false;
    change.on = on;
    read_name(&change.name, group, length);
    PaThreadState *thread = pa_visit_begin((uintptr_t)__builtin_dwarf_cfa(), &nested);
    if (!thread)
        return;
    pa_thread_aside(set_group, &change);
    pa_visit_end(thread, nested);
}
