/* A thread's cells: a hash table in its file that holds the context tree and all that hangs on it. */
#ifndef PA_RUNTIME_CELLS_H
#define PA_RUNTIME_CELLS_H

#include "runtime/thread.h"

/* Finds a cell or adds it with zeros. NULL if the zone is full. */
PaCell *pa_cells_get(PaThreadState *thread, PaCellKind kind, uint32_t a, uint32_t b, uint64_t c);

/* Adds text after the last cell, and returns how many cells it took. To be called aside. */
uint32_t pa_cells_add_text(PaThreadState *thread, const char *text, size_t length);

/* The node of a part that is entered under `parent`; 0 if the zone is full. */
uint32_t pa_cells_child(PaThreadState *thread, uint32_t parent, uint32_t slot);

#endif
