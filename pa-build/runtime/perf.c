#include "runtime/perf.h"

#include "runtime/text.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

enum { FIRST_DESCRIPTOR = 256 }; /* out of the way of the numbers that a program expects to get */

typedef struct {
    char name[28];
    unsigned char type, config;
    bool in_kernel; /* it happens only there */
} Event;

#define HARDWARE(name, config)                                                                               \
    {                                                                                                        \
        name, PERF_TYPE_HARDWARE, PERF_COUNT_HW_##config, false                                              \
    }
#define SOFTWARE(name, config, in_kernel)                                                                    \
    {                                                                                                        \
        name, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##config, in_kernel                                          \
    }

static const Event events[] = {
    HARDWARE("PAPI_TOT_CYC", CPU_CYCLES),
    HARDWARE("PAPI_TOT_INS", INSTRUCTIONS),
    HARDWARE("PAPI_REF_CYC", REF_CPU_CYCLES),
    HARDWARE("PAPI_BR_INS", BRANCH_INSTRUCTIONS),
    HARDWARE("PAPI_BR_MSP", BRANCH_MISSES),
    HARDWARE("perf::CYCLES", CPU_CYCLES),
    HARDWARE("perf::INSTRUCTIONS", INSTRUCTIONS),
    HARDWARE("perf::CACHE-REFERENCES", CACHE_REFERENCES),
    HARDWARE("perf::CACHE-MISSES", CACHE_MISSES),
    HARDWARE("perf::BRANCHES", BRANCH_INSTRUCTIONS),
    HARDWARE("perf::BRANCH-MISSES", BRANCH_MISSES),
    SOFTWARE("perf::TASK-CLOCK", TASK_CLOCK, false),
    SOFTWARE("perf::CPU-CLOCK", CPU_CLOCK, false),
    SOFTWARE("perf::PAGE-FAULTS", PAGE_FAULTS, false),
    SOFTWARE("perf::MINOR-FAULTS", PAGE_FAULTS_MIN, false),
    SOFTWARE("perf::MAJOR-FAULTS", PAGE_FAULTS_MAJ, false),
    SOFTWARE("perf::CONTEXT-SWITCHES", CONTEXT_SWITCHES, true),
    SOFTWARE("perf::CPU-MIGRATIONS", CPU_MIGRATIONS, true),
};

static const Event *find(const char *name)
{
    for (size_t i = 0; i < sizeof events / sizeof *events; i++)
        if (pa_text_equal(events[i].name, name))
            return &events[i];
    return NULL;
}

bool pa_perf_knows(const char *name)
{
    return find(name);
}

uint64_t pa_perf_id(long descriptor)
{
    uint64_t id = 0;
    return PA_SYS(SYS_ioctl, descriptor, PERF_EVENT_IOC_ID, &id) == 0 ? id : 0;
}

long pa_perf_descriptor_limit(void)
{
    struct rlimit limit = {0, 0};
    PA_SYS(SYS_getrlimit, RLIMIT_NOFILE, &limit);
    return limit.rlim_cur < INT32_MAX ? (long)limit.rlim_cur / 2 : INT32_MAX;
}

static long open_event(const PaPerfGroup *group, const Event *event)
{
    struct perf_event_attr wanted;
    pa_sys_zero(&wanted, sizeof wanted);
    wanted.size = PERF_ATTR_SIZE_VER0;
    wanted.type = event->type;
    wanted.config = event->config;
    wanted.read_format = PERF_FORMAT_GROUP;
    wanted.exclude_kernel = !event->in_kernel;
    wanted.exclude_hv = 1;
    /* A group that loses its counters to another then fails to read, and does not go on with too low a count.
     */
    wanted.pinned = group->count == 0;
    long leader = group->count ? group->descriptors[0] : -1;
    long first = PA_SYS(SYS_perf_event_open, &wanted, 0, -1, leader, PERF_FLAG_FD_CLOEXEC);
    if (first < 0)
        return first;
    long limit = pa_perf_descriptor_limit();
    long moved = PA_SYS(SYS_fcntl, first, F_DUPFD_CLOEXEC,
                        limit / 2 < FIRST_DESCRIPTOR ? limit / 2 : FIRST_DESCRIPTOR);
    PA_SYS(SYS_close, first);
    if (moved < limit)
        return moved;
    PA_SYS(SYS_close, moved);
    return -EMFILE;
}

const char *pa_perf_add(PaPerfGroup *group, const char *name)
{
    long descriptor = open_event(group, find(name));
    if (descriptor == -ENOENT || descriptor == -ENODEV || descriptor == -EOPNOTSUPP)
        return "this machine has no hardware counter for it";
    if (descriptor == -EACCES || descriptor == -EPERM)
        return "the kernel does not permit it; see /proc/sys/kernel/perf_event_paranoid";
    if (descriptor < 0)
        return strerrordesc_np((int)-descriptor);
    group->descriptors[group->count] = (int)descriptor;
    group->ids[group->count++] = pa_perf_id(descriptor);
    /* An event that joins a running group counts only once the group is started again. */
    PA_SYS(SYS_ioctl, group->descriptors[0], PERF_EVENT_IOC_DISABLE, 0);
    PA_SYS(SYS_ioctl, group->descriptors[0], PERF_EVENT_IOC_ENABLE, 0);
    return NULL;
}

bool pa_perf_read(const PaPerfGroup *group, long long *values)
{
    if (!group->count)
        return true;
    uint64_t words[1 + PA_MAX_EVENTS];
    long size = (long)((1 + group->count) * sizeof *words);
    if (pa_perf_id(group->descriptors[0]) != group->ids[0] ||
        PA_SYS(SYS_read, group->descriptors[0], words, size) != size)
        return false;
    pa_sys_copy(values, words + 1, size - sizeof *words);
    return true;
}

void pa_perf_close(PaPerfGroup *group)
{
    for (; group->count; group->count--)
        if (pa_perf_id(group->descriptors[group->count - 1]) == group->ids[group->count - 1])
            PA_SYS(SYS_close, group->descriptors[group->count - 1]);
}
