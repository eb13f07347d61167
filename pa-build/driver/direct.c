#include "driver/direct.h"

#include "driver/parcel.h"
#include "driver/reach.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* With these the object has no line table, or is none, or the added option would show. */
#define LONG_WAY                                                                                             \
    "-flto*", "-g0", "-ggdb0", "-S", "-M", "-MM", "-fsyntax-only", "-emit-llvm", "-v", "--verbose", "-MJ*",  \
        "-save-temps*", "-", "--"
#define FILE_OPTIONS "-o ", "-MF ", "-MT ", "-MQ ", "-include ", "-imacros ", "-include-pch ", "-Xclang "

gboolean direct_knows_compiler(const Words *command)
{
    const char *path = words_locate(WORD(command, 0));
    g_auto(GStrv) pieces = g_strsplit(path ? strrchr(path, '/') + 1 : "", "-", -1);
    for (char **piece = pieces; *piece; piece++) /* as in x86_64-linux-gnu-g++-12 */
        if (words_match(*piece, LIST("gcc", "g++", "gfortran", "clang", "clang++", "flang")))
            return TRUE;
    return FALSE;
}

/* The command's only input; or NULL. */
static const char *find_source(const Words *command)
{
    g_autoptr(Words) rest = words_copy(command);
    words_remove(rest, LIST(FILE_OPTIONS));
    const char *source = NULL;
    for (guint i = 1; i < rest->len; i++) {
        struct stat status;
        if (*WORD(rest, i) == '-' || stat(WORD(rest, i), &status) != 0 || S_ISDIR(status.st_mode))
            continue;
        if (source)
            return NULL;
        source = WORD(rest, i);
    }
    return source && reach_is_main_source(source) ? source : NULL;
}

/* Zero for a file that does not exist. */
static struct timespec time_of_change(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ctim : (struct timespec){0};
}

/* The command was not parsed, so the file that seemed to be its output counts only if it has been written. */
static gboolean has_made_unreached_object(const Job *job, struct timespec before)
{
    struct timespec after = time_of_change(job->map->output);
    return memcmp(&before, &after, sizeof after) != 0 && !reach_has_object(job, job->map->output);
}

static gboolean try_compile(Job *job, const Words *command, GError **error)
{
    g_autoptr(Words) ours = words_copy(job->options->command);
    if (!words_find(command, LIST("-g*")))
        words_add(ours, LIST("-g1"));
    struct timespec before = time_of_change(job->map->output);
    Streams streams = {.output = session_file(job->session, ".txt")};
    g_autoptr(GString) messages = g_string_new(NULL);
    session_guard(job->session, job->map->output);
    gboolean compiled = session_capture(job->session, ours, &streams, messages, error);
    session_guard(job->session, NULL);
    if (compiled && !has_made_unreached_object(job, before))
        return FALSE;
    session_show(messages);
    files_copy(streams.output, "-", NULL);
    g_autoptr(GString) parcel = parcel_pack_unreached(job);
    if (compiled)
        parcel_add_to_object(parcel, job->map->output, error);
    return TRUE;
}

gboolean direct_compile(Session *session, const Options *options, const Words *command, GError **error)
{
    if (!options->ranges || !words_find(command, LIST("-c")) || words_find(command, LIST(LONG_WAY)))
        return FALSE;
    const char *source = find_source(command);
    g_autoptr(Job) job =
        source ? job_new(session, options, PLAN_UNKNOWN, command, command, source, NULL) : NULL;
    if (!job || job_find_refusal(job, command) || reach_is_likely(job, command))
        return FALSE;
    const char *output = job->map->output;
    gboolean is_special =
        g_file_test(output, G_FILE_TEST_EXISTS) && !g_file_test(output, G_FILE_TEST_IS_REGULAR);
    return !is_special && try_compile(job, command, error);
}
