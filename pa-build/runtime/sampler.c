/* The signal is the one that glibc keeps for pthread_cancel. Through libc a program can neither catch, block
 * nor wait for it, so no program sees a sample or keeps one from arriving. glibc's handler ignores a signal
 * that does not come from tgkill, and gets from ours all that is not a sample.
 *
 * Both clocks count only while the thread runs, and their signal is raised on the way back to user mode, so
 * it interrupts no system call. */
#include "runtime/sampler.h"

#include "runtime/filter.h"
#include "runtime/folder.h"
#include "runtime/path.h"
#include "runtime/pause.h"
#include "runtime/process.h"
#include "runtime/timing.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <ucontext.h>

#ifndef AT_MINSIGSTKSZ /* before glibc 2.34 */
#define AT_MINSIGSTKSZ 51
#endif

enum {
    SIGNAL = 32,
    TAG = 0x50417274,   /* tells our timers from those of libc */
    TIMER_NS = 2000000, /* the kernel rounds it up to its own tick */
    PERF_NS = 997000,
    RESTORER = 0x04000000,
    USUAL_FRAME = 3584, /* of a signal, with AVX-512 */
};

typedef void (*Handler)(int, siginfo_t *, void *);

/* As the kernel takes it. */
typedef struct {
    Handler handler;
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
} Action;

/* In stubs.S. */
void pa_restore(void);

static struct {
    Action libc;
    unsigned epoch; /* counts the installations, since no sample came for a while before each */
} sampler;

/* The CPU time and the time awake since the last call. Time awake includes waiting for a core. */
static void weigh(PaThreadState *thread, uint64_t *cpu_ns, uint64_t *awake_ns)
{
    struct rusage usage;
    usage.ru_nvcsw = 0;
    PA_SYS(SYS_getrusage, RUSAGE_THREAD, &usage);
    uint64_t cpu = pa_sys_clock(CLOCK_THREAD_CPUTIME_ID), wall = pa_sys_clock(CLOCK_MONOTONIC);
    bool known = thread->sampler.epoch == sampler.epoch;
    *cpu_ns = known ? cpu - thread->sampler.cpu_ns : TIMER_NS;
    *awake_ns = known && usage.ru_nvcsw == thread->sampler.sleeps ? wall - thread->sampler.wall_ns : *cpu_ns;
    /* The first sample stands for a whole tick too. That makes up for the time after the last one. */
    struct timespec tick = {0, 0};
    if (thread->sampler.first)
        PA_SYS(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, &tick);
    if (*cpu_ns < (uint64_t)tick.tv_nsec) {
        *awake_ns += tick.tv_nsec - *cpu_ns;
        *cpu_ns = tick.tv_nsec;
    }
    thread->sampler.first = false;
    thread->sampler.cpu_ns = cpu;
    thread->sampler.wall_ns = wall;
    thread->sampler.sleeps = usage.ru_nvcsw;
    thread->sampler.epoch = sampler.epoch;
}

static void skip_sample(void *unused)
{
    (void)unused;
    uint64_t cpu_ns, awake_ns;
    weigh(pa_thread.state, &cpu_ns, &awake_ns);
}

static void take_sample(void *context)
{
    static const unsigned char order[PA_DWARF_REGISTERS] = {
        REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
        REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
    PaThreadState *thread = pa_thread.state;
    pa_timing_pause(thread);
    PaCursor cursor;
    for (unsigned i = 0; i < PA_DWARF_REGISTERS; i++)
        cursor.registers[i] = ((ucontext_t *)context)->uc_mcontext.gregs[order[i]];
    cursor.interrupted = true;
    cursor.readable = 0;
    uint64_t cpu_ns, awake_ns;
    weigh(thread, &cpu_ns, &awake_ns);
    PaCell *cell = pa_path_sample(thread, &cursor);
    if (cell) {
        cell->values[0]++;
        cell->values[1] += cpu_ns;
        cell->values[2] += awake_ns;
    }
    /* Often enough to keep the clock's error far below that of sampling. */
    if (cell && !(cell->values[0] & (cell->values[0] - 1)))
        pa_process_calibrate();
    pa_timing_resume_after_sample(thread);
}

static void pass_on(int signal, siginfo_t *info, ucontext_t *context)
{
    uintptr_t handler = (uintptr_t)sampler.libc.handler;
    if (handler == (uintptr_t)SIG_DFL) {
        PA_SYS(SYS_rt_sigaction, SIGNAL, &sampler.libc, NULL, sizeof(uint64_t));
        PA_SYS(SYS_tkill, PA_SYS(SYS_gettid), SIGNAL);
    } else if (handler != (uintptr_t)SIG_IGN) {
        /* A cancellation does not return, and its clean-up must run with the mask that libc expects. */
        uint64_t mask = context->uc_sigmask.__val[0] | sampler.libc.mask | UINT64_C(1) << (SIGNAL - 1);
        PA_SYS(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
        sampler.libc.handler(signal, info, context);
    }
}

static void on_signal(int signal, siginfo_t *info, void *context)
{
    if (!(info->si_code == SI_TIMER && info->si_value.sival_int == TAG) && info->si_code != POLL_IN) {
        pass_on(signal, info, context);
        return;
    }
    if (!pa_thread.state || pa_thread.aside)
        return;
    uintptr_t stack = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RSP];
    if (pa_thread_is_busy(stack) || pa_pause_is_on()) {
        pa_thread_aside_in_handler(skip_sample, NULL);
        return;
    }
    pa_thread.busy = stack;
    pa_thread_aside_in_handler(take_sample, context);
    pa_thread.busy = 0;
}

bool pa_sampler_swap_action(int signal, const void *wanted, void *old)
{
    if (signal != SIGNAL || !sampler.epoch)
        return false;
    Action before = sampler.libc;
    if (wanted)
        pa_sys_copy(&sampler.libc, wanted, sizeof before);
    if (old)
        pa_sys_copy(old, &before, sizeof before);
    return true;
}

static void install(void)
{
    Action ours = {on_signal, SA_SIGINFO | SA_ONSTACK | SA_RESTART | RESTORER, pa_restore, UINT64_MAX};
    Action present = {NULL, 0, NULL, 0};
    pa_thread_lock();
    PA_SYS(SYS_rt_sigaction, SIGNAL, NULL, &present, sizeof ours.mask);
    if (present.handler != on_signal) {
        sampler.epoch++;
        pa_sys_copy(&sampler.libc, &present, sizeof present);
        PA_SYS(SYS_rt_sigaction, SIGNAL, &ours, &sampler.libc, sizeof ours.mask);
    }
    pa_thread_unlock();
}

static bool start_timer(PaThreadState *thread)
{
    struct sigevent event;
    pa_sys_zero(&event, sizeof event);
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = SIGNAL;
    event.sigev_value.sival_int = TAG;
    event._sigev_un._tid = (pid_t)PA_SYS(SYS_gettid);
    int timer = 0;
    if (PA_SYS(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &timer) < 0)
        return false;
    /* It expires at the next tick, so that the start of a thread is as likely to be sampled as the rest. */
    struct itimerspec period = {{0, TIMER_NS}, {0, 1}};
    thread->sampler.timer = timer + 1L;
    return PA_SYS(SYS_timer_settime, timer, 0, &period, NULL) == 0;
}

/* A mapping keeps the event alive in the place of its descriptor. A child does not inherit it. */
static long start_perf(PaThreadState *thread)
{
    struct perf_event_attr event;
    pa_sys_zero(&event, sizeof event);
    event.size = PERF_ATTR_SIZE_VER0;
    event.type = PERF_TYPE_SOFTWARE;
    event.config = PERF_COUNT_SW_CPU_CLOCK;
    event.sample_period = PERF_NS;
    event.exclude_kernel = event.exclude_hv = 1;
    long descriptor = PA_SYS(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (descriptor < 0)
        return descriptor;
    struct f_owner_ex owner = {F_OWNER_TID, (pid_t)PA_SYS(SYS_gettid)};
    PA_SYS(SYS_fcntl, descriptor, F_SETOWN_EX, &owner);
    PA_SYS(SYS_fcntl, descriptor, F_SETSIG, SIGNAL);
    PA_SYS(SYS_fcntl, descriptor, F_SETFL, O_ASYNC);
    long address = PA_SYS(SYS_mmap, NULL, PA_PAGE, PROT_READ, MAP_SHARED, descriptor, 0);
    PA_SYS(SYS_close, descriptor);
    thread->sampler.perf = address < 0 ? NULL : (void *)address;
    return address < 0 ? address : 0;
}

static void start(PaThreadState *thread)
{
    long error = pa_process.sampler == PA_SAMPLER_PERF ? start_perf(thread) : 0;
    if (error) {
        pa_process.header->sampler = pa_process.sampler = PA_SAMPLER_TIMER;
        pa_folder_warn("using the timer, since perf_event_open failed", strerrordesc_np((int)-error));
    }
    uint64_t cpu_ns, awake_ns;
    weigh(thread, &cpu_ns, &awake_ns);
    thread->sampler.first = !thread->sampler.perf;
    if (!thread->sampler.perf && !start_timer(thread))
        pa_process_lose(PA_LOSS_SAMPLES);
}

/* It runs only while the filters allow these calls, or until a new filter is about to take effect. */
void pa_sampler_stop(PaThreadState *thread)
{
    long timer = __atomic_exchange_n(&thread->sampler.timer, 0, __ATOMIC_RELAXED);
    void *perf = __atomic_exchange_n(&thread->sampler.perf, NULL, __ATOMIC_RELAXED);
    if (timer)
        PA_SYS_UNASKED(SYS_timer_delete, timer - 1);
    if (perf)
        PA_SYS_UNASKED(SYS_munmap, perf, PA_PAGE);
}

/* glibc's SIGSTKSZ is four frames. The tile registers swell the frame that the kernel names, though few
 * programs use them. */
bool pa_sampler_has_room(const stack_t *stack)
{
    int error = errno;
    size_t frame = getauxval(AT_MINSIGSTKSZ);
    errno = error;
    frame = frame ? frame : USUAL_FRAME;
    return stack->ss_flags & SS_DISABLE ||
           stack->ss_size >= 2 * frame + 2 * (frame < USUAL_FRAME ? frame : USUAL_FRAME);
}

bool pa_sampler_is_allowed(void)
{
    static const long calls[][7] = {{SYS_rt_sigreturn},
                                    {SYS_rt_sigaction, SIGNAL},
                                    {SYS_sigaltstack},
                                    {SYS_getpid},
                                    {SYS_timer_delete},
                                    {SYS_munmap},
                                    {SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID},
                                    {SYS_clock_gettime, CLOCK_MONOTONIC}};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (!pa_filter_allows(calls[i][0], calls[i] + 1))
            return false;
    return true;
}

/* A signal needs some kilobytes of stack, which a thread or a coroutine may not have left. */
static bool find_signal_stack(PaThreadState *thread)
{
    stack_t present = {NULL, 0, 0}, ours = pa_thread_signal_stack(thread);
    PA_SYS(SYS_sigaltstack, NULL, &present);
    if (present.ss_flags & SS_DISABLE)
        PA_SYS(SYS_sigaltstack, &ours, NULL);
    return pa_sampler_has_room(&present);
}

void pa_sampler_fit(PaThreadState *thread)
{
    if (pa_process.sampler == PA_SAMPLER_NONE || thread->header->ended)
        return;
    bool allowed = pa_sampler_is_allowed();
    /* The child of a vfork runs as its parent's thread, but a timer would be its own. */
    if (allowed && PA_SYS(SYS_getpid) != pa_process.header->pid)
        return;
    if (!allowed || !find_signal_stack(thread)) {
        pa_sampler_stop(thread);
        pa_process_lose(PA_LOSS_SAMPLES);
        return;
    }
    install();
    if (!thread->sampler.timer && !thread->sampler.perf)
        start(thread);
}
