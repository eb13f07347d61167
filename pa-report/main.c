/* pa-report: chooses the command, and turns its error into a message and an exit status. */
#include "command/command.h"
#include "config.h"
#include "model/clean.h"
#include "model/progress.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

typedef int Command(int argc, char **argv, GError **error);

static int version_command(int argc G_GNUC_UNUSED, char **argv G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    puts("pa-report (" PACKAGE_NAME ") " PACKAGE_VERSION);
    return COMMAND_DONE;
}

static const struct {
    const char *name;
    Command *run;
} commands[] = {
    {"diff", diff_command},       {"history", history_command}, {"inspect", inspect_command},
    {"suggest", suggest_command}, {"schema", schema_command},   {"--version", version_command},
};

static int run(int argc, char **argv, GError **error)
{
    for (guint i = 0; argc > 1 && i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(argv[1], commands[i].name)) {
            g_autofree char *name = g_strconcat("pa-report ", argv[1], NULL);
            g_set_prgname(name);
            return commands[i].run(argc - 1, argv + 1, error);
        }
    }
    g_set_prgname("pa-report");
    return report_command(argc, argv, error);
}

/* A message can quote a file, whose bytes must not reach the terminal as commands. */
static void print_error(const char *message)
{
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    fputs("pa-report: ", stderr);
    for (char **line = lines; *line; line++) {
        g_autofree char *clean = clean_text(*line, strlen(*line));
        fprintf(stderr, "%s\n", clean);
    }
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "C.UTF-8"); /* all output is UTF-8, GLib's --help too */
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error that leaves the old report whole */
    g_autoptr(GError) error = NULL;
    int status = run(argc, argv, &error);
    progress_clear();
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        g_set_error(&error, G_FILE_ERROR, G_FILE_ERROR_IO, "cannot write the output: %s", g_strerror(errno));
    if (error)
        print_error(error->message);
    return error ? COMMAND_FAILED : status;
}
