/* A PAPI with one event, READS: how often its set was read. It aborts where the real one would go wrong: when
 * a set is used by another thread than its own, or after a fork. */
#define _GNU_SOURCE
#include <papi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
    pid_t owner;
    long long reads;
} sets[64];
static int set_count;
static pid_t initialized_in;

static int own(int set)
{
    if (sets[set].owner != gettid() || initialized_in != getpid())
        abort();
    return PAPI_OK;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int PAPI_library_init(int version)
{
    initialized_in = getpid();
    return version;
}

int PAPI_thread_init(unsigned long (*id)(void))
{
    return id ? PAPI_OK : PAPI_EINVAL;
}

int PAPI_create_eventset(int *set)
{
    *set = set_count++;
    sets[*set].owner = gettid();
    return own(*set);
}

int PAPI_add_named_event(int set, const char *name)
{
    return strcmp(name, "READS") ? PAPI_ENOEVNT : own(set);
}

int PAPI_start(int set)
{
    return own(set);
}

int PAPI_read(int set, long long *values)
{
    *values = ++sets[set].reads;
    return own(set);
}

int PAPI_stop(int set, long long *values)
{
    return PAPI_read(set, values);
}

int PAPI_cleanup_eventset(int set)
{
    return own(set);
}

int PAPI_destroy_eventset(int *set)
{
    return own(*set);
}

int PAPI_unregister_thread(void)
{
    return PAPI_OK;
}

char *PAPI_strerror(int status)
{
    return status == PAPI_ENOEVNT ? "no such event" : "failed";
}

const PAPI_component_info_t *PAPI_get_component_info(int component)
{
    (void)component;
    return NULL;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
