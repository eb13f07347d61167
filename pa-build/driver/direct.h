/* The short way for a file that no range seems to reach: the compiler runs the user's command by itself, and
 * the object's line table then shows whether the guess was right. */
#ifndef PA_DRIVER_DIRECT_H
#define PA_DRIVER_DIRECT_H

#include "driver/options.h"
#include "driver/session.h"

/* Whether the command's program is named as GCC's and Clang's drivers are. It then need not be asked. */
gboolean direct_knows_compiler(const Words *command);

/* `command` is the user's, with its response files expanded. Returns whether it has been dealt with; if it
 * has failed, `error` is set too. Otherwise nothing was printed, and the long way must follow. */
gboolean direct_compile(Session *session, const Options *options, const Words *command, GError **error);

#endif
