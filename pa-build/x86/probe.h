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
    gint recent; /* a register in which the last probe of this point left R; or X86_NONE */
} X86Probes;

void probe_enter(X86Probes *probes, const X86Point *point, const X86Part *part);
void probe_trip(X86Probes *probes, const X86Point *point, const X86Part *part, guint trips);
void probe_leave(X86Probes *probes, const X86Point *point, const X86Part *part, const X86Exit *exit);
void probe_reload(const X86Probes *probes, const X86Point *point, gint base);
void probe_way(X86Probes *probes, const X86Point *point, gboolean second);
void probe_unwound(X86Probes *probes, const X86Point *point, guint depth);

typedef enum {
    X86_LEND,       /* at the function's start: stores the register in its slot */
    X86_STILL_LENT, /* where the rules start anew */
    X86_GIVE_BACK,  /* before a call overwrites the slot */
} X86Lending;

/* Tells the unwinder where a lent register is. `slot` counts from the frame address. */
void probe_lend(GString *code, gint reg, gint slot, X86Lending lending);

/* A function's own probes. `target` is the operand of an indirect tail call, or NULL. */
void probe_call(X86Probes *probes, GString *code);
void probe_return(X86Probes *probes, const X86Point *point);
void probe_tail(GString *code, const char *target, gboolean intel);

/* Before a jump through `target`, which reads the registers `used`: goes to `detour` if that jump would go to
 * `label`. The flags must be dead. */
void probe_pick(const X86Point *point, const char *target, X86Set used, gboolean intel, const char *label,
                const char *detour);

#endif
