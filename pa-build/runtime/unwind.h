/* Steps from a frame to its caller by .eh_frame (DWARF 5, section 6.4). Unlike libgcc's unwinder it takes no
 * lock and checks each read of the stack, so it may run wherever a signal lands. To be called aside. */
#ifndef PA_RUNTIME_UNWIND_H
#define PA_RUNTIME_UNWIND_H

#include "runtime/sys.h"

/* DWARF's numbers. */
enum { PA_DWARF_RBP = 6, PA_DWARF_RSP = 7, PA_DWARF_PC = 16, PA_DWARF_REGISTERS = 17 };

typedef struct {
    uint64_t registers[PA_DWARF_REGISTERS];
    bool interrupted;   /* the pc is the next instruction to run, and no return address */
    uintptr_t function; /* set by a step: the start of the code that it left, or 0 */
    uintptr_t readable; /* a page that has been checked */
} PaCursor;

/* An address inside the frame's present instruction. */
static inline uintptr_t pa_unwind_address(const PaCursor *cursor)
{
    return cursor->registers[PA_DWARF_PC] - !cursor->interrupted;
}

/* False at the outermost frame, and where the tables are missing or lead nowhere. */
bool pa_unwind_step(PaCursor *cursor);

#endif
