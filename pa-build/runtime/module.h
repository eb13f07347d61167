/* The executable or library that holds an address. To be called aside. */
#ifndef PA_RUNTIME_MODULE_H
#define PA_RUNTIME_MODULE_H

#include "runtime/thread.h"

typedef struct {
    uint64_t identity;           /* differs for another module that is later loaded in its place */
    uintptr_t bias;              /* addresses less those in its file */
    const char *name;            /* "" for the executable */
    const unsigned char *frames; /* its .eh_frame_hdr, or NULL */
} PaModule;

/* libc's table of modules is whole by the first constructor. Before, it may be calling the program's malloc.
 */
void pa_module_allow(void);

/* Zeros `module` if no module holds the address, or before pa_module_allow. */
bool pa_module_find(uintptr_t address, PaModule *module);

/* The PA_CELL_MODULE for an address, or 0. Turns the address into that in the module's file. */
uint32_t pa_module_cell(PaThreadState *thread, uintptr_t *address);

#endif
