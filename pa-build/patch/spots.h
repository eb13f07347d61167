/* Where in a block a probe may stand, and where it costs least. */
#ifndef PA_PATCH_SPOTS_H
#define PA_PATCH_SPOTS_H

#include "patch/scheme.h"

gboolean spots_is_endbr(const CodeInsn *insn);

/* The linker rewrites the two instructions of a dynamic TLS access as one. */
gboolean spots_is_glued_to_next(const CodeFunction *function, const CodeInsn *insn);

X86Set spots_held_in(const Scheme *scheme, guint block);

Point spots_before(const Scheme *scheme, guint index, PointKind kind, GArray *steps);

/* An indirect jump must land on its endbr64, so probes stand behind that. */
Point spots_on_arrival(const Scheme *scheme, guint index, PointKind kind, GArray *steps);

/* The nearest of the cheapest places in the same block. No call may come between. */
guint spots_cheapest_near(const Scheme *scheme, guint index, const X86Part *part);

/* An entry probe that keeps nothing for the exit can move up into the set-up code, where a register is free.
 */
void spots_move_up(const Scheme *scheme, const CodeEdge *edge, Point *point);

#endif
