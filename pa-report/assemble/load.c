#include "assemble/load.h"

#include "archive/archive.h"
#include "input/binary.h"
#include "input/data.h"
#include "input/sources.h"
#include "input/tables.h"
#include "input/usage.h"
#include "model/progress.h"

enum { REASONS_SHOWN = 10 };

static void mark_repeat(GArray *processes, gint repeat)
{
    for (guint p = 0; repeat >= 0 && p < processes->len; p++)
        PA_AT(processes, PaProcess, p)->repeat = repeat;
}

static gboolean take_archive(Profile *profile, const char *path, gint repeat, GError **error)
{
    g_autoptr(Profile) stored = archive_read(path, error);
    if (!stored)
        return FALSE;
    mark_repeat(stored->processes, repeat);
    profile_take(profile, stored);
    profile_settle(profile); /* or the maps of a thousand nodes would be in memory a thousand times */
    return TRUE;
}

/* A folder with no runs but an archive is a report's, and stands for that archive. */
static gboolean take_data(Profile *profile, GPtrArray *maps, const char *path, gint repeat, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return take_archive(profile, path, repeat, error);
    g_autoptr(PaRuns) runs = runs_new();
    g_autoptr(GPtrArray) skipped = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *archive = g_build_filename(path, ARCHIVE_NAME, NULL);
    if (!data_read_folder(path, maps, runs, skipped, error))
        return FALSE;
    if (runs->processes->len == 0 && g_file_test(archive, G_FILE_TEST_IS_REGULAR))
        return take_archive(profile, archive, repeat, error);
    for (guint s = 0; s < skipped->len; s++)
        profile_add_note(profile, "", skipped->pdata[s]);
    if (runs->processes->len == 0)
        profile_add_note(profile, path, "no run left data in this folder");
    mark_repeat(runs->processes, repeat);
    profile_take_runs(profile, runs);
    return TRUE;
}

static gboolean refuse_empty(GError **error, const char *data, const char *cause, const GString *reasons)
{
    g_set_error(error, INPUT_ERROR, 0, "nothing to report from %s: %s%s", data, cause,
                reasons ? reasons->str : "");
    return FALSE;
}

static void add_reason(GString *reasons, guint index, const char *subject, const char *text)
{
    if (index < REASONS_SHOWN)
        g_string_append_printf(reasons, "\n  %s%s%s", subject, *subject ? ": " : "", text);
    else if (index == REASONS_SHOWN)
        g_string_append(reasons, "\n  ...");
}

static gboolean check_processes(const Profile *profile, const char *const *data, GError **error)
{
    if (profile->processes->len)
        return TRUE;
    g_autofree char *names = g_strjoinv(", ", (char **)data);
    g_autoptr(GString) reasons = g_string_new(NULL);
    for (guint n = 0, shown = 0; n < profile->notes->len; n++)
        if (!*PA_AT(profile->notes, PaNote, n)->subject)
            add_reason(reasons, shown++, "", PA_AT(profile->notes, PaNote, n)->reason);
    return refuse_empty(error, names, "it holds no run. Build with pa-build and run the program first.",
                        reasons);
}

static gboolean read_date(Profile *profile, GError **error)
{
    const char *epoch = g_getenv("SOURCE_DATE_EPOCH");
    if (!epoch || !*epoch || g_ascii_string_to_unsigned(epoch, 10, 0, G_MAXINT64, &profile->date, NULL))
        return TRUE;
    g_set_error(error, INPUT_ERROR, 0, "SOURCE_DATE_EPOCH is '%s', which is not a number of seconds", epoch);
    return FALSE;
}

static gboolean choose_figures(Profile *profile, const LoadOptions *options, GError **error)
{
    profile->from_trace = (profile->from_trace || options->from_trace) && !options->from_sums;
    for (guint p = 0; profile->from_trace && p < profile->processes->len; p++) {
        const PaProcess *process = PA_AT(profile->processes, PaProcess, p);
        if (!process->traced) {
            g_set_error(error, INPUT_ERROR, 0,
                        "%s (pid %u) has no timeline: run it with PA_TRACE=1, or report --from-sums",
                        process->program, process->pid);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean apply_options(Profile *profile, const LoadOptions *options, gboolean only_archives,
                              GError **error)
{
    if (options->basis_given)
        profile->basis = options->basis;
    if (options->release)
        profile->release = g_intern_string(options->release);
    if (options->revision)
        profile->revision = g_intern_string(options->revision);
    for (char **note = options->notes; note && *note; note++)
        profile_add_note(profile, "", *note);
    if (!read_date(profile, error) || !choose_figures(profile, options, error) ||
        !tables_choose(profile, options->table, only_archives, error) ||
        (options->source_root && !sources_set_root(profile, options->source_root, error)))
        return FALSE;
    if (!only_archives || options->source_root)
        sources_read(profile, options->source_root);
    if (options->no_source)
        sources_withhold(profile);
    profile_settle(profile);
    return TRUE;
}

Profile *load_profile(const char *const *data, const LoadOptions *options, GError **error)
{
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(GPtrArray) maps = g_ptr_array_new_with_free_func((GDestroyNotify)map_free);
    guint count = g_strv_length((char **)data);
    for (guint d = 0; d < count; d++) {
        progress_show("reading", d, count);
        if (!g_file_test(data[d], G_FILE_TEST_EXISTS)) {
            refuse_empty(
                error, data[d],
                "there is no such folder or archive. A program built with pa-build writes pa-data where it "
                "starts, or the folder named by PA_DATA_DIR.",
                NULL);
            return NULL;
        }
        if (!take_data(profile, maps, data[d], options->repeats ? (gint)d : -1, error))
            return NULL;
    }
    gboolean only_archives = maps->len == 0;
    profile_take_maps(profile, maps);
    profile_settle(profile);
    if (!check_processes(profile, data, error))
        return NULL;
    usage_prune(profile);
    return apply_options(profile, options, only_archives, error) ? g_steal_pointer(&profile) : NULL;
}

Profile *load_binary(const char *path, const LoadOptions *options, GError **error)
{
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(GPtrArray) maps = g_ptr_array_new_with_free_func((GDestroyNotify)map_free);
    if (!binary_read_maps(path, maps, error))
        return NULL;
    profile_take_maps(profile, maps);
    profile_settle(profile);
    return apply_options(profile, options, FALSE, error) ? g_steal_pointer(&profile) : NULL;
}

static gboolean has_deleted_loop(const Model *model)
{
    for (guint l = 0; l < model->loops->len; l++)
        if (((const ModelLoop *)model->loops->pdata[l])->state == MODEL_LOOP_DELETED)
            return TRUE;
    return FALSE;
}

static gboolean has_content(const Model *model)
{
    for (guint p = 0; p < model->parts->len; p++)
        if (!model->ran || !isnan(((const ModelPart *)model->parts->pdata[p])->time.self))
            return TRUE;
    for (guint r = 0; r < model->ranges->len; r++)
        if (g_str_has_prefix(((const ModelRange *)model->ranges->pdata[r])->remark, "deleted"))
            return TRUE;
    return model->functions->len ||
           (model->ranges->len == 0 && model->parts->len == 0 && has_deleted_loop(model));
}

gboolean load_check_filled(const Model *model, const char *data, GError **error)
{
    if (has_content(model))
        return TRUE;
    g_autoptr(GString) reasons = g_string_new(NULL);
    for (guint n = 0; n < model->notes->len; n++)
        add_reason(reasons, n, PA_AT(model->notes, ModelNote, n)->subject,
                   PA_AT(model->notes, ModelNote, n)->text);
    return refuse_empty(error, data,
                        model->parts->len    ? "none of the code with probes ran"
                        : model->ranges->len ? "no range took any code"
                                             : "no loop was built with probes",
                        reasons);
}

Model *load_model(const char *data, GError **error)
{
    g_autoptr(Profile) profile = load_profile((const char *const[]){data, NULL}, &(LoadOptions){0}, error);
    g_autoptr(Model) model = profile ? assemble_model(profile, error) : NULL;
    progress_clear();
    return model && load_check_filled(model, data, error) ? g_steal_pointer(&model) : NULL;
}
