/* Where a child process reads and writes. */
#ifndef PA_DRIVER_STREAMS_H
#define PA_DRIVER_STREAMS_H

#include <glib.h>

/* By default a child inherits everything, make's jobserver included. */
typedef struct {
    const char *input;  /* a file for stdin */
    const char *output; /* a file for stdout */
    gboolean silent;    /* discard stderr, and stdout unless it has a file */
    int messages;       /* if not 0: the descriptor for stderr */
} Streams;

enum { STREAMS_COUNT = 3 };

/* Keeps later files off the numbers of standard streams that are closed. Children still find those closed. */
void streams_reserve(void);

/* Gives the descriptors for stdin, stdout and stderr, which must be closed even after a failure. Returns 0 or
 * an error number. */
int streams_open(const Streams *streams, int descriptors[STREAMS_COUNT]);
void streams_close(const int descriptors[STREAMS_COUNT]);

/* A pipe for a child's messages. Compilers choose colours and width by looking at their stderr. So where ours
 * is a terminal, this is one of the same size. */
gboolean streams_open_channel(int ends[2]);

/* Reads to the end, and closes the descriptor. */
void streams_drain(int descriptor, GString *text);

#endif
