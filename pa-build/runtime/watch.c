#include "runtime/watch.h"

#include "runtime/filter.h"
#include "runtime/process.h"
#include "runtime/records.h"
#include "runtime/sampler.h"
#include "runtime/visit.h"

#include <errno.h>
#include <linux/prctl.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/single_threaded.h>
#include <time.h>

enum { ROOM_AHEAD = 1 << 20, MAX_ERRNO = 4095 };

/* The program's own definition wins, in a static link too. */
#define STANDS_IN PA_EXPORT __attribute__((weak))

STANDS_IN int prctl(int option, long b, long c, long d, long e);

static void visit(void (*work)(void *))
{
    bool nested = false;
    PaThreadState *thread = pa_visit_begin((uintptr_t)__builtin_dwarf_cfa(), &nested);
    if (!thread)
        return;
    pa_thread_aside(work, thread);
    pa_visit_end(thread, nested);
}

static void stop_sampler(void *thread)
{
    pa_sampler_stop(thread);
}

static void fit_sampler(void *thread)
{
    pa_sampler_fit(thread);
}

/* The program does not see the stack that the runtime gave to a thread without one. */
static long swap_signal_stack(const stack_t *wanted, stack_t *old)
{
    bool changes = wanted && pa_thread.state;
    if (changes && !pa_sampler_has_room(wanted))
        visit(stop_sampler);
    long result = PA_SYS_UNASKED(SYS_sigaltstack, wanted, old);
    if (result == 0 && old && pa_thread.space && old->ss_sp == pa_thread_signal_stack(pa_thread.space).ss_sp)
        *old = (stack_t){NULL, SS_DISABLE, 0};
    if (changes)
        visit(fit_sampler);
    return result;
}

/* The file may be out of reach from now on. */
static void grow_ahead(void *thread)
{
    pa_records_keep(thread, 0, ROOM_AHEAD / PA_PAGE);
    pa_thread_grow(thread, PA_ZONE_CELLS, 0, ROOM_AHEAD);
    pa_process_calibrate();
}

static void stop_samplers(void *unused)
{
    (void)unused;
    if (pa_process.sampler != PA_SAMPLER_NONE)
        pa_process_lose(PA_LOSS_SAMPLES);
    pa_thread_lock();
    pa_thread_each(pa_sampler_stop);
    pa_thread_unlock();
}

/* The runtime obeys the filter before the kernel does, since other threads may get it at the same moment.
 * The strict mode leaves no call that the runtime could use, and makes the time stamp counter fault. */
static long confine(long number, long a, long b, long c, bool strict)
{
    struct sock_filter none = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL);
    bool measured = pa_process.header || pa_thread.space;
    if (measured)
        visit(grow_ahead);
    /* Another thread may be waiting for a core in the midst of a sample, and has to get out of it first. */
    const struct timespec moment = {0, 100000000};
    bool waits = measured && number == SYS_seccomp && b & SECCOMP_FILTER_FLAG_TSYNC &&
                 !__libc_single_threaded &&
                 pa_filter_allows(SYS_nanosleep, (const long[]){(long)&moment, 0, 0, 0, 0, 0});
    unsigned handle = pa_filter_add(strict ? &(struct sock_fprog){1, &none} : (const struct sock_fprog *)c);
    if (measured && !pa_sampler_is_allowed())
        visit(stop_samplers);
    if (waits)
        PA_SYS_UNASKED(SYS_nanosleep, &moment);
    uint64_t ticks = pa_sys_ticks();
    long result = PA_SYS_UNASKED(number, a, b, c);
    if (result < 0) {
        pa_filter_drop(handle);
    } else if (strict) {
        pa_sys_last_ticks = ticks;
        pa_process_lose(PA_LOSS_CLOCK);
    }
    return result;
}

static long dispatch(long number, long a, long b, long c, long d, long e, long f)
{
    bool by_prctl = number == SYS_prctl && (int)a == PR_SET_SECCOMP, direct = number == SYS_seccomp;
    bool filters = by_prctl ? b == SECCOMP_MODE_FILTER : direct && (int)a == SECCOMP_SET_MODE_FILTER;
    const struct sock_fprog *filter = (const struct sock_fprog *)c;
    /* Libraries pass no filter, or unknown flags, to find out what the kernel can do. */
    if (filters && filter && filter->filter && filter->len && filter->len <= BPF_MAXINSNS)
        return confine(number, a, b, c, false);
    if (by_prctl ? b == SECCOMP_MODE_STRICT : direct && (int)a == SECCOMP_SET_MODE_STRICT && !(int)b && !c)
        return confine(number, a, b, 0, true);
    if (number == SYS_sigaltstack)
        return swap_signal_stack((const stack_t *)a, (stack_t *)b);
    if (number == SYS_rt_sigaction && d == sizeof(uint64_t) &&
        pa_sampler_swap_action((int)a, (const void *)b, (void *)c))
        return 0;
    return PA_SYS_UNASKED(number, a, b, c, d, e, f);
}

long pa_watch_result(long result)
{
    if (result >= 0 || result < -MAX_ERRNO)
        return result;
    errno = (int)-result;
    return -1;
}

long pa_watch_call(long number, long a, long b, long c, long d, long e, long f)
{
    return pa_watch_result(dispatch(number, a, b, c, d, e, f));
}

STANDS_IN int sigaltstack(const stack_t *ss, stack_t *oss)
{
    return (int)pa_watch_result(swap_signal_stack(ss, oss));
}

int prctl(int option, long b, long c, long d, long e)
{
    return (int)pa_watch_call(SYS_prctl, option, b, c, d, e, 0);
}
