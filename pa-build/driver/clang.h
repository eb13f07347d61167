/* Clang's driver calls no wrapper, so pa-build runs the steps of its plan and says what the driver would. */
#ifndef PA_DRIVER_CLANG_H
#define PA_DRIVER_CLANG_H

#include "driver/options.h"
#include "driver/plan.h"

/* Whether a plan makes code or links it. */
gboolean clang_has_work(const Plan *plan, const Words *command);

/* `command` has its response files expanded. */
gboolean clang_run(Session *session, const Options *options, const Words *command, const Plan *plan,
                   GError **error);

#endif
