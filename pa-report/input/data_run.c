#include "input/data_run.h"

#include "format/map.h"
#include "format/record.h"
#include "input/data_thread.h"

#include <string.h>

#define TEXT(field) intern_field(field, sizeof(field))

static gboolean damaged(GError **error, const char *cause)
{
    g_set_error_literal(error, RECORD_ERROR, RECORD_ERROR_DAMAGED, cause);
    return FALSE;
}

static const char *intern_field(const char *field, gsize size)
{
    g_autofree char *text = g_strndup(field, size);
    return g_intern_string(g_strstrip(text));
}

static const PaThreadHeader *thread_at(const DataFile *file, guint32 page)
{
    return (const PaThreadHeader *)(file->bytes + (gsize)page * PA_PAGE);
}

/* No two chunks of a sound file overlap, so together they fit in it. That also ends a circular list. */
static gboolean check_chunks(const PaThreadHeader *thread, gsize size, gsize *used)
{
    for (guint zone = 0; zone < PA_ZONES; zone++) {
        for (guint chunk = 0; chunk < PA_CHUNKS; chunk++) {
            guint64 start = (guint64)thread->pages[zone][chunk] * PA_PAGE;
            guint64 length = start ? pa_chunk_start(chunk + 1) - pa_chunk_start(chunk) : 0;
            *used += length;
            if (start + length > size || *used > size)
                return FALSE;
        }
    }
    return TRUE;
}

/* The pages of the threads' headers, the newest first. */
static gboolean list_threads(DataFile *file, gsize size, GArray *pages, GError **error)
{
    gsize used = PA_PAGE;
    for (guint32 page = file->header->last_thread; page; page = thread_at(file, page)->previous) {
        if (page >= size / PA_PAGE || thread_at(file, page)->pages[PA_ZONE_CELLS][0] != page ||
            !check_chunks(thread_at(file, page), size, &used) ||
            !data_thread_check_pieces(file, thread_at(file, page), size, &used))
            return damaged(error, "it is cut off or damaged");
        g_array_append_val(pages, page);
    }
    return TRUE;
}

static gboolean check_header(const PaRunHeader *header, gsize size, GError **error)
{
    if (size < sizeof header->magic || memcmp(header->magic, PA_RUN_MAGIC, sizeof header->magic) != 0)
        return damaged(error, size ? "it is not a data file" : "it is empty");
    if (size < PA_PAGE)
        return damaged(error, "it is cut off");
    if (header->version != PA_RUN_VERSION) {
        g_set_error(error, RECORD_ERROR, RECORD_ERROR_VERSION,
                    "it has format %u, and this pa-report reads %d", header->version, PA_RUN_VERSION);
        return FALSE;
    }
    /* A tick of 1 ps to 1 microsecond. */
    if (header->tick_ns < (1 << 22) || header->tick_ns > G_GUINT64_CONSTANT(1) << 42 ||
        header->sampler > PA_SAMPLER_PERF || header->event_count > PA_MAX_EVENTS || header->rank < -1)
        return damaged(error, "its header is damaged");
    return TRUE;
}

static const char *describe_loss(guint loss, gboolean lacks_maps)
{
    static const char *const clauses[] = {
        "its data file could not grow, so counts and times are missing",
        "more than 524,288 parts ran, and the later ones were not counted",
        "its call tree was too large, so total times are too low",
        "a thread got no memory and was not counted",
        "a thread could not be sampled all the time",
        "a thread could not read its events",
        "what ran while the loader resolved indirect functions was not counted",
        "its sandbox took the clock away, so later times are missing",
        "a process that it forked could not write its data",
    };
    g_autoptr(GString) text =
        g_string_new(lacks_maps ? "the map of some of its code is missing from the folder" : "");
    for (guint i = 0; i < G_N_ELEMENTS(clauses); i++)
        if (loss >> i & 1)
            g_string_append_printf(text, "%s%s", text->len ? "; " : "", clauses[i]);
    return g_intern_string(text->str);
}

static void describe(const DataFile *file, PaProcess *process)
{
    static const char *const samplers[] = {"none", "timer", "perf"};
    const PaRunHeader *header = file->header;
    *process = (PaProcess){
        .program = TEXT(header->program),
        .test = TEXT(header->test),
        .host = TEXT(header->host),
        .pid = header->pid,
        .rank = header->rank,
        .start = header->start_ns,
        .ns = data_thread_ns(file, header->start, file->end),
        .forked = header->forked != 0,
        .cut_short = header->end == 0,
        .vendor = TEXT(header->vendor),
        .processor = TEXT(header->processor),
        .family = header->family,
        .model = header->model,
        .hertz = (G_GUINT64_CONSTANT(1000000000) << 32) / header->tick_ns,
        .sampler = g_intern_static_string(samplers[header->sampler]),
        .traced = header->traced != 0,
    };
    runs_init_process(process);
    for (guint i = 0; i < header->event_count; i++) {
        PaEvent event = {TEXT(header->events[i].name), TEXT(header->events[i].missing)};
        g_array_append_val(process->events, event);
    }
}

gboolean data_run_decode(GBytes *bytes, const DataContext *context, PaProcess *process, GError **error)
{
    gsize size = 0;
    DataFile file = {.bytes = g_bytes_get_data(bytes, &size), .context = context};
    file.header = (const PaRunHeader *)file.bytes;
    g_autoptr(GArray) pages = g_array_new(FALSE, FALSE, sizeof(guint32));
    if (!check_header(file.header, size, error) || !list_threads(&file, size, pages, error))
        return FALSE;
    file.end = file.header->end;
    for (guint i = 0; i < pages->len; i++)
        file.end = MAX(file.end, thread_at(&file, *PA_AT(pages, guint32, i))->clock);

    describe(&file, process);
    for (guint i = pages->len; i > 0; i--)
        data_thread_decode(&file, thread_at(&file, *PA_AT(pages, guint32, i - 1)), process);
    process->loss = describe_loss(file.header->loss, file.lacks_maps);
    return TRUE;
}
