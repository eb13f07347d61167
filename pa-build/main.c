/* pa-build: runs a compiler, and puts probes into the code after it has been optimized. */
#include "config.h"

#include "driver/driver.h"
#include "driver/session.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

static const char usage[] =
    "Usage: pa-build [OPTION]... COMPILER ARGUMENT...\n"
    "Compile or link with GCC or Clang, and add probes that measure the optimized loops.\n"
    "\n"
    "  --ranges FILE       measure these ranges only; so does -pa_range FILE among the arguments\n"
    "  --table NAME|FILE   the instruction time table that reports use for this build\n"
    "  --functions         also measure functions and who calls them\n"
    "  --data-dir DIR      where the program writes its data by default; read when linking\n"
    "  --verbose           show each step, each range found, and its children\n"
    "  --help, --version   show this text, or the version\n"
    "\n"
    "Use it for the link too. Then run the program, and pa-report.\n";

/* Ends as the compiler's step did, or says what went wrong. */
static int fail(const GError *error)
{
    if (error->domain != SESSION_CHILD_ERROR) {
        (void)fprintf(stderr, "pa-build: %s\n", error->message);
        return error->domain == DRIVER_ERROR ? error->code : 1;
    }
    if (WIFEXITED(error->code))
        return WEXITSTATUS(error->code);
    (void)raise(WTERMSIG(error->code));
    return 128 + WTERMSIG(error->code);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Options) options = options_parse((const char *const *)argv + 1, &error);
    if (!options)
        return fail(error);
    if (options->help || options->version)
        return fputs(options->help ? usage : "pa-build (" PACKAGE_NAME ") " PACKAGE_VERSION "\n", stdout) < 0;
    /* A parent that ignores SIGCHLD would take the steps' exit status away. */
    (void)signal(SIGCHLD, SIG_DFL);
    return driver_run(options, &error) ? 0 : fail(error);
}
