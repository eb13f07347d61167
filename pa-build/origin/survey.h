/* What the passes of this folder know of one function while they find its parts. */
#ifndef PA_ORIGIN_SURVEY_H
#define PA_ORIGIN_SURVEY_H

#include "origin/origin.h"
#include "origin/sources.h"

/* A source loop in one inlined copy of its routine. Instances nest across inlined calls. */
typedef struct Instance Instance;
struct Instance {
    Source *source;
    const ObjectScope *scope;
    Instance *parent;
    const OutlinePlace *call; /* if the parent lies in a caller: the call's place there; or NULL */
    guint depth;
    const Instance *leap; /* one around it, often far out; itself if there is none */
    guint range;          /* the range that takes it, or 0 */
    guint loops;          /* the parts of it that are object loops */
    guint chain_depth;    /* of the deepest object loop in which it is a chain */
    gboolean stray;       /* it has stores where none of its parts can count them */
    guint times;          /* if it is a share: its iterations in one of the loop that holds it; or 0 */
    gboolean unrolled;    /* it is a share of some part */
};

typedef struct Part Part;

/* What an instruction is to the source. */
typedef struct {
    Instance *instance;        /* the innermost that holds it, or NULL */
    const OutlinePlace *place; /* where it stands in that loop; NULL if only the line matched */
    Part *part;                /* the innermost that holds it, or NULL */
    Instance *owner;           /* the loop of that part, or of one of its shares */
    gint64 stride;             /* bytes that its address moves in a trip, if `strided` */
    gboolean strided, steers, shared;
} Site;

/* The kinds of instruction that can stand for one iteration, the most telling last. */
typedef enum { ANCHOR_NONE, ANCHOR_OPERATION, ANCHOR_LOAD, ANCHOR_CALL, ANCHOR_STORE, ANCHOR_TEST } Anchor;

/* The work of one trip. */
typedef struct {
    Anchor anchor;
    guint repeats;       /* how often the anchor recurs at one place */
    guint most_repeats;  /* of an object loop: how often the most frequent operation does */
    guint first_repeats; /* of an object loop: how often the anchor that stands first does */
    guint step;          /* the largest constant that the loop is advanced by */
    guint stored;        /* bytes; 0 if some stores are conditional */
    guint loaded;        /* bytes */
    guint access;        /* the most bytes that one instruction moves */
    guint products;      /* elements multiplied or divided */
    guint sums;          /* floating-point elements added or subtracted */
    guint64 stride;      /* the smallest that is not 0; or 0 */
    guint element_bits;  /* the narrowest that is computed with; or 0 */
    gboolean doubtful;   /* it may hold more or less than whole iterations */
    GArray *anchors;     /* of a copy of the body: guint64, sorted, the keys of its anchors; else NULL */
    GArray *places;      /* guint64, sorted: keys of the places that tell its work from other work */
} Work;

struct Part {
    Region region;
    Instance *instance; /* NULL for plain statements */
    Part *parent;
    guint block, insn;   /* where it is entered */
    GArray *insns;       /* guint: its own, without the parts inside and their guards and set-up */
    GPtrArray *fused;    /* Instance, or NULL; belongs to the survey */
    GPtrArray *unrolled; /* Instance: the loops that were unrolled in it */
    Work work;
    gint anchor;             /* of an object loop: the anchor that stands first in the source, or -1 */
    guint deep_bits;         /* the widest vector in it or in a part inside */
    gboolean deep_versioned; /* its loop or one inside was versioned, says the compiler */
    gboolean wraps;          /* it holds parts of its own instance, which do the iterations */
    gboolean witnessed;      /* its trips are counted at its anchor, whose copies outside are parts too */
    gboolean tangled;        /* see tangles.h */
    gboolean jammed;         /* each trip of a loop inside does the work of all its iterations */
    guint multiple;          /* what that multiplies the factors inside by; 0 if not certain */
    gboolean optional;       /* a block that a test can skip */
    gboolean twinned;        /* a remainder that also serves as the fallback */
    gboolean dropped;
    gint rank;    /* of its block, in the order of one trip of the loop around */
    guint family; /* equal for the members of a group that share out the iterations of one piece of work */
    gint index;   /* among the regions */
};

/* The code of one instance that lies directly in one object loop, or in none. */
typedef struct {
    Instance *instance;
    gint frame;         /* that object loop, or -1 */
    GPtrArray *members; /* Part, by rank */
    GArray *loose;      /* guint: its instructions outside the members that are object loops */
    gboolean loops;     /* an object loop of the instance lies in the frame, at any depth */
    gboolean uncertain; /* it has iterations that no member counts */
} Group;

typedef struct {
    const CodeFunction *function;
    PaMap *map;
    Sources *sources;
    gboolean llvm;     /* the compiler is one of LLVM's */
    gboolean framed;   /* the function keeps its frame in %rbp */
    gboolean told;     /* the compiler's remarks are at hand */
    Site *sites;       /* by instruction */
    gboolean *always;  /* by block: it runs in each whole trip of its innermost object loop */
    GArray **own;      /* by object loop: guint, its instructions outside inner loops */
    Instance **names;  /* by object loop: what it is made of; NULL if it is to be no part */
    GPtrArray **fused; /* by object loop: Instance, the others that it is made of; or NULL */
    gint *frames;      /* by object loop: the outermost of the tangle that it is in, else itself */
    Part **hosts;      /* by object loop: its part, else the nearest around it, else NULL */
    gint *ranks;       /* by block: room for numbering those of one tangle */
    GHashTable *instances, *group_index;
    GPtrArray *groups; /* Group */
    GPtrArray *parts;  /* Part */
    GArray *ways;      /* RegionWay */
    guint copies;
} Survey;

#define SURVEY_INDEX(array, i) g_array_index(array, guint, i)

Survey *survey_new(const CodeFunction *function, PaMap *map, Sources *sources);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* These two make what they do not find. */
Instance *survey_instance(Survey *survey, Source *source, const ObjectScope *scope, Instance *parent);
Group *survey_group(Survey *survey, Instance *instance, gint frame);

Instance *survey_find_instance(const Survey *survey, Source *source, const ObjectScope *scope);
Group *survey_find_group(const Survey *survey, Instance *instance, gint frame);

/* A part that is entered at instruction `insn` of `block`. */
Part *survey_add_part(Survey *survey, PaPartKind kind, Instance *instance, guint block, guint insn);
gboolean survey_is_loop(const Part *part);
gboolean survey_has_inner_loop(const Survey *survey, const Part *part);
void survey_add_mark(Part *part, guint mark);
gboolean survey_is_marked(const Part *part, guint mark);

/* Whether an array of guint, which may be NULL, holds `index`. */
gboolean survey_lists(const GArray *indices, guint index);

/* Whether `inner` is `outer` or lies in it. Everything lies in NULL. */
gboolean survey_within(const Instance *inner, const Instance *outer);

/* The innermost object loop around a block, where a tangle counts as one; or -1. */
gint survey_frame(const Survey *survey, guint block);

/* The innermost part that is an object loop around a block, or NULL. */
Part *survey_host(const Survey *survey, guint block);

/* The last instruction of a block, or -1 if it is empty. */
gint survey_last(const Survey *survey, guint block);

/* Whether a block has an edge out of an object loop, other than to a landing pad; or to its header. */
gboolean survey_leaves(const Survey *survey, guint loop, guint block);
gboolean survey_closes(const Survey *survey, guint loop, guint block);

/* Whether a block is entered straight from an object loop, with no test on the way. */
gboolean survey_follows_loop(const Survey *survey, guint block);

/* Whether an instruction stands in the test that comes before the body of `instance`. */
gboolean survey_in_condition(const Survey *survey, guint insn, const Instance *instance);

/* Whether the test of a part's loop also stands before it, so that the trip count is not a constant. */
gboolean survey_is_guarded(const Survey *survey, const Part *part);

/* The position of an instruction, or of the call that it was inlined for, in a scope; or NULL. */
const ObjectPlace *survey_place_in(const Survey *survey, guint insn, const ObjectScope *scope);

/* The nearest block that dominates two others. */
guint survey_common_dominator(const Survey *survey, guint a, guint b);

/* Orders pointers to parts by when they are entered. */
gint survey_compare_parts(gconstpointer left, gconstpointer right);

#endif
