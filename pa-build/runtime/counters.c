/* PAPI is loaded into a namespace of its own, with its own libc. So a program that uses PAPI itself keeps its
 * own state, and PAPI's heap is not the one that a probed allocator or an interrupted call may have locked.
 */
#include "runtime/counters.h"

#include "runtime/cells.h"
#include "runtime/folder.h"
#include "runtime/process.h"
#include "runtime/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <locale.h>
#include <papi.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

#define DEFAULT_EVENTS "PAPI_TOT_CYC,PAPI_TOT_INS,perf::CACHE-MISSES"

enum { UNTRIED, RUNNING, OFF };
enum { MAX_DESCRIPTORS = 64 };

#define PAPI_CALLS(X)                                                                                        \
    X(PAPI_library_init)                                                                                     \
    X(PAPI_thread_init) X(PAPI_create_eventset) X(PAPI_add_named_event) X(PAPI_start) X(PAPI_read)           \
        X(PAPI_stop) X(PAPI_cleanup_eventset) X(PAPI_destroy_eventset) X(PAPI_unregister_thread)             \
            X(PAPI_strerror) X(uselocale)
#define DECLARE(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */

static struct {
    PAPI_CALLS(DECLARE)
} papi;

static struct {
    int lock;
    bool tried, initialized;
    unsigned count;
    unsigned char events[PA_MAX_EVENTS]; /* those in the sets, as indexes in the header */
    uint64_t newest;                     /* the highest id of a perf event that was seen */
} counters;

static void list_events(PaRunHeader *header, const char *list)
{
    while (*list) {
        while (*list == ',' || *list == ' ')
            list++;
        size_t length = 0;
        while (list[length] && list[length] != ',' && list[length] != ' ')
            length++;
        if (length && header->event_count == PA_MAX_EVENTS) {
            pa_folder_warn("PA_EVENTS has more than 12 events, and these are left out", list);
            return;
        }
        if (!length)
            return;
        char *name = header->events[header->event_count].name;
        pa_sys_zero(name, sizeof header->events->name);
        pa_sys_copy(name, list,
                    length < sizeof header->events->name ? length : sizeof header->events->name - 1);
        bool repeated = false;
        for (unsigned i = 0; i < header->event_count; i++)
            repeated |= pa_text_equal(header->events[i].name, name);
        header->event_count += !repeated;
        list += length;
    }
}

static void set_missing(unsigned event, const char *reason, const char *detail)
{
    PaRunEvent *missing = &pa_process.header->events[event];
    if (missing->missing[0])
        return;
    pa_text_append(missing->missing, sizeof missing->missing, reason);
    pa_text_append(missing->missing, sizeof missing->missing, detail ? detail : "");
}

/* Why the kernel gives no hardware events, or NULL if it does. */
static const char *ask_kernel(void)
{
    struct perf_event_attr event;
    pa_sys_zero(&event, sizeof event);
    event.size = PERF_ATTR_SIZE_VER0;
    event.disabled = event.exclude_kernel = event.exclude_hv = 1;
    long descriptor = PA_SYS(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (descriptor >= 0)
        PA_SYS(SYS_close, descriptor);
    if (descriptor == -EACCES || descriptor == -EPERM)
        return "the kernel does not permit it; see /proc/sys/kernel/perf_event_paranoid";
    return descriptor == -ENOENT || descriptor == -ENOSYS ? "this machine has no hardware counters" : NULL;
}

/* Returns why it failed, or NULL. */
static const char *open_library(void)
{
#ifdef PIC
    char name[32];
    name[0] = '\0';
    pa_text_append(name, sizeof name, "libpapi.so.");
    pa_text_append_number(name, sizeof name, PAPI_VERSION_MAJOR(PAPI_VERSION), 10, 1);
    pa_text_append(name, sizeof name, ".");
    pa_text_append_number(name, sizeof name, PAPI_VERSION_MINOR(PAPI_VERSION), 10, 1);
    void *library = dlmopen(LM_ID_NEWLM, name, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return dlerror();
#define RESOLVE(name)                                                                                        \
    if (!(papi.name = (__typeof__(papi.name))dlsym(library, #name)))                                         \
        return dlerror();
    PAPI_CALLS(RESOLVE)
    return NULL;
#else
    return "a static program cannot load PAPI";
#endif
}

static unsigned long thread_id(void)
{
    return PA_SYS(SYS_gettid);
}

/* The child of a fork calls this again and nothing else: stopping an inherited set would stop the parent's.
 */
static int initialize(void)
{
    /* The second libc has not seen this thread start, so its character tables are not set. */
    papi.uselocale(LC_GLOBAL_LOCALE);
    if (counters.initialized)
        return PAPI_OK;
    int version = papi.PAPI_library_init(PAPI_VER_CURRENT);
    counters.initialized = version == PAPI_VER_CURRENT;
    return counters.initialized ? papi.PAPI_thread_init(thread_id) : version < 0 ? version : PAPI_EINVAL;
}

static bool read_id(long descriptor, uint64_t *id)
{
    return PA_SYS(SYS_ioctl, descriptor, PERF_EVENT_IOC_ID, id) == 0;
}

/* Finds the descriptors that PAPI has just opened, from `first` on. They must not outlive an exec. */
static void claim_descriptors(PaThreadState *thread, long first)
{
    uint64_t before = counters.newest;
    thread->counters.descriptor = -1;
    for (long descriptor = first; descriptor < first + MAX_DESCRIPTORS; descriptor++) {
        uint64_t id = 0;
        if (!read_id(descriptor, &id) || id <= before)
            continue;
        PA_SYS(SYS_fcntl, descriptor, F_SETFD, FD_CLOEXEC);
        counters.newest = id > counters.newest ? id : counters.newest;
        if (thread->counters.descriptor < 0) {
            thread->counters.descriptor = (int)descriptor;
            thread->counters.id = id;
        }
    }
}

/* The lowest free descriptor, or -1 if the program has used half of those that it may have. */
static long next_descriptor(void)
{
    struct rlimit limit = {0, 0};
    PA_SYS(SYS_getrlimit, RLIMIT_NOFILE, &limit);
    long descriptor = PA_SYS(SYS_open, "/", O_PATH | O_CLOEXEC);
    if (descriptor >= 0)
        PA_SYS(SYS_close, descriptor);
    return descriptor >= 0 && (rlim_t)descriptor < limit.rlim_cur / 2 ? descriptor : -1;
}

/* Only adding an event shows whether it can be had, so the first set chooses the events for all. */
static int add_events(int set, bool first)
{
    PaRunHeader *header = pa_process.header;
    int status = PAPI_OK;
    for (unsigned i = 0; !first && i < counters.count && status == PAPI_OK; i++)
        status = papi.PAPI_add_named_event(set, header->events[counters.events[i]].name);
    for (unsigned i = 0; first && i < header->event_count; i++) {
        int added = papi.PAPI_add_named_event(set, header->events[i].name);
        const char *cause = added == PAPI_OK ? NULL : ask_kernel();
        if (added == PAPI_OK) {
            counters.events[counters.count++] = i;
        } else {
            set_missing(i, "PAPI: ", papi.PAPI_strerror(added));
            pa_text_append(header->events[i].missing, sizeof header->events->missing, cause ? "; " : "");
            pa_text_append(header->events[i].missing, sizeof header->events->missing, cause ? cause : "");
        }
    }
    return status;
}

static int open_set(PaThreadState *thread, bool first)
{
    pa_sys_lock(&counters.lock);
    thread->counters.set = PAPI_NULL;
    int status = initialize();
    long descriptor = next_descriptor();
    if (status == PAPI_OK)
        status = descriptor < 0 ? PAPI_ECOUNT : papi.PAPI_create_eventset(&thread->counters.set);
    if (status == PAPI_OK)
        status = add_events(thread->counters.set, first);
    if (status == PAPI_OK)
        status = papi.PAPI_start(thread->counters.set);
    if (status == PAPI_OK)
        claim_descriptors(thread, descriptor);
    thread->counters.state = status == PAPI_OK ? RUNNING : OFF;
    pa_sys_unlock(&counters.lock);
    return status;
}

void pa_counters_load(PaThreadState *thread)
{
    const char *list = counters.tried ? NULL : pa_text_variable("PA_EVENTS");
    if (counters.tried || (!list && !pa_process.ranges))
        return;
    counters.tried = true;
    if (list && pa_text_equal(list, "none"))
        return;
    list_events(pa_process.header, list ? list : DEFAULT_EVENTS);
    /* Loading takes milliseconds, which the default events are not worth where the kernel has none of them.
     */
    const char *reason = list ? NULL : ask_kernel();
    if (!reason)
        reason = open_library();
    int status = reason ? PAPI_OK : open_set(thread, true);
    pa_process.counting = !reason && status == PAPI_OK;
    for (unsigned i = 0; !pa_process.counting && i < pa_process.header->event_count; i++)
        set_missing(i, reason ? reason : "PAPI: ", reason ? NULL : papi.PAPI_strerror(status));
}

/* A program may close every descriptor and reuse the numbers. PAPI would then read the program's input. */
static bool still_ours(const PaThreadState *thread)
{
    uint64_t id = 0;
    return thread->counters.descriptor < 0 ||
           (read_id(thread->counters.descriptor, &id) && id == thread->counters.id);
}

static void read_set(void *values)
{
    PaThreadState *thread = pa_thread.state;
    if (thread->counters.state == UNTRIED)
        open_set(thread, false);
    if (thread->counters.state == RUNNING && still_ours(thread) &&
        papi.PAPI_read(thread->counters.set, values) == PAPI_OK)
        return;
    thread->counters.state = OFF;
    pa_process_lose(PA_LOSS_EVENTS);
}

bool pa_counters_start(PaThreadState *thread, long long *values)
{
    if (thread->counters.state != OFF)
        pa_thread_aside(read_set, values);
    return thread->counters.state == RUNNING;
}

void pa_counters_stop(PaThreadState *thread, uint32_t slot, const long long *values)
{
    long long now[PA_MAX_EVENTS];
    if (thread->counters.state != RUNNING || !pa_counters_start(thread, now))
        return;
    for (unsigned i = 0; i < counters.count; i++) {
        PaCell *cell = pa_cells_get(thread, PA_CELL_READING, slot, counters.events[i], 0);
        if (cell && now[i] > values[i])
            cell->values[0] += now[i] - values[i];
    }
}

void pa_counters_close(PaThreadState *thread)
{
    bool running = thread->counters.state == RUNNING;
    thread->counters.state = OFF;
    if (!running || !still_ours(thread))
        return;
    long long values[PA_MAX_EVENTS];
    pa_sys_lock(&counters.lock);
    papi.PAPI_stop(thread->counters.set, values);
    papi.PAPI_cleanup_eventset(thread->counters.set);
    papi.PAPI_destroy_eventset(&thread->counters.set);
    papi.PAPI_unregister_thread();
    pa_sys_unlock(&counters.lock);
}

void pa_counters_forget(void)
{
    /* Another thread was inside PAPI, and may have left its locks taken. */
    if (counters.lock && pa_process.counting) {
        pa_process.counting = false;
        pa_process_lose(PA_LOSS_EVENTS);
    }
    counters.lock = 0;
    counters.initialized = false;
}
