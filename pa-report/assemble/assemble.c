#include "assemble/passes.h"
#include "model/progress.h"

#include <string.h>

static void make_units(Passes *passes)
{
    passes->unit_count = passes->profile->maps->len;
    passes->units = g_new0(Unit, passes->unit_count);
    for (guint u = 0; u < passes->unit_count; u++) {
        Unit *unit = &passes->units[u];
        unit->map = PA_AT(passes->profile->maps, PaMap, u);
        unit->usage = &passes->usage->maps[u];
        unit->first_part = passes->number_count;
        passes->number_count += unit->map->parts->len;
        if (unit->usage->stale)
            continue;
        unit->files = g_new0(ModelFile *, unit->map->files->len);
        unit->loops = g_new0(ModelLoop *, unit->map->loops->len);
        unit->codes = g_new0(gint, unit->map->functions->len);
        unit->has_code = g_new0(gboolean, unit->map->loops->len);
        unit->ranges = g_new0(guint, unit->map->ranges->len);
    }
    passes->part_of = g_new0(ModelPart *, passes->number_count);
    passes->function_of = g_new0(ModelFunction *, passes->number_count);
}

/* Stale maps are accounted too, or their time would pass for that of the loops which call them. */
static void make_account(Passes *passes)
{
    g_autoptr(GPtrArray) maps = g_ptr_array_new();
    for (guint u = 0; u < passes->unit_count; u++)
        g_ptr_array_add(maps, (gpointer)passes->units[u].map);
    g_autofree PaCost *costs = instructions_cost_parts(passes);
    passes->account = account_new(maps, &passes->runs, costs);
    for (guint e = 0; e < passes->account->events->len; e++) {
        const PaEvent *event = PA_AT(passes->account->events, PaEvent, e);
        ModelEvent shown = {model_text(passes->model, event->name),
                            model_text(passes->model, event->missing)};
        g_array_append_val(passes->model->events, shown);
    }
}

static int compare_notes(gconstpointer left, gconstpointer right)
{
    const ModelNote *a = left, *b = right;
    int order = ORDER(b->kind, a->kind);
    order = order ? order : strcmp(a->subject, b->subject);
    return order ? order : strcmp(a->text, b->text);
}

static void settle_notes(GArray *notes)
{
    guint kept = 0;
    g_array_sort(notes, compare_notes);
    for (guint i = 0; i < notes->len; i++)
        if (kept == 0 || compare_notes(PA_AT(notes, ModelNote, kept - 1), PA_AT(notes, ModelNote, i)) != 0)
            *PA_AT(notes, ModelNote, kept++) = *PA_AT(notes, ModelNote, i);
    g_array_set_size(notes, kept);
}

static void run_passes(Passes *passes)
{
    Model *model = passes->model;
    make_units(passes);
    pass_runs(passes);
    progress_show("accounting", 0, 0);
    if (model->ran)
        make_account(passes);
    progress_show("merging", 0, 0);
    pass_files(passes);
    pass_loops(passes);
    pass_range_numbers(passes);
    pass_parts(passes);
    pass_decisions(passes);
    if (model->ran)
        pass_part_times(passes);
    pass_instructions(passes);
    if (model->ran) {
        pass_loop_times(passes);
        pass_iterations(passes);
        pass_functions(passes);
        pass_contexts(passes);
        pass_threads(passes);
        pass_trace(passes);
        pass_outside(passes);
    }
    pass_ranges(passes);
    if (costs_unknown(passes->costs))
        model_add_note(model, MODEL_NOTE_INFO, model->table,
                       "the table has no '*' row, so each instruction that it lacks costs one cycle");
    settle_notes(model->notes);
}

static void clear_passes(Passes *passes)
{
    for (Unit *unit = passes->units; unit < passes->units + passes->unit_count; unit++) {
        g_free(unit->files);
        g_free(unit->loops);
        g_free(unit->codes);
        g_free(unit->has_code);
        g_free(unit->ranges);
    }
    for (guint c = 0; c < passes->codes->len; c++) {
        g_free(PA_AT(passes->codes, Code, c)->parts);
        g_free(PA_AT(passes->codes, Code, c)->samples);
    }
    for (guint p = 0; passes->profile->from_trace && p < passes->runs.processes->len; p++)
        record_clear(&profile_process_type, PA_AT(passes->runs.processes, PaProcess, p));
    g_free(passes->units);
    g_free(passes->part_of);
    g_free(passes->function_of);
    g_array_unref(passes->codes);
    g_array_unref(passes->sources);
    g_array_unref(passes->runs.processes);
    g_clear_pointer(&passes->account, account_free);
}

Model *assemble_model(const Profile *profile, GError **error)
{
    const ProfileTable *table = PA_AT(profile->tables, ProfileTable, 0);
    g_autoptr(Costs) costs = costs_parse(table, error);
    if (!costs)
        return NULL;
    g_autoptr(Usage) usage = usage_new(profile);
    g_autofree char *table_name = g_path_get_basename(table->name);
    Passes passes = {.model = model_new(),
                     .profile = profile,
                     .usage = usage,
                     .costs = costs,
                     .runs = {profile->builds, g_array_new(FALSE, FALSE, sizeof(PaProcess))},
                     .codes = g_array_new(FALSE, FALSE, sizeof(Code)),
                     .sources = g_array_new(FALSE, FALSE, sizeof(Source))};
    passes.model->table = model_text(passes.model, table_name);
    run_passes(&passes);
    clear_passes(&passes);
    return passes.model;
}
