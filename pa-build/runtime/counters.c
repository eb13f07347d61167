/* The first thread finds out which events can be had, and from where. Its values, and those of every later
 * thread, are those of PAPI's set and then those of the kernel's group. */
#include "runtime/counters.h"

#include "runtime/cells.h"
#include "runtime/folder.h"
#include "runtime/process.h"
#include "runtime/text.h"

#define DEFAULT_EVENTS "PAPI_TOT_CYC,PAPI_TOT_INS,perf::CACHE-MISSES"

enum { UNTRIED, RUNNING, OFF };

static struct {
    int lock;
    bool tried;
    unsigned count, from_papi;
    unsigned char events[PA_MAX_EVENTS]; /* by value: its index in the header */
} counters;

static bool is_separator(char letter)
{
    return letter == ',' || letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

static void list_events(PaRunHeader *header, const char *list)
{
    for (size_t length = 0; *list; list += length ? length : 1) {
        for (length = 0; list[length] && !is_separator(list[length]);)
            length++;
        if (!length)
            continue;
        if (header->event_count == PA_MAX_EVENTS) {
            pa_folder_warn("PA_EVENTS has more than 12 events, and these are left out", list);
            return;
        }
        char *name = header->events[header->event_count].name;
        pa_sys_zero(name, sizeof header->events->name);
        pa_sys_copy(name, list,
                    length < sizeof header->events->name ? length : sizeof header->events->name - 1);
        bool repeated = false;
        for (unsigned i = 0; i < header->event_count; i++)
            repeated |= pa_text_equal(header->events[i].name, name);
        header->event_count += !repeated;
    }
}

static void set_missing(PaRunEvent *event, const char *source, const char *reason)
{
    event->missing[0] = '\0';
    pa_text_append(event->missing, sizeof event->missing, reason ? source : "");
    pa_text_append(event->missing, sizeof event->missing, reason ? reason : "");
}

/* Only adding an event and starting the set show whether it can be had. */
static void choose_from_papi(PaThreadState *thread, PaRunHeader *header)
{
    const char *failure = pa_eventset_load();
    for (unsigned i = 0; i < header->event_count; i++) {
        const char *reason =
            failure ? failure : pa_eventset_add(&thread->counters.set, header->events[i].name);
        set_missing(&header->events[i], "PAPI: ", reason);
        if (!reason)
            counters.events[counters.count++] = i;
    }
    failure = pa_eventset_start(&thread->counters.set);
    while (failure && counters.count)
        set_missing(&header->events[counters.events[--counters.count]], "PAPI: ", failure);
    if (!counters.count)
        pa_eventset_close(&thread->counters.set);
    counters.from_papi = counters.count;
}

static void choose_from_kernel(PaThreadState *thread, PaRunHeader *header, bool all)
{
    for (unsigned i = 0; i < header->event_count; i++) {
        PaRunEvent *event = &header->events[i];
        if ((!all && !event->missing[0]) || !pa_perf_knows(event->name))
            continue;
        set_missing(event, "", pa_perf_add(&thread->counters.group, event->name));
        if (!event->missing[0])
            counters.events[counters.count++] = i;
    }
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
    pa_sys_lock(&counters.lock);
    /* The kernel has all the default events, which spares each process the milliseconds that PAPI takes to
     * load. */
    if (list)
        choose_from_papi(thread, pa_process.header);
    choose_from_kernel(thread, pa_process.header, !list);
    pa_sys_unlock(&counters.lock);
    thread->counters.state = counters.count ? RUNNING : OFF;
    pa_process.counting = counters.count;
}

static void open_events(void *argument)
{
    PaThreadState *thread = argument;
    const char *failure = NULL;
    pa_sys_lock(&counters.lock);
    for (unsigned i = 0; i < counters.count && !failure; i++) {
        const char *name = pa_process.header->events[counters.events[i]].name;
        failure = i < counters.from_papi ? pa_eventset_add(&thread->counters.set, name)
                                         : pa_perf_add(&thread->counters.group, name);
    }
    const char *not_started = pa_eventset_start(&thread->counters.set);
    pa_sys_unlock(&counters.lock);
    thread->counters.state = failure || not_started ? OFF : RUNNING;
}

static void read_set(void *values)
{
    if (!pa_eventset_read(&pa_thread.state->counters.set, values))
        pa_thread.state->counters.state = OFF;
}

bool pa_counters_start(PaThreadState *thread, long long *values)
{
    if (thread->counters.state == OFF)
        return false;
    if (thread->counters.state == UNTRIED)
        pa_thread_aside(open_events, thread);
    if (thread->counters.state == RUNNING && counters.from_papi)
        pa_thread_aside(read_set, values);
    if (thread->counters.state == RUNNING &&
        pa_perf_read(&thread->counters.group, values + counters.from_papi))
        return true;
    thread->counters.state = OFF;
    pa_process_lose(PA_LOSS_EVENTS);
    return false;
}

void pa_counters_stop(PaThreadState *thread, uint32_t slot, const long long *values)
{
    long long now[PA_MAX_EVENTS];
    if (!pa_counters_start(thread, now))
        return;
    for (unsigned i = 0; i < counters.count; i++) {
        PaCell *cell = pa_cells_get(thread, PA_CELL_READING, slot, counters.events[i], 0);
        if (cell && now[i] > values[i])
            cell->values[0] += now[i] - values[i];
    }
}

void pa_counters_close(PaThreadState *thread)
{
    thread->counters.state = OFF;
    pa_perf_close(&thread->counters.group);
    if (!thread->counters.set.created)
        return;
    pa_sys_lock(&counters.lock);
    pa_eventset_close(&thread->counters.set);
    pa_sys_unlock(&counters.lock);
}

bool pa_counters_forget(void)
{
    if (pa_thread.space)
        pa_perf_close(&pa_thread.space->counters.group);
    /* Another thread may have been inside PAPI, and left its locks taken. */
    bool lost = counters.lock && counters.from_papi;
    pa_process.counting &= !lost;
    counters.lock = 0;
    pa_eventset_forget();
    return !lost;
}
