/* A thread's space is one reservation:
 *
 *     guard | signal stack | work stack | PaThreadState | dummy | records | cells | skips | slices
 *                                                       ^ pa_thread.base */
#include "runtime/thread.h"

#include "runtime/folder.h"
#include "runtime/pause.h"
#include "runtime/process.h"

#include <cpuid.h>
#include <errno.h>
#include <sys/mman.h>

enum {
    STACK_SIZE = 2 << 20, /* Valgrind takes a smaller jump of the stack pointer for a large frame */
    BELOW_STATE = PA_PAGE + 2 * STACK_SIZE,
    STATE_SIZE = (sizeof(PaThreadState) + PA_PAGE - 1) / PA_PAGE * PA_PAGE,
    OWN_ZONES = 256, /* later threads take over the zones of ended ones, which bounds the file */
};

typedef enum { SAVE_NOTHING, SAVE_FXSAVE, SAVE_XSAVE } Save;

/* In stubs.S. A NULL `stack` keeps the present one. */
void pa_switch(void (*work)(void *), void *argument, void *stack, Save save);

/* What probes of threads that are not started count in. It only ever sends them to the slow path. */
static _Alignas(PA_PAGE) char nowhere[PA_DUMMY_SIZE + PA_RECORDS_SIZE];

_Thread_local PaLocal pa_thread = {.words = {.base = nowhere, .frame = UINT64_MAX}};

static struct {
    int lock;
    PaThreadState *all, *ended;
    unsigned opened;
    Save save;
    bool warned;
} threads;

void pa_thread_stand_in(void)
{
    if (pa_thread.words.base == nowhere)
        return;
    pa_sys_zero(&pa_thread, sizeof pa_thread);
    pa_thread.words.base = nowhere;
    pa_thread.words.frame = UINT64_MAX;
    pa_thread.early = true;
}

void pa_thread_lock(void)
{
    pa_sys_lock(&threads.lock);
}

void pa_thread_unlock(void)
{
    pa_sys_unlock(&threads.lock);
}

static char *base_of(PaThreadState *thread)
{
    return (char *)thread + STATE_SIZE;
}

static void unmap(PaThreadState *thread)
{
    PA_SYS(SYS_munmap, (char *)thread - BELOW_STATE, BELOW_STATE + thread->size);
}

static PaThreadState *reserve_space(void)
{
    size_t size = STATE_SIZE + PA_DUMMY_SIZE + PA_RECORDS_SIZE + PA_CELLS_SIZE + PA_SKIPS_SIZE +
                  pa_process_trace_limit();
    char *space = pa_sys_reserve(NULL, BELOW_STATE + size);
    if (!space)
        return NULL;
    PA_SYS(SYS_mprotect, space, PA_PAGE, PROT_NONE);
    PaThreadState *thread = (PaThreadState *)(space + BELOW_STATE);
    thread->size = size;
    thread->records = (PaRecord *)(base_of(thread) + PA_DUMMY_SIZE);
    thread->cells = (PaCell *)((char *)thread->records + PA_RECORDS_SIZE);
    thread->header = (PaThreadHeader *)thread->cells;
    thread->skips = (PaSkip *)((char *)thread->cells + PA_CELLS_SIZE);
    thread->slices = (PaRunSlice *)((char *)thread->skips + PA_SKIPS_SIZE);
    return thread;
}

/* Takes a thread off the list of ended ones if none of its code can run any more. */
static PaThreadState *take_dead(void)
{
    long pid = PA_SYS(SYS_getpid);
    for (PaThreadState **link = &threads.ended; *link; link = &(*link)->next_ended) {
        PaThreadState *thread = *link;
        if (pid == pa_process.header->pid && PA_SYS(SYS_tgkill, pid, thread->tid, 0) == -ESRCH) {
            *link = thread->next_ended;
            return thread;
        }
    }
    return NULL;
}

/* Returns a space to its first state. The stacks stay, since the caller may be running on them. */
static void wipe(PaThreadState *thread)
{
    size_t spared = offsetof(PaThreadState, kept);
    pa_sys_reserve((char *)thread + PA_PAGE, thread->size - PA_PAGE);
    pa_sys_zero((char *)thread + spared, PA_PAGE - spared);
    pa_sys_zero(thread->grown, sizeof thread->grown);
    pa_sys_zero(&thread->sampler, sizeof thread->sampler);
    pa_sys_zero(&thread->counters, sizeof thread->counters);
    thread->depth = thread->link_count = thread->link_capacity = 0;
}

static PaThreadState *find_space(void)
{
    pa_thread_lock();
    PaThreadState *thread = take_dead();
    if (thread && threads.opened < OWN_ZONES) {
        wipe(thread);
    } else if (!thread && (thread = reserve_space())) {
        thread->next = threads.all;
        threads.all = thread;
    }
    if (!threads.save) {
        unsigned a, b, c, d;
        __cpuid(1, a, b, c, d);
        threads.save = c & bit_OSXSAVE ? SAVE_XSAVE : SAVE_FXSAVE;
        PA_SYS(SYS_madvise, nowhere, sizeof nowhere, MADV_NOHUGEPAGE);
    }
    pa_thread_unlock();
    return thread;
}

static void run_aside(void (*work)(void *), void *argument, Save save)
{
    pa_thread.aside = true;
    pa_switch(work, argument, pa_thread.space, save);
    pa_thread.aside = false;
}

bool pa_thread_aside(void (*work)(void *), void *argument)
{
    if (pa_thread.aside) {
        /* libc may have called probed code, such as the program's own malloc. */
        pa_switch(work, argument, NULL, threads.save);
        return true;
    }
    if (pa_thread.refused)
        return false;
    PaMask mask = pa_sys_block();
    pa_thread.exposed = !mask.blocked;
    if (!pa_thread.space)
        pa_thread.space = find_space();
    if (pa_thread.space) {
        run_aside(work, argument, threads.save);
    } else {
        pa_thread.refused = true;
        pa_process_lose(PA_LOSS_MEMORY);
        if (!__atomic_exchange_n(&threads.warned, true, __ATOMIC_RELAXED))
            pa_folder_warn("a thread is not measured", "there is no address space for it");
    }
    pa_sys_unblock(mask);
    return !pa_thread.refused;
}

void pa_thread_aside_in_handler(void (*work)(void *), void *argument)
{
    run_aside(work, argument, SAVE_NOTHING);
}

typedef struct {
    PaThreadState *thread;
    PaZone zone;
    unsigned chunk;
} Growth;

static void back_chunk(void *argument)
{
    const Growth *growth = argument;
    PaThreadState *thread = growth->thread;
    if (growth->chunk >= PA_CHUNKS || thread->grown[growth->zone] >> growth->chunk & 1)
        return;
    char *zones[PA_ZONES] = {(char *)thread->cells, (char *)thread->skips, (char *)thread->slices};
    uint64_t start = pa_chunk_start(growth->chunk);
    uint32_t page = pa_folder_back(zones[growth->zone] + start, pa_chunk_start(growth->chunk + 1) - start);
    if (!page)
        pa_process_lose(PA_LOSS_FILE);
    thread->header->pages[growth->zone][growth->chunk] = page;
    thread->grown[growth->zone] |= 1U << growth->chunk;
}

void pa_thread_grow(PaThreadState *thread, PaZone zone, uint64_t start, uint64_t end)
{
    for (Growth growth = {thread, zone, pa_chunk_of(start)}; growth.chunk <= pa_chunk_of(end - 1);
         growth.chunk++)
        if (!(thread->grown[zone] >> growth.chunk & 1))
            pa_thread_aside(back_chunk, &growth);
}

static void open_zones(PaThreadState *thread)
{
    PaThreadHeader *header = thread->header;
    thread->cells[PA_ROOT].kind = PA_CELL_NODE;
    header->cell_count = PA_ROOT + 1;
    header->top = PA_ROOT;
    pa_thread_grow(thread, PA_ZONE_CELLS, 0, PA_PAGE);
    pa_thread_lock();
    threads.opened++;
    header->paused = pa_pause_is_on();
    if (header->pages[PA_ZONE_CELLS][0]) {
        header->previous = pa_process.header->last_thread;
        pa_sys_order();
        pa_process.header->last_thread = header->pages[PA_ZONE_CELLS][0];
    }
    pa_thread_unlock();
}

stack_t pa_thread_signal_stack(PaThreadState *thread)
{
    return (stack_t){(char *)thread - 2 * STACK_SIZE, 0, STACK_SIZE};
}

PaThreadState *pa_thread_open(void)
{
    PaThreadState *thread = pa_thread.space;
    thread->began = thread->header->clock = pa_pause_clock(pa_sys_ticks());
    thread->spent = thread->next_chores = 0;
    thread->counters.state = 0;
    thread->header->ended = false;
    thread->header->threads++;
    if (!thread->grown[PA_ZONE_CELLS])
        open_zones(thread);
    pa_thread.words.base = base_of(thread);
    pa_thread.state = thread;
    return thread;
}

void pa_thread_close(PaThreadState *thread)
{
    thread->header->ended = true;
    thread->tid = PA_SYS(SYS_gettid);
    pa_thread_lock();
    thread->next_ended = threads.ended;
    threads.ended = thread;
    pa_thread_unlock();
}

void pa_thread_each(void (*visit)(PaThreadState *))
{
    for (PaThreadState *thread = threads.all; thread; thread = thread->next)
        visit(thread);
}

void pa_thread_forget_all(void)
{
    for (PaThreadState *thread = threads.all, *next; thread; thread = next) {
        next = thread->next;
        if (thread != pa_thread.space)
            unmap(thread);
    }
    threads.lock = 0;
    threads.opened = 0;
    threads.ended = NULL;
    threads.all = pa_thread.space;
    if (pa_thread.space) {
        pa_thread.space->next = NULL;
        wipe(pa_thread.space);
    }
    pa_thread.state = NULL;
    pa_thread.links = NULL;
    pa_thread.words.frame = UINT64_MAX;
}

bool pa_thread_is_busy(uintptr_t stack)
{
    uintptr_t busy = pa_thread.busy;
    return busy && (stack < busy || pa_thread.aside || pa_thread_on_other_stack(stack, busy));
}

bool pa_thread_on_other_stack(uintptr_t a, uintptr_t b)
{
    stack_t stack = {NULL, 0, 0};
    PA_SYS(SYS_sigaltstack, NULL, &stack);
    return (a - (uintptr_t)stack.ss_sp < stack.ss_size) != (b - (uintptr_t)stack.ss_sp < stack.ss_size);
}
