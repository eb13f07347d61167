#include "output/trace.h"

#include "output/sink.h"
#include "output/view.h"

/* The model's text is valid UTF-8 and has no control character but the tab. */
static void print_string(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            g_string_append_c(out, '\\');
        g_string_append_c(out, *text == '\t' ? ' ' : *text);
    }
    g_string_append_c(out, '"');
}

/* Viewers join threads of equal number, even across processes, so each gets one of its own. */
static void begin_event(GString *out, const Model *model, const char *phase, const char *name, guint thread)
{
    g_string_append_printf(out, "{\"ph\": \"%s\", \"name\": ", phase);
    print_string(out, name);
    g_string_append_printf(out, ", \"pid\": %u, \"tid\": %u",
                           PA_AT(model->threads, ModelThread, thread)->process, thread + 1);
}

static void print_name(GString *out, const Model *model, const char *key, guint thread, char *name)
{
    begin_event(out, model, "M", key, thread);
    print_string(g_string_append(out, ", \"args\": {\"name\": "), name);
    g_string_append(out, "}},\n");
    g_free(name);
}

static void print_names(GString *out, const Model *model, guint index)
{
    const ModelThread *thread = PA_AT(model->threads, ModelThread, index);
    const char *slash = strrchr(thread->program, '/'), *program = slash ? slash + 1 : thread->program;
    const char *test = PA_AT(model->tests, ModelTest, thread->test)->name;
    if (index == 0 || thread[-1].process != thread->process)
        print_name(out, model, "process_name", index,
                   thread->rank >= 0 ? g_strdup_printf("%s rank %d", program, thread->rank)
                                     : g_strconcat(program, *test ? " in " : "", test, NULL));
    print_name(out, model, "thread_name", index, g_strdup_printf("thread %u", thread->thread));
}

static void print_microseconds(GString *out, const char *key, double seconds)
{
    long long ns = llround(fmax(seconds, 0) * 1e9);
    g_string_append_printf(out, ", \"%s\": %lld.%03lld", key, ns / 1000, ns % 1000);
}

static void print_span(GString *out, const Model *model, const ModelSpan *span)
{
    const ModelPart *part = span->part;
    if (span->function)
        begin_event(out, model, "X", span->function->name, span->thread);
    else
        begin_event(out, model, "X",
                    (part->loop ? view_loop_name(part->loop) : view_place(part->file, part->first_line)).text,
                    span->thread);
    print_microseconds(out, "ts", span->start);
    print_microseconds(out, "dur", span->duration);
    if (span->function)
        g_string_append_printf(out, ", \"cat\": \"%s\"}", span->function->scope ? "scope" : "function");
    else
        g_string_append_printf(out, ", \"cat\": \"%s\", \"args\": {\"part\": \"%s\", \"role\": \"%s\"}}",
                               map_part_kinds[part->kind], part->label, map_roles[part->role]);
}

gboolean trace_write(const Model *model, const char *directory, GError **error)
{
    Sink sink = sink_open(directory, "trace.json");
    g_string_append(sink.text, "{\"displayTimeUnit\": \"ns\", \"traceEvents\": [\n");
    for (guint i = 0; i < model->threads->len; i++)
        print_names(sink.text, model, i);
    for (guint i = 0; i < model->trace->len; i++) {
        print_span(g_string_append(sink.text, i ? ",\n" : ""), model, PA_AT(model->trace, ModelSpan, i));
        sink_drain(&sink);
    }
    g_string_append(sink.text, "\n]}\n");
    return sink_close(&sink, error);
}
