/* The child processes and temporary files of one run of pa-build. A fatal signal is passed on to the
 * children, and the files are removed before it takes effect. */
#ifndef PA_DRIVER_SESSION_H
#define PA_DRIVER_SESSION_H

#include "driver/files.h"
#include "driver/streams.h"
#include "driver/words.h"

/* A child failed and has said why. The code is its wait status. */
#define SESSION_CHILD_ERROR g_quark_from_static_string("pa-child")

typedef struct Session Session;

Session *session_new(gboolean verbose, GError **error);

/* Stops the children that still run. */
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* Has this process sent SIGTERM when its parent dies. */
void session_follow_parent(void);

const char *session_folder(const Session *session);

/* The interned path of a file that does not exist yet, or of an empty folder, inside the session's folder. */
const char *session_file(Session *session, const char *suffix);
const char *session_subfolder(Session *session, GError **error);

/* Names a file to remove if a signal comes while it may be partial; NULL for none. */
void session_guard(Session *session, const char *path);

/* Copies this process's stdin to a file, for children that each need all of it. */
const char *session_keep_input(Session *session, GError **error);

/* Makes the later runs of a program cheap to start, if it is one that loads LLVM. */
void session_keep_loaded(Session *session, const char *program);

/* `streams` may be NULL. */
gboolean session_run(Session *session, const Words *command, const Streams *streams, GError **error);

/* Adds to `messages` what the command would have printed on stderr, colours included. */
gboolean session_capture(Session *session, const Words *command, const Streams *streams, GString *messages,
                         GError **error);
void session_show(const GString *messages);

/* Runs a command, and prints its messages once it has ended. If it crashes, they are dropped and `*crashed`
 * is set, so that the caller can try another way. `input` may be NULL. */
gboolean session_try(Session *session, const Words *command, const char *input, gboolean silent,
                     gboolean *crashed, GError **error);

/* Calls a function in a copy of this process, so that neither a crash nor a want of memory ends the build.
 * Only its files and its error's message come back. A crash is a SESSION_CHILD_ERROR. */
typedef gboolean SessionFunction(gpointer data, GError **error);
gboolean session_call(Session *session, SessionFunction *function, gpointer data, GError **error);

/* Replaces this process with the command, and so returns only on failure. No session may be open. */
gboolean session_hand_over(const Words *command, GError **error);

#endif
