/* The probes and edits that depend on where a jump of the program goes. */
#ifndef PA_PATCH_JUMPS_H
#define PA_PATCH_JUMPS_H

#include "assembly/edits.h"
#include "code/layout.h"
#include "x86/probe.h"

/* The probe before a function's tail call. */
void jumps_write_tail(const CodeFunction *function, GString *code, const CodeInsn *jump);

/* Before a jump through a shared table: goes to `detour` if the jump would take this edge. */
void jumps_write_pick(const CodeFunction *function, const X86Point *at, const CodeEdge *edge,
                      const char *detour);

/* Points a jump, or the entries of a table of its own, at `label`. Returns what they named. */
TextSlice jumps_redirect(Edits *edits, const CodeFunction *function, const CodeEdge *edge, const char *label);

#endif
