/* The one model that every output is written from. assemble/assemble.h makes it; outputs only read it.
 *
 * What was not measured is NAN in a double and MODEL_NO_COUNT in a count, never 0. Times are seconds, summed
 * over threads, processes and repeats. Strings are valid UTF-8 without control characters other than tab, and
 * never NULL; "" means none. Lists are never NULL, and their order does not depend on the order of the input.
 * The Model owns everything; other pointers only refer. */
#ifndef PA_MODEL_MODEL_H
#define PA_MODEL_MODEL_H

#include "format/map.h"

#include <math.h>

enum { MODEL_NO_COUNT = -1 };

typedef struct ModelLoop ModelLoop;
typedef struct ModelPart ModelPart;
typedef struct ModelRange ModelRange;
typedef struct ModelFunction ModelFunction;
typedef struct ModelContext ModelContext;

/* From the weakest to the best. A sum has the method that most of it came from. */
typedef enum { MODEL_UNMEASURED, MODEL_MODELLED, MODEL_SAMPLED, MODEL_TIMED } ModelMethod;

typedef struct {
    double self, total;
    double
        error; /* one standard error of `self`: from repeats if there are any, else from the sample count */
    ModelMethod method;
    gint64 samples; /* those that fell in `self` */
} ModelTime;

/* The self time of something in one test, thread or repeat. Lists of slices are sorted by index, and leave
 * out those in which it did not run. */
typedef struct {
    guint index; /* in Model.tests or Model.threads, or the repeat from 0 */
    double self;
} ModelSlice;

/* Self time over the threads, or the ranks, that ran a loop. All NAN if count is 0. */
typedef struct {
    guint count;
    double min, mean, max;
    double
        imbalance; /* (max - mean) / max: the part of the slowest one's time that an even split would save */
} ModelSpread;

typedef enum {
    MODEL_TEXT_SHOWN,
    MODEL_TEXT_CHANGED,  /* the file is no longer what was compiled */
    MODEL_TEXT_MISSING,  /* it could not be read */
    MODEL_TEXT_WITHHELD, /* --no-source */
    MODEL_TEXT_UNUSED,   /* none of its code ran, so its text was not kept */
} ModelTextState;

typedef struct {
    guint index;      /* in Model.files */
    const char *path; /* relative to the source root; absolute outside it */
    const char *hash; /* of its bytes at build time */
    gboolean outside; /* not under the source root, as a system header is */
    ModelTextState state;
    GPtrArray *lines;   /* const char *, without line ends; line n is element n - 1. Empty unless shown. */
    GPtrArray *loops;   /* ModelLoop, by position; a loop stands before those inside it */
    GPtrArray *remarks; /* ModelRemark, by position */
    double self;        /* of its loops; NAN if none ran */
} ModelFile;

typedef struct {
    ModelFile *file; /* where it stands, which for a miss is the blocking line */
    guint line, column;
    ModelLoop *loop;                               /* or NULL */
    const char *function, *kind, *message, *cause; /* these and the rest: as in PaRemark */
    gboolean done, inferred;
    guint amount;
} ModelRemark;

/* Compiler and flags that one or more units share. */
typedef struct {
    const char *compiler, *flags;
    guint units;
} ModelBuild;

typedef enum {
    MODEL_LOOP_RAN,
    MODEL_LOOP_IDLE,     /* it has probes and was never entered; under `inspect`, every loop with code */
    MODEL_LOOP_UNPROBED, /* outside the ranges, or in code that was left without probes */
    MODEL_LOOP_DELETED,  /* the optimizer left nothing of it */
} ModelLoopState;

/* A source loop, with all its copies in all units. */
struct ModelLoop {
    guint id; /* its index in Model.loops, plus 1 */
    ModelFile *file;
    guint line, column, first_line, last_line;
    const char *function;
    ModelLoop *parent;   /* the loop around it in the source, or NULL */
    GPtrArray *children; /* ModelLoop, by position */
    guint depth;         /* 0 without a parent */
    ModelLoopState state;
    guint flags;             /* PaLoopFlag */
    const char *marks;       /* such as "V8MU"; model/marks.h has the legend */
    guint vector_bits;       /* the widest of the parts that do its work, run or not; 0 if all are scalar */
    guint lanes;             /* of that part; 0 if not known */
    const ModelBuild *build; /* of its hottest part, else of the first unit that has it */
    GPtrArray *parts;        /* ModelPart: those that mainly come from it, run or not */
    GPtrArray *hosts;        /* ModelPart: parts of other loops, or of none, that it has a share of */
    GPtrArray *remarks;      /* ModelRemark */
    ModelTime time;          /* not measured unless it ran */
    gint64 entries;          /* how often the source loop was begun, where that is certain */
    gint64 iterations;
    ModelTime setup;    /* what of `time.self` is in guards and set-up code, and so in no part */
    GArray *setup_code; /* ModelInstruction: those of its set-up that samples hit */
    gint64 role_iterations[PA_ROLE_FALLBACK + 1]; /* `iterations` by the PaRole of the parts */
    double *events;                               /* one for each of Model.events, loops inside included */
    GArray *by_test, *by_thread, *by_repeat;      /* ModelSlice */
    ModelSpread over_threads, over_ranks;         /* a rank's time is the sum of its threads' */
};

/* A row of the code correspondence table. */
typedef struct {
    const char *mnemonic, *operands, *text; /* `text` as the compiler wrote it */
    guint flags;                            /* PaInsnFlag */
    ModelLoop *loop;                        /* or NULL */
    ModelFile *file;                        /* or NULL */
    guint line;
    double cycles;  /* by the instruction time table */
    double skipped; /* the share of trips that the table assumes to pass it by; 0 for most */
    gint64 samples; /* those that waited for it */
} ModelInstruction;

typedef enum { MODEL_BASIS_TABLE, MODEL_BASIS_SAMPLES } ModelBasis;

/* A row of the distribution table. */
typedef struct {
    ModelLoop *loop; /* NULL: plain statements */
    double ratio;
    guint factor; /* iterations of `loop` in one trip; 0 if not certain */
} ModelShare;

struct ModelPart {
    guint id;          /* its index in Model.parts, plus 1 */
    const char *label; /* its number in a range, such as "1.2"; outside ranges its id, as "p17" */
    ModelRange *range; /* the row that shows it: its own, or the whole under entire-loop-only; or NULL */
    ModelLoop *loop;   /* NULL for plain statements */
    ModelPart *parent; /* the part around it in the machine code, or NULL */
    ModelFile *file;   /* with the lines: those of `loop`, or of the statements; may be NULL */
    guint first_line, last_line;
    const char *function, *symbol; /* of the machine code that holds it; for inlined code, the caller */
    const ModelBuild *build;
    PaPartKind kind; /* never PA_PART_FUNCTION: see ModelFunction */
    PaRole role;
    guint copy; /* equal for the parts of one compiled copy of `loop`; from 0 within that loop */
    guint piece, vector_bits, lanes, factor, fixed; /* as in PaPart */
    const char *callee;
    gint64 entries, trips, measured_entries;
    gint64 iterations; /* trips * factor */
    ModelTime time;
    double *events; /* one for each of Model.events, parts inside included */
    GArray
        *instructions; /* ModelInstruction, without those of parts inside; empty if its function never ran */
    double cycles;     /* of one trip by the table: the sum of its instructions' */
    GArray *shares;    /* ModelShare: at least one, `loop` first; the ratios add up to 1 */
    ModelBasis basis;
};

/* A range of the ranges file, or a child of one. */
struct ModelRange {
    const char *number; /* "1", "1.2", "1.2.1" */
    guint depth;        /* 0 for a range of the file */
    ModelRange *parent;
    GPtrArray *children; /* ModelRange */
    gboolean shown;      /* FALSE: the mode leaves this row out, and it only holds children that are shown */
    PaMode mode;
    const char *file, *module;   /* as typed; for a child, where its code is */
    guint first_line, last_line; /* 0 if left out */
    ModelPart *part;             /* a child's; else NULL */
    const char *remark;          /* such as "matched nothing", "deleted by the optimizer" or "never ran" */
    gint64 entries, measured_entries; /* no count for a range of the file that has children */
    ModelTime time;
    double *events;
};

/* A function that was measured, or a named scope. */
struct ModelFunction {
    guint id; /* its index in Model.functions, plus 1 */
    const char *name, *symbol;
    gboolean scope;
    ModelFile *file; /* or NULL */
    guint line;
    gint64 calls;
    ModelTime time;               /* `self` leaves out measured callees, but not its own loops */
    double in_loops;              /* the part of `time.self` that is its own loops' */
    GPtrArray *callers, *callees; /* ModelArc */
};

typedef struct {
    ModelFunction *caller; /* NULL: called from code that was not measured */
    ModelFunction *callee;
    gint64 calls;
    double total; /* recursion counts once */
} ModelArc;

/* A node of the calling context tree: a loop, function or scope under those that were running around it. The
 * root is none of them. Only recursion makes one stand twice on a path, and `self` over the tree adds up to
 * Model.seconds. */
struct ModelContext {
    ModelContext *parent;
    GPtrArray *children; /* ModelContext, the largest total first */
    ModelLoop *loop;
    ModelFunction *function;
    double self, total; /* `total` is `self` and the children's totals */
};

typedef struct {
    const char *name; /* "" for runs without a label */
    guint processes;
    double seconds;
} ModelTest;

typedef struct {
    gint rank;     /* -1 outside MPI */
    guint process; /* from 1, in order of starting */
    guint thread;  /* from 0 within its process */
    const char *host, *program;
    guint64 pid;
    guint test; /* in Model.tests */
    gboolean cut_short;
    double seconds, in_loops;
} ModelThread;

typedef struct {
    const char *name;    /* as given in PA_EVENTS */
    const char *absence; /* why it could not be counted; "" if it was */
} ModelEvent;

/* Where time outside loops went, as far as samples tell. */
typedef struct {
    const char *name; /* a function, or a library or program */
    double seconds;
    gint64 samples;
} ModelPlace;

/* One entry of the timeline. */
typedef struct {
    guint thread;            /* in Model.threads */
    ModelPart *part;         /* or NULL */
    ModelFunction *function; /* or NULL */
    double start, duration;  /* `start` counts from the start of the first process */
} ModelSpan;

typedef enum {
    MODEL_NOTE_UNPROBED, /* code that was left without probes, and the like: PaNote */
    MODEL_NOTE_INFO,
    MODEL_NOTE_WARNING, /* pa-report also prints these on stderr */
} ModelNoteKind;

typedef struct {
    ModelNoteKind kind;
    const char *subject; /* a file, function or range; may be "" */
    const char *text;
} ModelNote;

typedef struct {
    gboolean ran; /* FALSE under `inspect`: nothing is measured, and each part has its instructions */
    const char *release, *revision;
    gint64 date; /* seconds since 1970: SOURCE_DATE_EPOCH, else the start of the last run; 0 if neither */
    const char *source_root, *ranges_file;
    const char *processor;             /* that which ran the longest */
    double hertz;                      /* its nominal clock rate */
    const char *table;                 /* the name of the instruction time table */
    guint processes, cut_short, ranks; /* `cut_short` counts processes; `ranks` is 0 outside MPI */
    guint repeats;                     /* 1 unless the runs were marked as repeats */

    double seconds, error; /* the whole run, and its standard error over repeats */
    double in_loops;       /* the sum of the loops' self times */
    double outside_loops;  /* seconds - in_loops */
    double probe_seconds;  /* an estimate of what the probes cost; it is inside `seconds` */
    double waited_seconds; /* for a core, as far as samples show; inside `seconds` too */
    gint64 samples;

    GPtrArray *builds;    /* ModelBuild, that of the most units first */
    GPtrArray *files;     /* ModelFile, by path */
    GPtrArray *loops;     /* ModelLoop, by file and position, run or not */
    GPtrArray *hottest;   /* ModelLoop: those that ran, the largest self time first */
    GPtrArray *parts;     /* ModelPart: those with probes, by function; a parent stands before its parts */
    GPtrArray *remarks;   /* ModelRemark, by file and position */
    GPtrArray *ranges;    /* ModelRange, children too: 1, 1.1, 1.1.1, 1.2, 2 */
    GPtrArray *functions; /* ModelFunction: those that were called, the largest self time first */
    GPtrArray *arcs;      /* ModelArc, by caller and callee */
    ModelContext *context;
    GArray *tests;   /* ModelTest, by name */
    GArray *threads; /* ModelThread, by process and thread */
    GArray *events;  /* ModelEvent */
    GArray *outside; /* ModelPlace, the largest first */
    GArray *trace;   /* ModelSpan, by thread and start; empty unless PA_TRACE was set */
    GArray *notes;   /* ModelNote */

    GPtrArray *blocks; /* private: what model_alloc gave out */
    GStringChunk *strings;
} Model;

/* An empty model, in which nothing is measured. */
Model *model_new(void);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

/* Each appends an empty, unmeasured item to the model's list, and leaves the links to it to the caller. All
 * of Model.events must be there first. */
ModelFile *model_add_file(Model *model, const char *path);
ModelLoop *model_add_loop(Model *model);
ModelPart *model_add_part(Model *model);
ModelRange *model_add_range(Model *model);
ModelFunction *model_add_function(Model *model);
ModelContext *model_add_context(ModelContext *parent);
void model_add_note(Model *model, ModelNoteKind kind, const char *subject, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Zeroed memory, and a clean copy of any text, that live as long as the model. */
void *model_alloc(Model *model, gsize size);
const char *model_text(Model *model, const char *text);

/* As model_text, for a string of a record: it outlives the model, so a clean one needs no copy. */
const char *model_kept_text(Model *model, const char *text);

/* "timed", "sampled", "modelled" or ""; "table" or "samples". format/map.h names kinds, roles and modes. */
const char *model_method_name(ModelMethod method);
const char *model_basis_name(ModelBasis basis);

/* `seconds` as a percentage of the run; NAN if either is not measured. */
double model_percent(const Model *model, double seconds);

/* The text of a line, or NULL if it is not shown. */
const char *model_line(const ModelFile *file, guint line);

/* Figures from the `events` of a loop, part or range; NAN where their events were not counted. */
typedef struct {
    double cycles, instructions, cache_misses;
    double instructions_per_cycle, misses_per_thousand;
} ModelDerived;

ModelDerived model_derive(const Model *model, const double *events);

#endif
