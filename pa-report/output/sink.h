/* A file that is written through a string, so that a large one is never in memory whole. The first failure is
 * kept until the file is closed. */
#ifndef PA_OUTPUT_SINK_H
#define PA_OUTPUT_SINK_H

#include <glib.h>
#include <stdio.h>

typedef struct {
    GString *text; /* append here */
    char *path;
    FILE *file;
    int failure; /* an errno */
} Sink;

Sink sink_open(const char *directory, const char *name);

/* Moves the text to the file if there is much of it. Call it between lines. */
void sink_drain(Sink *sink);
gboolean sink_close(Sink *sink, GError **error);

/* Writes a whole file. */
gboolean sink_save(const char *directory, const char *name, const char *bytes, gsize length, GError **error);

#endif
