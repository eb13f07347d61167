/* A compiler that has been loaded and waits for commands. Loading LLVM's shared libraries takes as long as
 * compiling a small file, and a unit needs the compiler five times. standby/server.c is the other side. */
#ifndef PA_DRIVER_STANDBY_H
#define PA_DRIVER_STANDBY_H

#include "driver/streams.h"
#include "driver/words.h"

/* The environment in which the program at `path` goes on standby, with a socket for its stdin. NULL if it
 * does not load LLVM's shared libraries. */
GStrv standby_new_environment(const char *path);

/* Waits until the program is on standby, or has ended. */
gboolean standby_is_ready(int socket);

/* Has a command run with these standard streams and this process's environment. Returns a descriptor for
 * standby_wait(), or -1 if the command has not been started. */
int standby_send(int socket, const Words *command, const int streams[STREAMS_COUNT]);

/* Returns the wait status, and closes `reply`. */
int standby_wait(int reply);

#endif
