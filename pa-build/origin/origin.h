/* Gives optimized code back to the source: finds the parts of a function, with their source loops, roles and
 * ranges. Says what to measure, and knows nothing of how. */
#ifndef PA_ORIGIN_ORIGIN_H
#define PA_ORIGIN_ORIGIN_H

#include "code/code.h"
#include "outline/outline.h"

/* A part, and where it lies in the code. */
typedef struct {
    PaPart
        part;  /* `parent` and `twin` count within the function; `function`, `step` and `bias` are not set */
    gint loop; /* PA_PART_LOOP: the object loop; else -1 */
    /* guint, or NULL.
     * PA_PART_LOOP: the blocks from the header on that only test the condition. To leave from one is no trip.
     * PA_PART_CALL: the call or tail call.
     * PA_PART_BLOCK of a source loop: for each trip, an instruction that runs once in it. The first dominates
     * the others and counts the entry. No call stands between them; a new region starts after one.
     * PA_PART_BLOCK of plain statements: NULL. It is entered and left wherever control crosses its border. */
    GArray *marks;
    /* guint, or NULL. For a PA_PART_LOOP whose header is not passed once in each iteration, and which then
     * has no marks: each arrival at one of these blocks is a trip. They may lie in inner object loops that
     * are no parts. */
    GArray *ticks;
} Region;

/* An edge that settles in which role the twins after it are entered. Every path to a twin has one, and the
 * last holds. */
typedef struct {
    guint from, to;
    PaRole role; /* remainder or fallback */
} RegionWay;

enum { REGION_SET_BITS = 16 };

/* Regions that stand close together. */
typedef struct {
    gint first;
    guint16 members; /* bit i: region first + i; 0 if the set is empty */
} RegionSet;

/* What an instruction is to the source: the fields of PaInstruction. */
typedef struct {
    gint region; /* the innermost; of twins, the first; or -1 */
    gint loop, file;
    guint line;
    gboolean shared;
    RegionSet serves; /* for set-up code: the parts of its loop that lie beside it */
} RegionInsn;

/* Whether the map lists an instruction. */
static inline gboolean origin_lists(const RegionInsn *insn)
{
    return insn->region >= 0 || insn->serves.members;
}

typedef struct {
    const char *name; /* with file and line: the fields of PaFunction */
    gint file;
    guint line;
    GArray *regions;   /* Region, in the order that PaPart asks for */
    GArray *ways;      /* RegionWay */
    RegionInsn *insns; /* one for each instruction of the function */
} Regions;

typedef struct Origin Origin;

/* Adds files, source loops and remarks to `map`, and follows its ranges. `outline` is NULL if there is none;
 * loops are then named from the optimized code. `remarks` holds Remark. */
Origin *origin_new(PaMap *map, const Outline *outline, const GArray *remarks);
void origin_free(Origin *origin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Origin, origin_free)

/* To be called once for each function of the unit, with loops or not. */
Regions *origin_find_regions(Origin *origin, const CodeFunction *function);

/* Frees each region's `part.shares` too, unless the caller took it and left NULL. */
void origin_free_regions(Regions *regions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Regions, origin_free_regions)

/* After the last function is in the map: adds deleted loops and the remarks, and settles what each range
 * matched. */
void origin_finish(Origin *origin);

#endif
