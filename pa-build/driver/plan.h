/* What a compiler's driver would do for a command, as it tells with -###. */
#ifndef PA_DRIVER_PLAN_H
#define PA_DRIVER_PLAN_H

#include "driver/session.h"

typedef enum { PLAN_UNKNOWN, PLAN_GCC, PLAN_CLANG } PlanFamily;

typedef struct {
    PlanFamily family;
    gboolean refused;    /* the driver found fault with the command */
    const char *version; /* such as "12.2.0" */
    const char *name;    /* what Clang's driver calls itself in messages */
    const char *folder;  /* where Clang's driver lies */
    const char *target;  /* such as "x86_64-linux-gnu" */
    GPtrArray *steps;    /* Words. Clang's temporary files lie in the session's folder. */
    GString *banner;     /* what -v prints first */
    GString *warnings;   /* the driver's own, in colour if stderr is a terminal */
} Plan;

Plan *plan_new(Session *session, const Words *command, GError **error);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

#endif
