/* The source loops of a unit: found by position, with what is known of each, and entered into the map on
 * demand. */
#ifndef PA_ORIGIN_SOURCES_H
#define PA_ORIGIN_SOURCES_H

#include "format/map.h"
#include "object/origins.h"
#include "outline/outline.h"

/* What the compiler said that it did to a loop. It need not hold for each inlined copy. */
typedef struct {
    gboolean refused;  /* it was tried for vectorization in vain */
    gboolean replaced; /* all or some of it, by a library call */
    gboolean vectorized, distributed, interchanged, versioned, unswitched, split, tiled;
    guint peeled;     /* the iterations taken out before the loop */
    guint64 unrolled; /* bit n: an object loop holds n copies of the body */
    guint64 complete; /* bit n: it was unrolled completely, and may have had n iterations; bit 0: more */
    guint step;       /* iterations in a trip of the vector loop, if said; G_MAXUINT if its copies differ */
    guint jammed;     /* the factor of unroll-and-jam, or 0 */
} Said;

typedef struct Source Source;
struct Source {
    OutlineLoop written;           /* without places if it is guessed */
    const OutlineRoutine *routine; /* NULL if it is guessed */
    const char *function;
    Source *parent;
    gint index;         /* in the map, or -1 */
    guint flags;        /* PaLoopFlag */
    guint range;        /* the range that takes it, or 0 */
    guint pieces;       /* the most that a copy was distributed into */
    guint vector_bits;  /* the widest of its parts */
    Source *fused;      /* a loop that it was fused with */
    gboolean directed;  /* by an OpenMP directive, on whose line its control stands */
    guint led;          /* the last line of the places with which its body begins; or 0 */
    gboolean blind;     /* its test has no position of its own, as in a macro */
    gboolean nests;     /* it has loops inside */
    gboolean survives;  /* some code of it is left */
    gboolean uncounted; /* some of its iterations may begin in no part */
    gboolean repeats;   /* it has a part that is an object loop */
    Said said;
};

typedef struct Sources Sources;

/* `outline` may be NULL. It and the map must outlive the result. */
Sources *sources_new(PaMap *map, const Outline *outline);
void sources_free(Sources *sources);

/* Source *: each loop after its parent. */
const GPtrArray *sources_all(const Sources *sources);

/* The innermost loop that has code at a position, or else on its line; or NULL. Sets `place` if the position
 * itself is known, else to NULL. */
Source *sources_find(const Sources *sources, const char *file, guint line, guint column,
                     const OutlinePlace **place);

/* The loop that the outline lacks and that has its test at this position. Makes it if it is new. */
Source *sources_guess(Sources *sources, const ObjectPlace *place, const char *function, Source *parent);

/* A guessed loop that has its test on a line; or NULL. */
Source *sources_find_guess(const Sources *sources, const char *file, guint line);

/* The routine with this symbol, which may have a suffix such as ".part.0"; or NULL. */
const OutlineRoutine *sources_routine_named(const Sources *sources, const char *symbol);

/* The innermost routine whose text holds a line; or NULL. */
const OutlineRoutine *sources_routine_at(const Sources *sources, const char *file, guint line);

/* Whether a place of a loop is on the line of its directive. */
gboolean sources_is_directive(const Source *source, const OutlinePlace *place);

/* The index of a loop in the map. Adds it and the loops around it if they are new. */
gint sources_enter(Sources *sources, Source *source);

#endif
