/* What the machine code of a source loop is like: the kinds of code that its time went to, the mix of its
 * instructions, and their pace. */
#ifndef PA_ANALYSIS_CODE_H
#define PA_ANALYSIS_CODE_H

#include "model/model.h"

typedef enum {
    CODE_VECTOR,
    CODE_REMAINDER,
    CODE_FALLBACK,
    CODE_SCALAR,
    CODE_LIBRARY,
    CODE_SETUP,
    CODE_KINDS
} CodeKind;

/* A peel counts as remainder. All code of a loop with no vector body is scalar, whatever its role. */
CodeKind code_kind(const ModelPart *part);

/* The parts that do a loop's work: its own, then those that it has a share of. */
guint code_part_count(const ModelLoop *loop);
const ModelPart *code_part(const ModelLoop *loop, guint index);

/* Whether its main part uses the floating-point registers. */
gboolean code_has_reals(const ModelLoop *loop);

/* Whether it stands in the header of a C++ library, which its users cannot edit. */
gboolean code_is_foreign(const ModelLoop *loop);

guint code_copy_count(const ModelLoop *loop);

/* How many of the loop's own parts stand around this one, as in a Fortran statement on an array of several
 * dimensions. */
guint code_depth(const ModelPart *part);

/* Whether the loop's own part `index` only holds others of its parts; and whether any that does not is
 * scalar. */
gboolean code_wraps(const ModelLoop *loop, guint index);
gboolean code_has_scalar_body(const ModelLoop *loop);

/* The mean iterations of an entry; NAN if they are not certain. Where the loop's entries are not known, those
 * of the busiest part of each copy stand in, which can only make the result too large. */
double code_mean_length(const ModelLoop *loop);

/* The row of a part's distribution table that is this loop's. */
ModelShare code_share(const ModelPart *part, const ModelLoop *loop);

/* Adds the loop's self time to `seconds`, by kind. */
void code_split(const ModelLoop *loop, double seconds[CODE_KINDS]);

/* The part of its own that does most of a loop's work, judged by counts alone; or NULL. */
const ModelPart *code_main_part(const ModelLoop *loop);

typedef struct {
    guint all, vector, loads, stores, divides, gathers, spills, calls, branches;
    double divide_cycles;
    gint64 samples, call_samples;
    const ModelInstruction *most_sampled, *first_divide, *main_call; /* or NULL */
} CodeMix;

CodeMix code_mix(const ModelPart *part);

/* The measured cycles of one trip, at the nominal clock rate; NAN unless it was timed or well sampled, and
 * most of its entries made a trip.
 */
double code_measured_cycles(const Model *model, const ModelPart *part);

#endif
