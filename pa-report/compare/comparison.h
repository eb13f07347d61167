/* What changed between two releases, loop by loop. Times and counts are those of one repeat. */
#ifndef PA_COMPARE_COMPARISON_H
#define PA_COMPARE_COMPARISON_H

#include "model/model.h"

/* A loop in one release. What is not known is NAN. */
typedef struct {
    const ModelLoop *loop; /* NULL if that release lacks it */
    double seconds, error; /* self time; 0 if it has probes and did not run */
    double iterations, trips;
    double leftover; /* the share of its iterations that its remainder, peel and fallback did */
} Side;

typedef struct {
    Side old, new;
    gboolean edited;
    gboolean decided; /* the compiler made something else of it */
    /* Iterations, or else trips, which tell as much while the decisions are the same. */
    double old_work, new_work;
    /* Vector bits: the loop's widest, or those of a copy that ran and became narrower. */
    guint old_bits, new_bits;
    const char *copy; /* the function of such a copy, or "" */
    double noise;     /* a smaller change in seconds shows nothing; NAN if the times cannot be compared */
} Change;

typedef struct {
    const Model *old, *new;
    gboolean same_build;
    gboolean same_processor;
    gboolean repeated;   /* both have three repeats or more, from which the noise is taken */
    GArray *changes;     /* Change: each loop that ran in either, the largest change in time first */
    GPtrArray *warnings; /* char *: why the figures may not be comparable */
} Comparison;

/* The models must outlive it. */
Comparison *comparison_new(const Model *old, const Model *new, gboolean same_build);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* `loop` may be NULL. */
Side comparison_side(const Model *model, const ModelLoop *loop);

/* Whether both have code, and the compiler made different things of them. */
gboolean comparison_decisions_differ(const ModelLoop *old, const ModelLoop *new);

/* The change in self time; a loop that one release lacks counts as 0 there. */
double comparison_delta(const Change *change);

gboolean comparison_beyond_noise(const Change *change);

/* Whether it got wider vectors, and its time for each iteration rose beyond the noise. */
gboolean comparison_vectorized_but_slower(const Change *change);

#endif
