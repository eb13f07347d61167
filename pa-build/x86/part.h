/* How the probes of one part count, and where they keep their values. */
#ifndef PA_X86_PART_H
#define PA_X86_PART_H

#include "format/probe.h"
#include "x86/scratch.h"

#include <stddef.h>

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

/* The registers in which an inner loop's counts gather while a loop around it runs. */
typedef struct {
    gint entries, sum; /* or X86_NONE */
} X86Batch;

enum { X86_MOST_BATCHES = 3 };

/* How one part is measured. */
typedef struct X86Part {
    guint record, depth;
    PaExit exit;
    gboolean twin;
    gboolean watched;           /* it is a block in `quiet` of the loop around it */
    guint32 quiet;              /* as in PaSite */
    X86Hold outer;              /* R, as a loop around the part holds it */
    X86Hold base;               /* R while the part runs; for a twin, with the way added */
    gint parked[X86_REGISTERS]; /* the slot in which a live register waits while the part runs; or 0 */
    X86Set lent;                /* a parked register of the caller's, which the function's start has stored */
    X86Counting counting;
    gint reg;
    guint bits;
    gint64 step;
    gboolean knows_start; /* `reg` is `start_value` at every entry */
    gint64 start_value;   /* else 0 */
    X86Hold start;        /* else it is kept here or, if that is nowhere, in the record */
    X86Batch batch;
    const struct X86Part
        *batched[X86_MOST_BATCHES + 1]; /* whose batches it starts and ends; NULL after the last */
    gint frame;                         /* of all entries, as in X86Point; X86_NONE if they differ */
    gint cfa;                           /* the least of all entries */
} X86Part;

/* On one exit, the sum grows by the distance from the start to `reg` + `adjust`, and then by `extra`. */
typedef struct {
    gint reg;
    gint64 adjust, extra;
} X86Exit;

/* The offset from R of a field of a part's record. */
#define PART_FIELD(part, field) ((part)->record * PA_RECORD_SIZE + (guint)offsetof(PaRecordFront, field))

gboolean part_is_held(X86Hold hold);

/* The registers that a part's probes keep or read. */
X86Set part_registers(const X86Part *part);

/* Whether its entry probe does more than count: leaves something in a register or slot for the exit. */
gboolean part_keeps_values(const X86Part *part);

#endif
