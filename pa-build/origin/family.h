/* A family: the parts that share out the iterations of one piece of work. Tells its scalar parts from its
 * vector parts, and how often a scalar loop was unrolled. */
#ifndef PA_ORIGIN_FAMILY_H
#define PA_ORIGIN_FAMILY_H

#include "origin/survey.h"

typedef struct {
    const Survey *survey;
    const Said *said;
    GPtrArray *parts;  /* Part: one family */
    const Part *unit;  /* its smallest scalar part, or NULL */
    guint last_copies; /* the scalar copies that follow its last vector loop */
} Family;

/* Whether the vector instructions of a part do several iterations at once. */
gboolean family_is_vector(const Family *family, const Part *part);

/* A measure that orders scalar parts by the copies of the body that they hold. */
guint64 family_size_of(const Part *part);

/* The iterations in a trip of a scalar loop, or 0. It is 1 unless the compiler said that it unrolled the
 * loop, and the anchor recurs that often. */
guint family_scalar_factor(const Family *family, const Part *part);

#endif
