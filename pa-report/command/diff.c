/* `pa-report diff` and `pa-report history`: releases side by side. */
#include "assemble/load.h"
#include "command/command.h"
#include "model/clean.h"
#include "model/progress.h"
#include "output/diff_report.h"
#include "output/folder.h"
#include "output/history_report.h"

#include <stdio.h>

typedef struct {
    char *output, *templates;
    char **fail_on, **waive, **data;
} Request;

static void clear_request(Request *request)
{
    g_free(request->output);
    g_free(request->templates);
    g_strfreev(request->fail_on);
    g_strfreev(request->waive);
    g_strfreev(request->data);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, clear_request)

static gboolean parse(Request *request, char **argv, gboolean diff, GError **error)
{
    GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request->output,
         diff ? "Write into DIR (default: pa-diff)" : "Write into DIR (default: pa-history)", "DIR"},
        {"templates", 0, 0, G_OPTION_ARG_FILENAME, &request->templates, "Prefer the page templates in DIR",
         "DIR"},
        {diff ? "fail-on" : NULL, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->fail_on,
         "Exit with 1 on vectorization,remainder=PCT,iterations=PCT,time=PCT", "RULES"},
        {"waive", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->waive,
         "Accept the breaches that FILE lists, as RULE,FILE,FUNCTION,REASON", "FILE"},
        {0}};

    request->data = command_parse(argv, diff ? "OLD NEW" : "ARCHIVE...",
                                  diff ? "Compares two archives or data folders, loop by loop."
                                       : "Charts the hot loops over many releases, given oldest first.",
                                  options, error);
    if (!request->data)
        return FALSE;
    if (diff ? g_strv_length(request->data) != 2 : !*request->data) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, "%s",
                    diff ? "diff takes two archives or data folders: OLD NEW"
                         : "history takes one ARCHIVE or more");
        return FALSE;
    }
    if (!request->output)
        request->output = g_strdup(diff ? "pa-diff" : "pa-history");
    return TRUE;
}

/* Its own name, else that of its folder or file. */
static const char *name_release(Model *model, const char *data)
{
    if (*model->release)
        return model->release;
    g_autofree char *name =
        g_str_has_suffix(data, "/profile.xml") ? g_path_get_dirname(data) : g_strdup(data);
    return model_text(model, name);
}

/* A report's folder has an index.html of its own. */
static Folder *begin_output(const Request *request, GError **error)
{
    g_autofree char *archive = g_build_filename(request->output, "profile.xml", NULL);

    if (g_file_test(archive, G_FILE_TEST_EXISTS)) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "%s holds a report, whose front page this would replace; name another folder with -o",
                    request->output);
        return NULL;
    }
    return folder_begin(request->output, error);
}

static void print_result(char *summary, const char *output)
{
    g_autofree char *page = g_build_filename(output, "index.html", NULL);
    g_autofree char *clean = clean_text(page, strlen(page));

    progress_clear();
    printf("%s\nReport: %s\n", summary, clean);
    g_free(summary);
}

static Rules *read_rules(const Request *request, GError **error)
{
    g_autoptr(Rules) rules = rules_new();

    for (char **list = request->fail_on; list && *list; list++)
        if (!rules_parse(rules, *list, error))
            return NULL;
    for (char **path = request->waive; path && *path; path++)
        if (!rules_read_waivers(rules, *path, error))
            return NULL;
    return g_steal_pointer(&rules);
}

/* Also adds up the ids of its maps, each of which is a hash of a unit's code. */
static Model *load_release(const char *data, guint64 *build, GError **error)
{
    g_autoptr(Profile) profile = load_profile((const char *const[]){data, NULL}, &(LoadOptions){0}, error);
    g_autoptr(Model) model = profile ? assemble_model(profile, error) : NULL;

    for (guint i = 0; model && i < profile->maps->len; i++)
        *build += PA_AT(profile->maps, PaMap, i)->id;
    return model && load_check_filled(model, data, error) ? g_steal_pointer(&model) : NULL;
}

int diff_command(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    g_auto(Request) request = {0};
    guint64 builds[2] = {0, 0};
    g_autoptr(Rules) rules = parse(&request, argv, TRUE, error) ? read_rules(&request, error) : NULL;
    g_autoptr(Model) old = rules ? load_release(request.data[0], &builds[0], error) : NULL;
    g_autoptr(Model) new = old ? load_release(request.data[1], &builds[1], error) : NULL;
    g_autoptr(Folder) folder = new ? begin_output(&request, error) : NULL;
    if (!folder)
        return COMMAND_FAILED;

    g_autoptr(Comparison) comparison = comparison_new(old, new, builds[0] == builds[1]);
    g_autoptr(Gate) gate = gate_new(comparison, rules);
    Diff diff = {comparison, gate, name_release(old, request.data[0]), name_release(new, request.data[1])};
    if (!diff_report_write(&diff, folder_staging(folder), request.templates, error) ||
        !folder_commit(folder, error))
        return COMMAND_FAILED;
    command_warn(old);
    command_warn(new);
    print_result(diff_report_summary(&diff), request.output);
    return gate->broken ? COMMAND_RULE_BROKEN : COMMAND_DONE;
}

int history_command(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    g_auto(Request) request = {0};
    g_autoptr(History) history = history_new();
    if (!parse(&request, argv, FALSE, error))
        return COMMAND_FAILED;

    for (char **data = request.data; *data; data++) {
        Model *model = load_model(*data, error);
        if (!model)
            return COMMAND_FAILED;
        history_add(history, model, name_release(model, *data));
    }
    history_finish(history);

    g_autoptr(Folder) folder = begin_output(&request, error);
    if (!folder || !history_report_write(history, folder_staging(folder), request.templates, error) ||
        !folder_commit(folder, error))
        return COMMAND_FAILED;
    print_result(history_report_summary(history), request.output);
    return COMMAND_DONE;
}
