/* Turns what was measured into counts and times for each part. The rules are in docs/measuring.md.
 *
 * Parts go by one number: those of the first map, then those of the second, and so on. Times are whole
 * nanoseconds, so the sums are exact:
 *
 *     run_ns = outside_ns + self_ns + setup_ns of all parts but functions = that of all contexts
 *
 * Only the kept maps need be given: the time of any other map's parts goes to the code around them. */
#ifndef PA_ANALYSIS_ACCOUNT_H
#define PA_ANALYSIS_ACCOUNT_H

#include "format/map.h"
#include "format/run.h"

/* From the best to the weakest. A part that never ran has PA_METHOD_NONE. */
typedef enum { PA_METHOD_NONE, PA_METHOD_TIMED, PA_METHOD_SAMPLED, PA_METHOD_MODELLED } PaMethod;

/* A loop's self time leaves out the loops inside it, and keeps the rest of the functions that it calls. A
 * function's self time keeps its own loops, and leaves out the probed functions that it calls. */
typedef struct {
    guint64 entries, trips, measured_entries;
    guint64 samples;                 /* that fell in its self time */
    guint64 self_ns, total_ns;       /* the total counts recursion once */
    guint self_method, total_method; /* PaMethod */
    guint64 setup_ns, setup_samples; /* of the set-up code that serves it; in none of the figures above */
    guint setup_method;
    guint64 *instruction_samples; /* NULL, or one for each of its function's instructions; twins and the
                                     other parts of the function share the array */
    guint64
        *events; /* NULL, or one for each PaAccount.events: over the measured entries, all inside included */
    guint64 events_known; /* bit i: events[i] was read */
} PaPartAccount;

/* A node of the merged context tree. Context 0 is the root and has no part. */
typedef struct {
    gint parent; /* stands earlier */
    gint part;
    guint64 self_ns; /* in no child, be that a loop or a function */
    guint64 total_ns;
    guint64 setup_ns; /* counts in the parent's total, and not in its own */
} PaContext;

/* One part in one thread that ran it. A large report has millions. */
typedef struct {
    guint process, thread; /* indexes in PaRuns.processes and PaProcess.threads */
    guint part;
    guint64 self_ns, setup_ns;
} PaThreadShare;

/* Time outside all loops. With no library, `function` is a probed one or a phrase such as "(the profiler)".
 */
typedef struct {
    const char *library, *function; /* the function is "" if only the library is known */
    guint64 ns, samples;
} PaOutside;

typedef struct {
    gint caller, callee;            /* function parts; the caller is -1 if it has no probes */
    const char *library, *function; /* a caller with no probes */
    guint64 calls;
    guint64 total_ns; /* in the callee and all inside it, on behalf of this caller */
} PaCall;

typedef struct {
    guint64 run_ns; /* wall-clock time, summed over threads and processes */
    guint64 outside_ns;
    guint64 probe_ns; /* an estimate of what measuring added to run_ns */
    guint64 samples;
    guint *first_part; /* for each map the number of its first part; then the number of parts */
    GArray *parts;     /* PaPartAccount, by number */
    GArray *contexts;  /* PaContext */
    GArray *shares;    /* PaThreadShare, by process, thread and part */
    GArray *outside;   /* PaOutside, the longest first; they add up to outside_ns */
    GArray *calls;     /* PaCall, by caller and callee */
    GArray *events;    /* PaEvent: the first 64 that were asked for; `missing` is "" if any process had it */
    GPtrArray *blocks; /* owns the arrays that the parts point to */
} PaAccount;

/* A part's cycles by the instruction time table. */
typedef struct {
    double trip;  /* through its own instructions, without those of the parts inside it */
    double setup; /* for each entry */
} PaCost;

/* `maps` holds PaMap, and `costs` go by part number. Indexes in `runs` that are out of range are ignored. */
PaAccount *account_new(const GPtrArray *maps, const PaRuns *runs, const PaCost *costs);
void account_free(PaAccount *account);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PaAccount, account_free)

/* The total time of groups of parts, such as source loops or ranges, with nesting and recursion inside a
 * group counted once. `group_of` gives each part's group or -1. Returns `group_count` times; g_free them. */
guint64 *account_group_totals(const PaAccount *account, const gint *group_of, guint group_count);

#endif
