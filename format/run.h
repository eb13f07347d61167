/* What runs of probed programs measured, as plain records. input/data.h reads them from a data folder, the
 * archive stores them as they are, and analysis/account.h turns them into times.
 *
 * The conventions are those of format/map.h: strings are interned, lists are GArrays of structs owned by
 * their record, and an index of -1 means none. A part is named by its map's id and its index in PaMap.parts.
 * Times are in nanoseconds. */
#ifndef PA_FORMAT_RUN_H
#define PA_FORMAT_RUN_H

#include <glib.h>

/* What one thread counted for one part. */
typedef struct {
    guint64 map;
    guint part;
    guint64 entries, trips;
    guint64 measured_entries, measured_trips; /* those that the clock and the events covered */
} PaCount;

/* A part in its dynamic context. Node 0 is the thread itself and has no part. */
typedef struct {
    gint parent; /* stands earlier */
    gint count;  /* the part, as an index in PaThread.counts */
    guint64 ns;  /* how long it was the innermost timed entry */
} PaNode;

/* The samples that fell on one place. */
typedef struct {
    gint holder;      /* the node of the innermost timed entry */
    gint node;        /* the innermost part that was running or being set up; 0 outside all parts */
    gint instruction; /* in that part's PaFunction.instructions: the one that ran last, or the call under way
                       */
    const char *library, *function; /* for node 0: where the code stands, as far as is known */
    guint64 samples, ns;
} PaSample;

/* Where untimed entries happened, judged by looking at one of them now and then. */
typedef struct {
    gint holder, node;
    gboolean placed; /* the call stack was read, so no untimed caller is missing above `node` */
    guint64 entries;
} PaSighting;

/* An event's count over a part's measured entries, with all that ran inside them. */
typedef struct {
    gint count; /* in PaThread.counts */
    gint event; /* in PaProcess.events */
    guint64 value;
} PaReading;

/* The calls from one function to another. */
typedef struct {
    gint caller, callee;            /* in PaThread.counts; the caller is -1 if it has no probes */
    const char *library, *function; /* a caller with no probes */
    guint64 calls;
} PaArc;

/* One entry on the timeline. A thread's slices are sorted by start, the outer one first. */
typedef struct {
    gint count;        /* in PaThread.counts */
    guint64 start, ns; /* from the start of the process */
} PaSlice;

typedef struct {
    guint number;      /* 0, 1, ... in order of their first probe */
    guint threads;     /* more than 1 where later threads took over the records of one that had ended */
    guint64 probe_ns;  /* spent in the runtime; with the nodes' times it makes up the thread's life */
    guint64 waited_ns; /* what of that life it waited for a core, as far as samples show */
    GArray *counts;    /* PaCount */
    GArray *nodes;     /* PaNode */
    GArray *samples;   /* PaSample */
    GArray *sightings; /* PaSighting */
    GArray *readings;  /* PaReading */
    GArray *arcs;      /* PaArc */
    GArray *slices;    /* PaSlice */
} PaThread;

typedef struct {
    const char *name;
    const char *missing; /* why it could not be counted; "" if it was */
} PaEvent;

/* The id of a map that was loaded into a process. */
typedef struct {
    guint64 map;
} PaLoaded;

/* An executable or shared library, as it was linked. */
typedef struct {
    guint64 id;
    GArray *maps; /* PaLoaded */
} PaBuild;

typedef struct {
    guint64 build; /* PaBuild.id */
} PaUse;

typedef struct {
    const char *program; /* the executable's path */
    const char *test;    /* PA_TEST */
    const char *host;
    guint pid;
    gint rank;          /* from the MPI launcher; -1 if there was none */
    guint repeat;       /* which repeat of the same work it belongs to, from 0; pa-report sets it */
    guint64 start;      /* since the epoch */
    guint64 ns;         /* from the start to the last that is known of it */
    gboolean forked;    /* it began as a copy of a probed process */
    gboolean cut_short; /* it did not reach the end of exit() */
    const char *loss;   /* what it could not record, as a clause; "" if nothing */
    const char *vendor; /* such as "AuthenticAMD" */
    const char *processor;
    guint family, model;
    guint64 hertz;       /* of the time stamp counter */
    const char *sampler; /* the clock that was used: "timer", "perf" or "none" */
    gboolean traced;
    guint64 dropped_slices; /* timed entries that the size limit kept off the timeline */
    guint64 dropped_below;  /* each of those was shorter than this */
    GArray *uses;           /* PaUse */
    GArray *events;         /* PaEvent: those asked for */
    GArray *threads;        /* PaThread */
} PaProcess;

typedef struct {
    GArray *builds;    /* PaBuild */
    GArray *processes; /* PaProcess, by start */
} PaRuns;

/* Freeing the runs frees every list inside them; those may be NULL. */
PaRuns *runs_new(void);
void runs_free(PaRuns *runs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PaRuns, runs_free)

/* Give a zeroed record its empty lists. PaProcess.threads and PaRuns.processes clear what they hold. */
void runs_init_process(PaProcess *process);
void runs_init_thread(PaThread *thread);
void runs_clear_process(PaProcess *process);

#endif
