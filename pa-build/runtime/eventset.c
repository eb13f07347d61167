/* PAPI is loaded into a namespace of its own, with its own libc. So a program that uses PAPI itself keeps its
 * own state, and PAPI's heap is not the one that a probed allocator or an interrupted call may have locked.
 */
#include "runtime/eventset.h"

#include "runtime/perf.h"
#include "runtime/text.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <locale.h>
#include <papi.h>

enum { MAX_DESCRIPTORS = 64 };

// clang-format off
#define CALLS(X) \
    X(PAPI_library_init) X(PAPI_thread_init) X(PAPI_create_eventset) X(PAPI_add_named_event) \
    X(PAPI_start) X(PAPI_read) X(PAPI_stop) X(PAPI_cleanup_eventset) \
    X(PAPI_destroy_eventset) X(PAPI_unregister_thread) X(PAPI_strerror) X(PAPI_get_component_info) \
    X(uselocale)
// clang-format on
#define DECLARE(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */

static struct {
    CALLS(DECLARE)
    bool initialized;
    uint64_t newest; /* the highest id of a perf event that PAPI has opened */
} papi;

const char *pa_eventset_load(void)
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
    CALLS(RESOLVE)
    return NULL;
#else
    return "a static program cannot load it";
#endif
}

static unsigned long thread_id(void)
{
    return PA_SYS(SYS_gettid);
}

static int initialize(void)
{
    /* The second libc has not seen this thread start, so its character tables are not set. */
    papi.uselocale(LC_GLOBAL_LOCALE);
    if (papi.initialized)
        return PAPI_OK;
    int version = papi.PAPI_library_init(PAPI_VER_CURRENT);
    papi.initialized = version == PAPI_VER_CURRENT;
    return papi.initialized ? papi.PAPI_thread_init(thread_id) : version < 0 ? version : PAPI_EINVAL;
}

static const char *explain(int status)
{
    if (status == PAPI_OK)
        return NULL;
    const PAPI_component_info_t *processor = papi.initialized ? papi.PAPI_get_component_info(0) : NULL;
    const char *text =
        processor && processor->disabled ? processor->disabled_reason : papi.PAPI_strerror(status);
    return text && *text ? text : "unknown error";
}

static long lowest_free_descriptor(void)
{
    long descriptor = PA_SYS(SYS_open, "/", O_PATH | O_CLOEXEC);
    if (descriptor >= 0)
        PA_SYS(SYS_close, descriptor);
    return descriptor;
}

const char *pa_eventset_add(PaEventSet *set, const char *name)
{
    int status = initialize();
    if (status == PAPI_OK && !set->created) {
        set->descriptor = (int)lowest_free_descriptor();
        if (set->descriptor < 0 || set->descriptor >= pa_perf_descriptor_limit())
            return "too many open files";
        set->handle = PAPI_NULL;
        status = papi.PAPI_create_eventset(&set->handle);
        set->created = status == PAPI_OK;
    }
    if (status == PAPI_OK)
        status = papi.PAPI_add_named_event(set->handle, name);
    set->count += status == PAPI_OK;
    return explain(status);
}

/* Finds the descriptors that PAPI has just opened. They must not outlive an exec. */
static void claim_descriptors(PaEventSet *set)
{
    uint64_t before = papi.newest;
    int first = set->descriptor;
    set->descriptor = -1;
    for (int descriptor = first; descriptor < first + MAX_DESCRIPTORS; descriptor++) {
        uint64_t id = pa_perf_id(descriptor);
        if (id <= before)
            continue;
        PA_SYS(SYS_fcntl, descriptor, F_SETFD, FD_CLOEXEC);
        papi.newest = id > papi.newest ? id : papi.newest;
        if (set->descriptor < 0) {
            set->descriptor = descriptor;
            set->id = id;
        }
    }
}

const char *pa_eventset_start(PaEventSet *set)
{
    if (!set->count) {
        set->descriptor = -1;
        return NULL;
    }
    int status = papi.PAPI_start(set->handle);
    claim_descriptors(set);
    return explain(status);
}

/* If the program has closed the descriptor and reused its number, PAPI would read the program's input. */
static bool is_intact(const PaEventSet *set)
{
    return set->descriptor < 0 || pa_perf_id(set->descriptor) == set->id;
}

bool pa_eventset_read(const PaEventSet *set, long long *values)
{
    return is_intact(set) && papi.PAPI_read(set->handle, values) == PAPI_OK;
}

void pa_eventset_close(PaEventSet *set)
{
    long long values[PA_MAX_EVENTS];
    if (set->created && is_intact(set)) {
        papi.PAPI_stop(set->handle, values);
        papi.PAPI_cleanup_eventset(set->handle);
        papi.PAPI_destroy_eventset(&set->handle);
        papi.PAPI_unregister_thread();
    }
    set->created = false;
    set->count = 0;
}

void pa_eventset_forget(void)
{
    papi.initialized = false;
}
