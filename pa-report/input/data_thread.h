/* Decodes the zones of one thread. What they say of each other is checked here, and left out if it is wrong.
 */
#ifndef PA_INPUT_DATA_THREAD_H
#define PA_INPUT_DATA_THREAD_H

#include "format/data.h"
#include "input/data_run.h"

typedef struct {
    const guint8 *bytes;
    const PaRunHeader *header;
    const DataContext *context;
    guint64 end;         /* the last tick that is known of the process */
    gboolean lacks_maps; /* set by data_thread_decode */
} DataFile;

/* The nanoseconds between two ticks; 0 if they are out of order. */
guint64 data_thread_ns(const DataFile *file, guint64 from, guint64 to);

/* Whether the thread's pieces lie inside a file of `size` bytes, and fit beside the `used` bytes, which it
 * adds to. Its chunks must have been checked. */
gboolean data_thread_check_pieces(DataFile *file, const PaThreadHeader *header, gsize size, gsize *used);

/* Appends the thread to `process`. Its chunks and pieces must lie inside the file. */
void data_thread_decode(DataFile *file, const PaThreadHeader *header, PaProcess *process);

#endif
