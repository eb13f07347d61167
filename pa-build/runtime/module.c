#include "runtime/module.h"

#include "runtime/cells.h"
#include "runtime/folder.h"
#include "runtime/process.h"
#include "runtime/text.h"

#include <dlfcn.h>
#include <link.h>
#include <linux/limits.h>
#include <sys/stat.h>

static bool allowed;

void pa_module_allow(void)
{
    allowed = true;
}

bool pa_module_find(uintptr_t address, PaModule *module)
{
    pa_sys_zero(module, sizeof *module);
    /* The one look-up that takes no lock. Without it, samples find their part and not its callers. */
#ifdef DLFO_STRUCT_HAS_EH_DBASE
    struct dl_find_object found;
    if (!allowed || _dl_find_object((void *)address, &found) != 0)
        return false;
    module->bias = found.dlfo_link_map->l_addr;
    module->name = found.dlfo_link_map->l_name ? found.dlfo_link_map->l_name : "";
    module->frames = found.dlfo_eh_frame;
    module->identity = pa_sys_mix(module->bias, (uintptr_t)found.dlfo_eh_frame);
    for (const char *at = module->name; *at; at++)
        module->identity = module->identity * 31 + (unsigned char)*at;
    return true;
#else
    (void)address;
    return false;
#endif
}

/* The size and the time let a report tell whether the file's symbols are still those that ran. */
static void describe(PaThreadState *thread, PaCell *cell, const PaModule *module)
{
    char path[PATH_MAX];
    path[0] = '\0';
    pa_folder_append_absolute(path, sizeof path, *module->name ? module->name : pa_process.header->program);
    struct stat status;
    pa_sys_zero(&status, sizeof status);
    PA_SYS(SYS_stat, *module->name ? path : "/proc/self/exe", &status);
    cell->values[0] = status.st_size;
    cell->values[1] = (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
    cell->values[2] = pa_cells_add_text(thread, path, pa_text_length(path));
}

uint32_t pa_module_cell(PaThreadState *thread, uintptr_t *address)
{
    PaModule module;
    uint32_t next = thread->header->cell_count;
    PaCell *cell = NULL;
    if (pa_module_find(*address, &module))
        cell = pa_cells_get(thread, PA_CELL_MODULE, 0, 0, module.identity);
    *address = cell ? *address - module.bias : 0;
    if (cell == &thread->cells[next])
        describe(thread, cell, &module);
    return cell ? cell - thread->cells : 0;
}
