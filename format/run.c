#include "format/run.h"

static GArray *list_new(guint size, GDestroyNotify clear)
{
    GArray *list = g_array_new(FALSE, TRUE, size);
    g_array_set_clear_func(list, clear);
    return list;
}

static void clear_thread(gpointer data)
{
    PaThread *thread = data;
    g_clear_pointer(&thread->counts, g_array_unref);
    g_clear_pointer(&thread->nodes, g_array_unref);
    g_clear_pointer(&thread->samples, g_array_unref);
    g_clear_pointer(&thread->sightings, g_array_unref);
    g_clear_pointer(&thread->readings, g_array_unref);
    g_clear_pointer(&thread->arcs, g_array_unref);
    g_clear_pointer(&thread->slices, g_array_unref);
}

static void clear_build(gpointer data)
{
    g_clear_pointer(&((PaBuild *)data)->maps, g_array_unref);
}

void runs_clear_process(PaProcess *process)
{
    g_clear_pointer(&process->uses, g_array_unref);
    g_clear_pointer(&process->events, g_array_unref);
    g_clear_pointer(&process->threads, g_array_unref);
}

void runs_init_thread(PaThread *thread)
{
    thread->counts = list_new(sizeof(PaCount), NULL);
    thread->nodes = list_new(sizeof(PaNode), NULL);
    thread->samples = list_new(sizeof(PaSample), NULL);
    thread->sightings = list_new(sizeof(PaSighting), NULL);
    thread->readings = list_new(sizeof(PaReading), NULL);
    thread->arcs = list_new(sizeof(PaArc), NULL);
    thread->slices = list_new(sizeof(PaSlice), NULL);
}

void runs_init_process(PaProcess *process)
{
    process->uses = list_new(sizeof(PaUse), NULL);
    process->events = list_new(sizeof(PaEvent), NULL);
    process->threads = list_new(sizeof(PaThread), clear_thread);
}

PaRuns *runs_new(void)
{
    PaRuns *runs = g_new0(PaRuns, 1);
    runs->builds = list_new(sizeof(PaBuild), clear_build);
    runs->processes = list_new(sizeof(PaProcess), (GDestroyNotify)runs_clear_process);
    return runs;
}

void runs_free(PaRuns *runs)
{
    g_clear_pointer(&runs->builds, g_array_unref);
    g_clear_pointer(&runs->processes, g_array_unref);
    g_free(runs);
}
