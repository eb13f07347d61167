/* Reads a loop's trips off the distance that its induction register went. */
#ifndef PA_X86_DISTANCE_H
#define PA_X86_DISTANCE_H

#include "x86/part.h"

/* What one trip adds to the sum. */
gint64 distance_step(const X86Part *part);

/* The register in which an exit works out the distance; X86_NONE if that takes a scratch register. */
gint distance_register(const X86Point *point, const X86Part *part, const X86Exit *exit);

/* Adds the distance to the sum, by way of the register `value`. That sets the sign flag if the entry is
 * timed. */
void distance_add(const X86Scratch *scratch, const X86Part *part, const X86Exit *exit, gint base, gint value);

#endif
