/* PAPI turns off even its software events unless libpfm knows the processor. Loaded in front of the real
 * PAPI, this has libpfm name one of the kernel's own units as the processor's. All counting stays PAPI's. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>

/* The front of libpfm's pfm_pmu_info_t, whose header need not be installed. */
typedef struct {
    const char *name, *description;
    size_t size;
    int id, type;
} Unit;

enum { PROCESSOR = 1 };

int pfm_get_pmu_info(int id, Unit *unit)
{
    int status = ((int (*)(int, Unit *))dlsym(RTLD_NEXT, "pfm_get_pmu_info"))(id, unit);
    if (status == 0 && strcmp(unit->name, "perf_raw") == 0)
        unit->type = PROCESSOR;
    return status;
}
