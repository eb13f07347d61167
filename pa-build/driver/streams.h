/* Where a child process reads and writes. */
#ifndef PA_DRIVER_STREAMS_H
#define PA_DRIVER_STREAMS_H

#include <glib.h>

/* By default a child inherits everything, make's jobserver included. */
typedef struct {
    const char *input;  /* a file for stdin */
    const char *output; /* a file for stdout */
    gboolean silent;    /* discard stderr, and stdout unless it has a file */
    const char *errors; /* a file for stderr */
    int messages;       /* if not 0: the descriptor for stderr */
} Streams;

enum { STREAMS_COUNT = 3 };

/* Keeps later files off the numbers of standard streams that are closed. Children still find those closed. */
void streams_reserve(void);

/* Gives the descriptors for stdin, stdout and stderr, which must be closed even after a failure. Returns 0 or
 * an error number. */
int streams_open(const Streams *streams, int descriptors[STREAMS_COUNT]);
void streams_close(const int descriptors[STREAMS_COUNT]);

/* Prints on stderr what a child has written to its `errors`. */
void streams_show_errors(const Streams *streams);

#endif
