#include "output/sink.h"

#include <errno.h>

enum { DRAIN_SIZE = 1 << 16 };

Sink sink_open(const char *directory, const char *name)
{
    Sink sink = {.text = g_string_new(NULL), .path = g_build_filename(directory, name, NULL)};
    sink.file = fopen(sink.path, "we");
    sink.failure = sink.file ? 0 : errno;
    return sink;
}

static void put(Sink *sink, const char *bytes, gsize length)
{
    if (!sink->failure && length > 0 && fwrite(bytes, 1, length, sink->file) != length)
        sink->failure = errno;
}

void sink_drain(Sink *sink)
{
    if (sink->text->len >= DRAIN_SIZE) {
        put(sink, sink->text->str, sink->text->len);
        g_string_truncate(sink->text, 0);
    }
}

gboolean sink_close(Sink *sink, GError **error)
{
    put(sink, sink->text->str, sink->text->len);
    if (sink->file && fclose(sink->file) != 0 && !sink->failure)
        sink->failure = errno;
    if (sink->failure)
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(sink->failure), "cannot write %s: %s",
                    sink->path, g_strerror(sink->failure));
    g_string_free(sink->text, TRUE);
    g_free(sink->path);
    return !sink->failure;
}

gboolean sink_save(const char *directory, const char *name, const char *bytes, gsize length, GError **error)
{
    Sink sink = sink_open(directory, name);
    put(&sink, bytes, length);
    return sink_close(&sink, error);
}
