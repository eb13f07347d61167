/* What the passes of patch/ share about one function. */
#ifndef PA_PATCH_SCHEME_H
#define PA_PATCH_SCHEME_H

#include "code/induction.h"
#include "code/liveness.h"
#include "origin/origin.h"
#include "patch/redzone.h"
#include "x86/probe.h"

/* What probes keep for the length of an object loop, those of the loops around it included. */
typedef struct {
    gint region;      /* the probed part that the loop is; or -1 */
    gboolean ticked;  /* its trips are arrivals at blocks that Scheme.ticks names, not at its header */
    gboolean blurred; /* one of its probes can be reached on a way that passes no entry probe */
    X86Hold base;
    X86Set held;
    Induction *induction; /* if its trips are counted that way from its header */
    X86Set telling;       /* the registers that its exits then read */
} SchemeLoop;

/* The probes of one point go in this order. */
typedef enum {
    STEP_CALL,
    STEP_LEND,
    STEP_UNWOUND,
    STEP_RELOAD,
    STEP_LEAVE,
    STEP_WAY,
    STEP_TRIP,
    STEP_ENTER,
    STEP_FIRST_TRIP, /* of a loop that may have been entered at the same point */
    STEP_RETURN,
    STEP_TAIL,
    STEP_PICK, /* takes the detour of an edge */
} StepKind;

/* One probe. */
typedef struct {
    StepKind kind;
    gint region;
    /* Trips, a depth, a register, the instruction of a tail call, an edge, or whether the way is the second.
     */
    guint amount;
    X86Exit exit;
} Step;

/* When several points fall on one line of the text, they go in this order. */
typedef enum {
    POINT_RETURN, /* after a tail call that becomes a call */
    POINT_ON_ARRIVAL_AT_ENDBR,
    POINT_AT_ENDBR,
    POINT_AFTER,
    POINT_ON_ARRIVAL,
    POINT_BEFORE,
    POINT_ON_DEPARTURE,
    POINT_DETOUR, /* out of line, on the way of a jump that is redirected */
} PointKind;

/* A place for probes. */
typedef struct {
    PointKind kind;
    guint line; /* the probes stand before it; for a detour, it is the jump */
    guint fragment;
    const CodeEdge *edge; /* of a detour */
    X86Set live;
    gint region; /* the part that its time goes to; or -1 */
    GArray *steps;
} Point;

typedef struct {
    const CodeFunction *function;
    Regions *regions;
    Liveness *liveness;
    RedZone zone;
    X86Set lent;     /* the caller's registers that some nest parks */
    guint *arrivals; /* by block: the number of ways into it */
    guint *tests;    /* by block: 1 + the object loop whose condition is all that it does; or 0 */
    guint *ticks;    /* by block: 1 + the loop of which each arrival at it is a trip; or 0 */
    guint *leads;  /* by block: 1 + the inner loop that it leads to, if those entries count the trips; or 0 */
    gint *borders; /* by instruction: the innermost call part or plain block that holds it; or -1 */
    X86Part *parts;    /* by region */
    SchemeLoop *loops; /* by object loop */
    GArray *points;    /* Point */
} Scheme;

#define SCHEME_REGION(scheme, index) PA_AT((scheme)->regions->regions, Region, index)

/* Decides which regions can be probed. One that cannot loses `probed`, and `*unprobed` is set. */
Scheme *scheme_new(const CodeFunction *function, Regions *regions, LivenessConvention convention,
                   gboolean *unprobed);
void scheme_free(Scheme *scheme);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scheme, scheme_free)

/* Whether code can be put on an edge so that no other way runs it. */
gboolean scheme_can_split(const Scheme *scheme, const CodeEdge *edge);

/* Whether an edge can be picked out before its jump, by a look at the target. That costs the jump's other
 * edges time, so it is for entries only. */
gboolean scheme_can_pick(const Scheme *scheme, const CodeEdge *edge);

/* Whether a region is the later of two twins, which the probes of the earlier one count. */
gboolean scheme_is_second_twin(const Scheme *scheme, guint region);

/* The part of a loop whose every entry and exit has probes of its own, with no call between; or NULL. */
X86Part *scheme_closed_part(const Scheme *scheme, guint loop);

/* The call part or plain block around a region, without the region itself; or -1. */
gint scheme_border_above(const Scheme *scheme, gint region);

/* The innermost object loop that holds both blocks; or -1. */
gint scheme_common_loop(const Scheme *scheme, guint one, guint other);

#endif
