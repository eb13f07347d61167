/* The text of the probes of format/probe.h. */
#ifndef PA_X86_PROBE_H
#define PA_X86_PROBE_H

#include "format/probe.h"
#include "x86/scratch.h"

/* Where a value stays while a loop runs: in a register, in the red zone, or nowhere. */
typedef struct {
    gint reg;  /* or X86_NONE */
    gint slot; /* an offset from %rsp; or 0 */
} X86Hold;

#define X86_NOWHERE ((X86Hold){X86_NONE, 0})

typedef enum {
    X86_BY_INDUCTION, /* how far `reg` has moved from entry to exit */
    X86_BY_REGISTER,  /* `reg` is a spare that each trip adds to */
    X86_BY_MEMORY,
    X86_BY_TICKS,
} X86Counting;

/* How one part is measured. */
typedef struct {
    guint record, depth;
    PaExit exit;
    gboolean twin;
    X86Hold outer; /* R, as a loop around the part holds it */
    X86Hold base;  /* R while the part runs; for a twin, with the way added */
    gboolean
        lent; /* the register of `base` is the caller's, and comes back from X86_LENT_SLOT on each exit */
    X86Counting counting;
    gint reg;
    guint bits;
    gint64 step;
    gboolean knows_start; /* `reg` is `start_value` at every entry */
    gint64 start_value;
    X86Hold start; /* else it is kept here or, if that is nowhere, in the record */
    gint frame;    /* of all entries, as in X86Point; X86_NONE if they differ */
    gint cfa;      /* the least of all entries */
} X86Part;

/* On one exit, the sum grows by the distance from the start to `reg` + `adjust`, and then by `extra`. */
typedef struct {
    gint reg;
    gint64 adjust, extra;
} X86Exit;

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

/* At the start of a fragment, tells the unwinder where a lent register is; with `store`, also puts it there.
 */
void probe_lend(GString *code, gint reg, gboolean store);

/* A function's own probes. `target` is the operand of an indirect tail call, or NULL. */
void probe_call(X86Probes *probes, GString *code);
void probe_return(GString *code);
void probe_tail(GString *code, const char *target, gboolean intel);

/* Before a jump through `target`, which reads the registers `used`: goes to `detour` if that jump would go to
 * `label`. The flags must be dead. */
void probe_pick(const X86Point *point, const char *target, X86Set used, gboolean intel, const char *label,
                const char *detour);

/* The registers that a part's probes keep or read. */
X86Set probe_registers(const X86Part *part);

#endif
