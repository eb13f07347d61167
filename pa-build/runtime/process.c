#include "runtime/process.h"

#include "runtime/folder.h"
#include "runtime/pause.h"
#include "runtime/text.h"

#include <cpuid.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <time.h>

enum { DEFAULT_TRACE_MB = 16, MAX_TRACE_MB = 1024 };

static const bool yes = true;

PaProcessState pa_process = {.same_process = &yes};

/* The header's page, and one that a fork wipes. */
static bool *wiped;
static _Alignas(PA_PAGE) union {
    PaRunHeader header;
    char bytes[PA_PAGE];
} page;

static struct {
    bool described;
    uint64_t start_ticks, start_ns; /* one moment on both clocks */
} process;

size_t pa_process_trace_limit(void)
{
    /* Read once, since every thread's space is sized by it. */
    static long limit = -1;
    if (limit < 0) {
        const char *trace = pa_text_variable("PA_TRACE"), *size = pa_text_variable("PA_TRACE_MB");
        long megabytes = size ? pa_text_number(size) : 0;
        megabytes = megabytes <= 0 ? DEFAULT_TRACE_MB : megabytes > MAX_TRACE_MB ? MAX_TRACE_MB : megabytes;
        limit = trace && !pa_text_equal(trace, "0") ? megabytes << 20 : 0;
    }
    return limit;
}

static PaSampler choose_sampler(void)
{
    const char *name = pa_text_variable("PA_SAMPLE");
    if (name && pa_text_equal(name, "none"))
        return PA_SAMPLER_NONE;
    if (name && pa_text_equal(name, "perf"))
        return PA_SAMPLER_PERF;
    if (name && !pa_text_equal(name, "timer"))
        pa_folder_warn("using the timer, since PA_SAMPLE is not timer, perf or none", name);
    return PA_SAMPLER_TIMER;
}

static int32_t find_rank(void)
{
    /* Slurm's comes last: an mpirun inside a job passes the same one to all its ranks. */
    static const char names[][24] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "MV2_COMM_WORLD_RANK",
                                     "SLURM_PROCID"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = pa_text_variable(names[i]);
        if (value && pa_text_number(value) >= 0)
            return (int32_t)pa_text_number(value);
    }
    return -1;
}

static void describe_processor(PaRunHeader *header)
{
    unsigned words[4];
    __cpuid(0, words[3], words[0], words[2], words[1]);
    pa_sys_copy(header->vendor, words, 12);
    __cpuid(1, words[0], words[1], words[2], words[3]);
    unsigned family = words[0] >> 8 & 0xf;
    header->family = family + (family == 0xf ? words[0] >> 20 & 0xff : 0);
    header->model = (words[0] >> 4 & 0xf) | (family >= 6 ? words[0] >> 12 & 0xf0 : 0);
    for (size_t i = 0; i < 3; i++) {
        __cpuid(0x80000002 + i, words[0], words[1], words[2], words[3]);
        pa_sys_copy(header->processor + i * sizeof words, words, sizeof words);
    }
}

/* The call between the two reads of the counter may be interrupted, so the tightest of a few tries counts. */
static void read_both_clocks(uint64_t *ticks, uint64_t *ns)
{
    uint64_t best = UINT64_MAX;
    for (int tries = 0; tries < 4 && best > 2048; tries++) {
        uint64_t before = pa_sys_ticks(), now = pa_sys_clock(CLOCK_MONOTONIC), gap = pa_sys_ticks() - before;
        if (gap <= best) {
            best = gap;
            *ticks = before + gap / 2;
            *ns = now;
        }
    }
}

void pa_process_calibrate(void)
{
    uint64_t ticks = 0, ns = 0;
    read_both_clocks(&ticks, &ns);
    if (ticks <= process.start_ticks || !ns)
        return;
    ticks -= process.start_ticks;
    for (ns -= process.start_ns; ns >> 32; ns >>= 1)
        ticks >>= 1;
    if (ticks)
        page.header.tick_ns = (ns << 32) / ticks;
}

static void describe(PaRunHeader *header)
{
    read_both_clocks(&process.start_ticks, &process.start_ns);
    pa_sys_copy(header->magic, PA_RUN_MAGIC, sizeof header->magic);
    header->version = PA_RUN_VERSION;
    header->rank = find_rank();
    header->traced = pa_process_trace_limit() != 0;
    header->sampler = pa_process.sampler = choose_sampler();
    describe_processor(header);
    struct utsname names;
    names.nodename[0] = '\0';
    PA_SYS(SYS_uname, &names);
    pa_text_append(header->host, sizeof header->host, names.nodename);
    PA_SYS(SYS_readlink, "/proc/self/exe", header->program, sizeof header->program - 1);
    const char *test = pa_text_variable("PA_TEST");
    pa_text_append(header->test, sizeof header->test, test ? test : "");

    wiped = pa_sys_reserve(NULL, PA_PAGE);
    if (wiped) {
        PA_SYS(SYS_madvise, wiped, PA_PAGE, MADV_WIPEONFORK);
        *wiped = true;
        pa_process.same_process = wiped;
    }
}

void pa_process_open(const char *linked)
{
    if (pa_process.header)
        return;
    PaRunHeader *header = &page.header;
    header->start = pa_pause_clock(pa_sys_ticks());
    header->start_ns = pa_sys_clock(CLOCK_REALTIME);
    header->pid = PA_SYS(SYS_getpid);
    if (!process.described) {
        process.described = true;
        describe(header);
        pa_folder_choose(linked);
    }
    pa_process_calibrate();
    pa_folder_create_run(header);
    pa_process.header = header;
}

void pa_process_forget(void)
{
    if (wiped)
        *wiped = true;
    if (!pa_process.header)
        return;
    pa_folder_keep_ancestor(&page.header);
    /* The child keeps the parent's description. It is too large for the stack of a probe. */
    static PaRunHeader copy;
    pa_sys_copy(&copy, &page.header, sizeof copy);
    pa_sys_reserve(&page, sizeof page);
    pa_sys_copy(&page.header, &copy, sizeof copy);
    page.header.last_thread = page.header.loss = 0;
    page.header.end = 0;
    page.header.forked = true;
    pa_process.header = NULL;
}

void pa_process_lose(PaLoss loss)
{
    __atomic_fetch_or(&page.header.loss, loss, __ATOMIC_RELAXED);
}
