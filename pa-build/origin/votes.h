/* The first guess at the source loop of an object loop, from its own instructions and the loops inside it. */
#ifndef PA_ORIGIN_VOTES_H
#define PA_ORIGIN_VOTES_H

#include "origin/survey.h"

typedef struct {
    Instance *instance; /* or NULL */
    guint weight;
    gboolean strong; /* it comes of the position of that loop's own test */
} Vote;

/* `votes` holds, by object loop, the results for those inside `loop`. */
Vote votes_count(const Survey *survey, guint loop, const Vote *votes);

/* Whether an object loop inside `loop` was voted to be `instance` or a loop around that. */
gboolean votes_claim_inside(const Survey *survey, guint loop, const Instance *instance);

/* Whether an object loop has an instruction of `instance` outside its inner loops. */
gboolean votes_find_code(const Survey *survey, guint loop, const Instance *instance);

#endif
