#include "runtime/visit.h"

#include "runtime/life.h"
#include "runtime/process.h"
#include "runtime/sampler.h"
#include "runtime/timing.h"

enum { CHORE_TICKS = 1 << 26 };

PaThreadState *pa_visit_begin(uintptr_t stack, bool *nested)
{
    /* A handler must not wait for a lock that the work it interrupted holds. */
    if (pa_thread.aside && pa_thread.exposed)
        return NULL;
    uintptr_t outer = pa_thread_is_busy(stack) ? pa_thread.busy : 0;
    pa_thread.busy = outer ? outer : stack;
    pa_sys_order();
    *nested = outer;
    PaThreadState *thread = pa_thread.state && *pa_process.same_process ? pa_thread.state : pa_life_start();
    if (!thread)
        pa_thread.busy = outer;
    else if (!outer)
        pa_timing_pause(thread);
    return thread;
}

static void do_chores(void *thread)
{
    pa_process_calibrate();
    pa_sampler_fit(thread);
}

void pa_visit_end(PaThreadState *thread, bool nested)
{
    if (nested)
        return;
    uint64_t age = thread->header->clock - thread->began;
    if (age > thread->next_chores) {
        /* While the thread is young, each doubling of its age improves the clock's rate. */
        thread->next_chores = age + (age < CHORE_TICKS ? age + CHORE_TICKS / 64 : CHORE_TICKS);
        pa_thread_aside(do_chores, thread);
    }
    pa_timing_resume(thread);
    pa_thread.busy = 0;
}
