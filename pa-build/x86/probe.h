/* The text of the probes of format/probe.h. */
#ifndef PA_X86_PROBE_H
#define PA_X86_PROBE_H

#include "x86/part.h"

/* Collects what the probes of one function need out of line. */
typedef struct {
    guint function; /* a number for its labels, unique in the unit */
    guint labels;
    GString *stubs; /* the slow paths; to stand where the unwinding rules are those of their probes */
    GString *sites;
    gint recent; /* a dead register in which the last probe of this point left R; or X86_NONE */
} X86Probes;

void probe_enter(X86Probes *probes, const X86Point *point, const X86Part *part);
void probe_trip(X86Probes *probes, const X86Point *point, const X86Part *part, guint trips);
void probe_leave(X86Probes *probes, const X86Point *point, const X86Part *part, const X86Exit *exit);
void probe_way(X86Probes *probes, const X86Point *point, gboolean second);
void probe_unwound(X86Probes *probes, const X86Point *point, guint depth);

/* At the start of a fragment, tells the unwinder that a lent register is at the frame address plus `slot`;
 * with `store`, also puts it there.
 */
void probe_lend(GString *code, gint reg, gint slot, gboolean store);

/* A function's own probes. `target` is the operand of an indirect tail call, or NULL. */
void probe_call(X86Probes *probes, GString *code);
void probe_return(GString *code);
void probe_tail(GString *code, const char *target, gboolean intel);

/* Before a jump through `target`, which reads the registers `used`: goes to `detour` if that jump would go to
 * `label`. The flags must be dead. */
void probe_pick(const X86Point *point, const char *target, X86Set used, gboolean intel, const char *label,
                const char *detour);

#endif
