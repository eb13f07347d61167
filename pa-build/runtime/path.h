/* Reads the call stack, to find the untimed parts that run inside and between the timed ones. To be called
 * aside. */
#ifndef PA_RUNTIME_PATH_H
#define PA_RUNTIME_PATH_H

#include "runtime/thread.h"
#include "runtime/unwind.h"

/* The cell that counts samples at the cursor, or NULL. Brings the stack of timed entries up to date, and has
 * the untimed parts on the way looked at again. */
PaCell *pa_path_sample(PaThreadState *thread, PaCursor *cursor);

/* The node of the innermost part among the callers of the cursor's frame, and if `inclusive` in that frame
 * too; 0 if they cannot be read. */
uint32_t pa_path_callers(PaThreadState *thread, PaCursor *cursor, bool inclusive);

#endif
