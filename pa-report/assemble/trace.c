/* The timeline. */
#include "assemble/passes.h"
#include "text/figure.h"

static void add_spans(const Passes *passes, const PaThread *thread, guint index, double offset)
{
    for (guint s = 0; s < thread->slices->len; s++) {
        const PaSlice *slice = PA_AT(thread->slices, PaSlice, s);
        if ((guint)slice->count >= thread->counts->len)
            continue;
        const PaCount *count = PA_AT(thread->counts, PaCount, slice->count);
        gint unit = usage_find(passes->usage, count->map);
        if (unit < 0 || count->part >= passes->units[unit].map->parts->len)
            continue;
        guint number = passes->units[unit].first_part + count->part;
        ModelSpan span = {index, passes->part_of[number], passes->function_of[number],
                          offset + SECONDS(slice->start), SECONDS(slice->ns)};
        if (span.part || span.function)
            g_array_append_val(passes->model->trace, span);
    }
}

static guint64 count_untimed(const PaProcess *process)
{
    guint64 untimed = 0;
    for (guint t = 0; process->traced && t < process->threads->len; t++) {
        const GArray *counts = PA_AT(process->threads, PaThread, t)->counts;
        for (guint c = 0; c < counts->len; c++) {
            const PaCount *count = PA_AT(counts, PaCount, c);
            untimed += count->entries - MIN(count->measured_entries, count->entries);
        }
    }
    return untimed;
}

void pass_trace(Passes *passes)
{
    const GArray *processes = passes->runs.processes;
    guint64 dropped = 0, untimed = 0, below = 0;
    guint index = 0;
    for (guint p = 0; p < processes->len; p++) {
        const PaProcess *process = PA_AT(processes, PaProcess, p);
        double offset = SECONDS(process->start - PA_AT(processes, PaProcess, 0)->start);
        for (guint t = 0; t < process->threads->len; t++)
            add_spans(passes, PA_AT(process->threads, PaThread, t), index++, offset);
        untimed += count_untimed(process);
        dropped += process->dropped_slices;
        below = MAX(below, process->dropped_below);
    }
    if (untimed)
        model_add_note(passes->model, MODEL_NOTE_INFO, "trace.json",
                       "%s entries were too short and frequent to be timed, and are not on the timeline",
                       figure_count((double)untimed).text);
    if (dropped)
        model_add_note(passes->model, MODEL_NOTE_INFO, "trace.json",
                       "the size limit kept %s timed entries off the timeline, each shorter than %s",
                       figure_count((double)dropped).text, figure_seconds(SECONDS(below)).text);
}
