#include "runtime/life.h"

#include "runtime/calls.h"
#include "runtime/cells.h"
#include "runtime/counters.h"
#include "runtime/folder.h"
#include "runtime/module.h"
#include "runtime/pause.h"
#include "runtime/process.h"
#include "runtime/sampler.h"
#include "runtime/scopes.h"
#include "runtime/stack.h"
#include "runtime/timing.h"
#include "runtime/trace.h"

#include <errno.h>
#include <pthread.h>

enum { MAX_BUILDS = 4096 };

typedef struct {
    const char *start, *end;
    uint64_t build;
    uint32_t flags;
    const char *directory;
} Module;

static struct {
    bool hooked, keyed;
    pthread_key_t key;
    uint32_t build_count;
    uint64_t builds[MAX_BUILDS]; /* for the file of a fork's child */
} life;

static void start_thread(void *directory)
{
    if (pa_thread.state)
        return;
    pa_thread_lock();
    bool first = !pa_process.header;
    pa_process_open(directory);
    pa_thread_unlock();
    PaThreadState *thread = pa_thread_open();
    for (uint32_t i = 0; first && i < life.build_count; i++)
        pa_cells_get(thread, PA_CELL_BUILD, 0, 0, life.builds[i]);
    if (first && !pa_process.header->forked)
        pa_scopes_configure();
    if (life.keyed)
        pthread_setspecific(life.key, thread);
    pa_sampler_fit(thread);
    pa_timing_resume(thread);
}

static void forget_parent(void)
{
    PaMask mask = pa_sys_block();
    bool has_events = pa_counters_forget();
    pa_thread_forget_all();
    pa_process_forget();
    if (!has_events)
        pa_process_lose(PA_LOSS_EVENTS);
    pa_trace_forget();
    pa_sys_unblock(mask);
}

/* A probe in an earlier handler of the child may have noticed the fork already. */
static void after_fork(void)
{
    if (!*pa_process.same_process || !pa_process.header || pa_process.header->pid != PA_SYS(SYS_getpid))
        forget_parent();
}

PaThreadState *pa_life_start(void)
{
    if (pa_thread.early) {
        pa_process_lose(PA_LOSS_EARLY);
        return NULL;
    }
    if (!*pa_process.same_process)
        forget_parent();
    if (!pa_thread.state)
        pa_thread_aside(start_thread, NULL);
    return pa_thread.state;
}

/* Does the work of a call from the program, which may come in the midst of the runtime's own. */
static void run(void (*work)(void *), void *argument)
{
    uintptr_t busy = pa_thread.busy;
    int error = errno;
    pa_thread.busy = busy ? busy : (uintptr_t)__builtin_dwarf_cfa();
    if (!*pa_process.same_process)
        forget_parent();
    pa_thread_aside(work, argument);
    pa_thread.busy = busy;
    errno = error;
}

static void close_entries(PaThreadState *thread)
{
    pa_timing_pause(thread);
    while (thread->depth)
        pa_stack_remove(thread, &thread->entries[thread->depth - 1]);
}

static void end_thread(void *unused)
{
    (void)unused;
    PaThreadState *thread = pa_thread.state;
    if (!thread)
        return;
    close_entries(thread);
    pa_sampler_stop(thread);
    pa_counters_close(thread);
    pa_thread_close(thread);
    pa_process_calibrate();
}

/* Later destructors may still run probes, which go on counting. */
static void at_thread_exit(void *unused)
{
    run(end_thread, unused);
}

static void end_process(void *unused)
{
    (void)unused;
    if (!pa_process.header)
        return;
    if (pa_thread.state)
        close_entries(pa_thread.state);
    pa_process_calibrate();
    pa_process.header->end = pa_pause_clock(pa_sys_ticks());
}

__attribute__((destructor(101))) static void at_exit(void)
{
    if (pa_process.header)
        run(end_process, NULL);
}

static bool is_map(const Module *module, const char *at)
{
    const PaMapHeader *header = (const PaMapHeader *)at;
    size_t left = module->end - at;
    for (size_t i = 0; i < sizeof header->magic; i++)
        if (header->magic[i] != PA_MAP_MAGIC[i])
            return false;
    return header->size >= sizeof *header && header->size <= left && header->size % 8 == 0;
}

static void survey(Module *module)
{
    /* The linker may leave padding between the maps. */
    for (const char *at = module->start; at + sizeof(PaMapHeader) <= module->end;) {
        const PaMapHeader *header = (const PaMapHeader *)at;
        if (!is_map(module, at)) {
            at += 8;
            continue;
        }
        module->build = pa_sys_mix(module->build, header->id);
        module->flags |= header->flags;
        if (header->directory > 1)
            module->directory = (const char *)(header + 1);
        at += header->size;
    }
}

static void remember_build(uint64_t build)
{
    pa_thread_lock();
    uint32_t at = 0;
    while (at < life.build_count && life.builds[at] != build)
        at++;
    if (at == life.build_count && at < MAX_BUILDS)
        life.builds[life.build_count++] = build;
    pa_thread_unlock();
}

static void add_module(void *argument)
{
    const Module *module = argument;
    start_thread((void *)module->directory);
    PaThreadState *thread = pa_thread.state;
    pa_timing_pause(thread);
    pa_process.ranges |= (module->flags & PA_MAP_HAS_RANGES) != 0;
    pa_folder_store_maps(module->build, module->start, module->end - module->start);
    pa_cells_get(thread, PA_CELL_BUILD, 0, 0, module->build);
    remember_build(module->build);
    pa_calls_forget_addresses();
    pa_counters_load(thread);
    pa_process_calibrate();
    pa_timing_resume(thread);
}

void pa_register(const void *start, const void *end)
{
    Module module = {start, end, 0, 0, NULL};
    pa_module_allow();
    survey(&module);
    if (!module.build)
        return;
    /* These may call malloc, so they wait for a constructor. */
    if (!__atomic_exchange_n(&life.hooked, true, __ATOMIC_RELAXED)) {
        life.keyed = pthread_key_create(&life.key, at_thread_exit) == 0;
        pthread_atfork(NULL, NULL, after_fork);
    }
    run(add_module, &module);
}
