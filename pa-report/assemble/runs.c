/* Chooses the processes to report, and sets the facts of the header and the warnings about the runs. */
#include "assemble/passes.h"
#include "input/data_replay.h"
#include "input/tables.h"

enum { MOST_REPEATS = 100000 };

static gboolean ran_only_stale_code(const Passes *passes, const PaProcess *process)
{
    gboolean stale = FALSE;
    for (guint t = 0; t < process->threads->len; t++) {
        const GArray *counts = PA_AT(process->threads, PaThread, t)->counts;
        for (guint c = 0; c < counts->len; c++) {
            gint unit = usage_find(passes->usage, PA_AT(counts, PaCount, c)->map);
            if (unit >= 0 && !passes->usage->maps[unit].stale)
                return FALSE;
            stale = stale || unit >= 0;
        }
    }
    return stale;
}

static void describe_process(Model *model, const PaProcess *process, GHashTable *ranks)
{
    g_autofree char *program = g_path_get_basename(process->program);
    model->processes++;
    model->cut_short += process->cut_short;
    model->repeats = MAX(model->repeats, MIN(process->repeat, MOST_REPEATS - 1) + 1);
    model->date = (gint64)(process->start / G_GUINT64_CONSTANT(1000000000));
    if (process->rank >= 0)
        g_hash_table_add(ranks, GINT_TO_POINTER(process->rank));
    if (g_strcmp0(process->sampler, "none") != 0)
        model->samples = 0;
    if (process->loss && *process->loss)
        model_add_note(model, MODEL_NOTE_WARNING, program, "the data is not complete: %s", process->loss);
}

static void describe_processor(Passes *passes)
{
    Model *model = passes->model;
    const PaProcess *longest = tables_main_process(passes->runs.processes);
    if (!longest)
        return;
    model->processor = model_text(model, longest->processor);
    model->hertz = longest->hertz ? (double)longest->hertz : NAN;
    for (guint p = 0; p < passes->runs.processes->len; p++) {
        const char *other = PA_AT(passes->runs.processes, PaProcess, p)->processor;
        if (other != longest->processor)
            model_add_note(model, MODEL_NOTE_INFO, "", "some of the times are from another processor: %s",
                           other);
    }
}

static int compare_builds(gconstpointer left, gconstpointer right)
{
    const ModelBuild *a = *(ModelBuild *const *)left, *b = *(ModelBuild *const *)right;
    return ORDER(b->units, a->units);
}

static void describe_builds(Passes *passes)
{
    Model *model = passes->model;
    g_autoptr(GHashTable) builds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (Unit *unit = passes->units; unit < passes->units + passes->unit_count; unit++) {
        const PaMap *map = unit->map;
        if (unit->usage->stale || (!*map->source && map->files->len == 0)) /* the unit that a link adds */
            continue;
        g_autofree char *key = g_strconcat(map->compiler, "\n", map->flags, NULL);
        ModelBuild *build = g_hash_table_lookup(builds, key);
        if (!build) {
            build = model_alloc(model, sizeof *build);
            *build = (ModelBuild){model_text(model, map->compiler), model_text(model, map->flags), 0};
            g_ptr_array_add(model->builds, build);
            g_hash_table_insert(builds, g_steal_pointer(&key), build);
        }
        build->units++;
        unit->build = build;
    }
    g_ptr_array_sort(model->builds, compare_builds);
}

static void add_warnings(Model *model, const Profile *profile)
{
    if (model->cut_short)
        model_add_note(model, MODEL_NOTE_WARNING, "",
                       "%u of %u process%s cut short, so the loops then running may lack their last counts",
                       model->cut_short, model->processes, model->processes == 1 ? "" : "es");
    if (profile->from_trace)
        model_add_note(model, MODEL_NOTE_WARNING, "",
                       "the figures come from the timeline, so entries that are not on it are not counted");
    for (guint n = 0; n < profile->notes->len; n++) {
        const PaNote *note = PA_AT(profile->notes, PaNote, n);
        model_add_note(model, MODEL_NOTE_WARNING, note->subject, "%s", note->reason);
    }
}

void pass_runs(Passes *passes)
{
    Model *model = passes->model;
    const Profile *profile = passes->profile;
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
    for (guint p = 0; p < profile->processes->len; p++) {
        const PaProcess *process = PA_AT(profile->processes, PaProcess, p);
        if (ran_only_stale_code(passes, process))
            continue;
        g_array_append_vals(passes->runs.processes, process, 1);
        if (profile->from_trace) { /* a copy, so that the archive keeps the sums */
            PaProcess *copy = PA_AT(passes->runs.processes, PaProcess, passes->runs.processes->len - 1);
            record_copy(&profile_process_type, copy, process);
            data_replay(copy);
        }
        describe_process(model, process, ranks);
    }
    model->ran = profile->processes->len > 0;
    model->ranks = g_hash_table_size(ranks);
    model->release = model_text(model, profile->release);
    model->revision = model_text(model, profile->revision);
    model->date = profile->date ? (gint64)MIN(profile->date, G_MAXINT64) : model->date;
    add_warnings(model, profile);
    describe_processor(passes);
    describe_builds(passes);
}
