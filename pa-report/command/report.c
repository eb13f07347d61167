/* `pa-report` and `pa-report inspect`: the same report, of a run or of a binary. */
#include "output/report.h"
#include "archive/archive.h"
#include "assemble/load.h"
#include "command/command.h"
#include "model/progress.h"
#include "output/folder.h"
#include "output/sheets.h"

#include <stdio.h>

typedef struct {
    LoadOptions load;
    char *output, *basis, *templates;
    char **data;
} Request;

static void clear_request(Request *request)
{
    char *texts[] = {request->load.table,    request->load.source_root, request->load.release,
                     request->load.revision, request->output,           request->basis,
                     request->templates};
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(request->load.notes);
    g_strfreev(request->data);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, clear_request)

static const char report_summary_text[] =
    "Merges data folders and archives (default: pa-data) into a report.\n"
    "\n"
    "Other commands, each with its own --help:\n"
    "  pa-report diff OLD NEW        compare two releases, and gate on the changes\n"
    "  pa-report history ARCHIVE...  chart the hot loops over many releases\n"
    "  pa-report inspect BINARY      list what the compiler did, with no run\n"
    "  pa-report suggest [DATA]...   print a ranges file for the hot loops\n"
    "  pa-report schema              print the XML Schema of the archive\n"
    "  pa-report --version\n"
    "\n"
    "Exit status: 0 done, 1 a --fail-on rule was broken, 2 bad usage, bad input or no data.";

static gboolean parse(Request *request, char **argv, gboolean inspect, GError **error)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    LoadOptions *load = &request->load;
    GOptionEntry options[] = {
        {"output", 'o', 0, text, &request->output,
         inspect ? "Write into DIR (default: pa-inspect)" : "Write into DIR (default: pa-results)", "DIR"},
        {"table", 0, 0, text, &load->table, "The instruction time table", "NAME|FILE"},
        {"source-root", 0, 0, text, &load->source_root, "The top of the source tree, where it is now", "DIR"},
        {"no-source", 0, 0, G_OPTION_ARG_NONE, &load->no_source, "Leave source text out of all files", NULL},
        {"release", 0, 0, text, &load->release, "The release's name, for the header", "NAME"},
        {"revision", 0, 0, text, &load->revision, "The source's revision, for the header", "TEXT"},
        {"note", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &load->notes, "Add a warning to the report", "TEXT"},
        {"templates", 0, 0, text, &request->templates, "Prefer the page templates in DIR", "DIR"},
        {inspect ? NULL : "basis", 0, 0, text, &request->basis,
         "How a part's time is shared among source loops", "auto|table|samples"},
        {"repeats", 0, 0, G_OPTION_ARG_NONE, &load->repeats,
         "Each DATA is one repeat of the same work: gives error bars", NULL},
        {"from-trace", 0, 0, G_OPTION_ARG_NONE, &load->from_trace,
         "Compute the figures from the timeline of PA_TRACE=1", NULL},
        {"from-sums", 0, 0, G_OPTION_ARG_NONE, &load->from_sums,
         "Undo the --from-trace that an archive was made with", NULL},
        {0}};
    request->data =
        inspect ? command_parse(argv, "BINARY",
                                "Lists the loops of a program, library or object file that pa-build made,\n"
                                "with the compiler's decisions and the distribution table.",
                                options, error)
                : command_parse(argv, "[DATA]...", report_summary_text, options, error);
    return request->data != NULL;
}

static gboolean parse_basis(const char *word, LoadOptions *load, GError **error)
{
    Basis *basis = &load->basis;
    load->basis_given = word != NULL;
    for (*basis = BASIS_AUTO; *basis <= BASIS_SAMPLES; (*basis)++)
        if (!word || g_ascii_strcasecmp(word, profile_bases[*basis]) == 0)
            return TRUE;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "--basis is auto, table or samples, not '%s'", word);
    return FALSE;
}

/* Files that are written on a thread of their own. The profile and the model are only read meanwhile. */
typedef struct {
    const Profile *profile; /* the archive of this, */
    const Model *model;     /* or else the CSV files of this */
    const char *directory;
    GError *error;
    GThread *thread;
} Job;

static gpointer run_job(gpointer data)
{
    Job *job = data;
    if (job->profile && job->profile->processes->len)
        archive_write(job->profile, job->directory, &job->error);
    else if (job->model)
        sheets_write(job->model, job->directory, &job->error);
    return NULL;
}

/* A batch system may allow no more threads. */
static void start_job(Job *job)
{
    job->thread = g_thread_try_new("writer", run_job, job, NULL);
    if (!job->thread)
        run_job(job);
}

/* `done` tells of the work beside the job, whose error comes first. */
static gboolean finish_job(Job *job, gboolean done, GError **error)
{
    if (job->thread)
        g_thread_join(job->thread);
    if (job->error)
        g_propagate_error(done ? error : NULL, job->error);
    return done && !job->error;
}

/* Takes the profile, and frees it before the pages are made, since both are large. */
static int write_report(Profile *taken, const Request *request, const char *output, const char *data,
                        GError **error)
{
    g_autoptr(Profile) profile = taken;
    g_autoptr(Folder) folder = profile ? folder_begin(output, error) : NULL;
    if (!folder)
        return COMMAND_FAILED;
    Job archive = {.profile = profile, .directory = folder_staging(folder)};
    start_job(&archive);
    g_autoptr(Model) model = assemble_model(profile, error);
    if (!finish_job(&archive, model && load_check_filled(model, data, error), error))
        return COMMAND_FAILED;
    g_clear_pointer(&profile, profile_free);

    progress_show("writing the report", 0, 0);
    Job sheets = {.model = model, .directory = folder_staging(folder)};
    start_job(&sheets);
    gboolean written = report_write(model, folder_staging(folder), request->templates, error);
    if (!finish_job(&sheets, written, error) || !folder_commit(folder, error))
        return COMMAND_FAILED;
    command_warn(model);
    g_autofree char *summary = report_summary(model, output);
    fputs(summary, stdout);
    return COMMAND_DONE;
}

int report_command(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    g_auto(Request) request = {0};
    if (!parse(&request, argv, FALSE, error) || !parse_basis(request.basis, &request.load, error))
        return COMMAND_FAILED;
    const char *const *data = command_data(request.data);
    g_autofree char *names = g_strjoinv(", ", (char **)data);
    return write_report(load_profile(data, &request.load, error), &request,
                        request.output ? request.output : "pa-results", names, error);
}

int inspect_command(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    g_auto(Request) request = {0};
    if (!parse(&request, argv, TRUE, error))
        return COMMAND_FAILED;
    if (g_strv_length(request.data) != 1) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, "inspect takes one BINARY");
        return COMMAND_FAILED;
    }
    return write_report(load_binary(request.data[0], &request.load, error), &request,
                        request.output ? request.output : "pa-inspect", request.data[0], error);
}

int schema_command(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    g_auto(GStrv) rest = command_parse(argv, NULL, "Prints the XML Schema of profile.xml.", NULL, error);
    if (rest && *rest)
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, "schema takes no argument");
    if (!rest || *rest)
        return COMMAND_FAILED;
    g_autofree char *schema = archive_schema();
    fputs(schema, stdout);
    return COMMAND_DONE;
}
