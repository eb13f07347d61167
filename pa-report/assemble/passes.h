/* The passes that assemble.c runs, and the state that they share. Private to this folder.
 *
 * A part of a map goes by its number in the account. Several numbers lead to one ModelPart where units hold
 * equal copies of a function, and a number leads to none if its part is left out. */
#ifndef PA_ASSEMBLE_PASSES_H
#define PA_ASSEMBLE_PASSES_H

#include "analysis/account.h"
#include "assemble/assemble.h"
#include "input/costs.h"
#include "input/usage.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))
#define SECONDS(ns) ((double)(ns) / 1e9)

enum { DEEPEST_NEST = 4096 }; /* bounds the walks up a tree, and the recursion of those who walk down */

/* A map, and what its indexes stand for in the model. The lists are NULL if it is stale. */
typedef struct {
    const PaMap *map;
    const MapUsage *usage;
    guint first_part; /* the number of its first part */
    const ModelBuild *build;
    ModelFile **files;
    ModelLoop **loops;
    gint *codes;        /* for each function: in Passes.codes, or -1 if it is left out */
    gboolean *has_code; /* for each loop: a function that is not left out does its work */
    guint *ranges;      /* for each range: its number in the report */
} Unit;

/* A compiled function that the report shows. */
typedef struct {
    const Unit *unit;
    const PaFunction *function;
    gint alike;        /* an earlier one with the same symbol and position, or -1 */
    ModelPart **parts; /* for each of its parts; NULL for the function's own and for one without probes */
    guint64 *samples;  /* NULL, or where they landed, for each instruction */
} Code;

/* What a ModelPart was made from. */
typedef struct {
    guint code;
    const PaPart *part;
    ModelMethod total_method;
    gboolean wraps; /* it only encloses other parts of its loop */
} Source;

typedef struct {
    Model *model;
    const Profile *profile;
    Usage *usage;
    Costs *costs;
    PaRuns runs; /* a view of the profile's, without processes that ran only stale code */
    Unit *units; /* for each of Profile.maps */
    guint unit_count, number_count;
    GArray *codes;               /* Code */
    GArray *sources;             /* Source, for each of Model.parts */
    ModelPart **part_of;         /* by number */
    ModelFunction **function_of; /* by number */
    PaAccount *account;          /* NULL under `inspect` */
} Passes;

/* In the order in which they run. */
void pass_runs(Passes *passes);
void pass_files(Passes *passes);
void pass_loops(Passes *passes);
void pass_range_numbers(Passes *passes);
void pass_parts(Passes *passes);
void pass_decisions(Passes *passes);
void pass_part_times(Passes *passes);
void pass_instructions(Passes *passes);
void pass_loop_times(Passes *passes);
void pass_iterations(Passes *passes);
void pass_functions(Passes *passes);
void pass_contexts(Passes *passes);
void pass_threads(Passes *passes);
void pass_trace(Passes *passes);
void pass_ranges(Passes *passes);
void pass_outside(Passes *passes);

/* For account_new: each part's cost by the table. The caller frees them. */
PaCost *instructions_cost_parts(Passes *passes);

/* The parts of a code, as indexes from its first, in the order in which reports list them: as they run, but a
 * vector body before its own peel, remainder and fallback. The caller frees it. */
guint *parts_in_order(const Code *code);

/* Adds up times that have different methods. */
typedef struct {
    double seconds;
    double by_method[MODEL_TIMED + 1];
    double samples;
} Tally;

void tally_add(Tally *tally, double seconds, ModelMethod method, double samples);
ModelMethod tally_method(const Tally *tally);
ModelMethod tally_method_of(PaMethod method);

/* Sets all but `total`; leaves the time unmeasured if nothing was added. */
void tally_store(const Tally *tally, const Model *model, ModelTime *time);

/* Adds to a sum that may not be measured yet. What is not measured adds nothing. */
static inline void add_measured(double *sum, double value)
{
    if (!isnan(value))
        *sum = isnan(*sum) ? value : *sum + value;
}

static inline void add_count(gint64 *sum, guint64 value)
{
    *sum = (gint64)MIN((guint64)MAX(*sum, 0) + MIN(value, G_MAXINT64), G_MAXINT64);
}

static inline ModelFile *unit_file(const Unit *unit, gint file)
{
    return file < 0 ? NULL : unit->files[file];
}

static inline ModelLoop *unit_loop(const Unit *unit, gint loop)
{
    return loop < 0 ? NULL : unit->loops[loop];
}

static inline const PaPart *code_part(const Code *code, guint index)
{
    return PA_AT(code->unit->map->parts, PaPart, code->function->first_part + index);
}

static inline Source *source_of(const Passes *passes, const ModelPart *part)
{
    return PA_AT(passes->sources, Source, part->id - 1);
}

#endif
