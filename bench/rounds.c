/* Times commands in turns, so that a slow spell of the machine falls on all of them:
 *
 *     rounds COUNT COMMAND...
 *
 * A command is split into words as by a shell, and leading NAME=VALUE words go to its environment. Its output
 * goes to the file out.N, counting from 0. For each command a line gives the median of its wall time over the
 * first command's in the same round, its median seconds, and the peak megabytes of its largest process. */
#include <fcntl.h>
#include <glib.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ROUNDS = 1000 };

typedef struct {
    char **words, **arguments, **environment;
    char *output;
    double seconds[MOST_ROUNDS];
    long peak_kb;
} Command;

static void command_free(gpointer data)
{
    Command *command = data;
    g_strfreev(command->words);
    g_strfreev(command->environment);
    g_free(command->output);
    g_free(command);
}

static gboolean command_add(GPtrArray *commands, const char *line, GError **error)
{
    Command *command = g_new0(Command, 1);
    command->output = g_strdup_printf("out.%u", commands->len);
    command->environment = g_get_environ();
    g_ptr_array_add(commands, command);
    if (!g_shell_parse_argv(line, NULL, &command->words, error))
        return FALSE;
    char **word = command->words;
    for (; word[1] && strchr(*word, '='); word++) {
        g_auto(GStrv) setting = g_strsplit(*word, "=", 2);
        command->environment = g_environ_setenv(command->environment, setting[0], setting[1], TRUE);
    }
    command->arguments = word;
    return TRUE;
}

static gboolean command_run(Command *command, guint round, GError **error)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    unlink(command->output);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, command->output, O_WRONLY | O_CREAT, 0666);
    pid_t child = 0;
    int status = 0;
    struct rusage usage = {0};
    gint64 start = g_get_monotonic_time();
    int failure =
        posix_spawnp(&child, *command->arguments, &actions, NULL, command->arguments, command->environment);
    if (!failure)
        wait4(child, &status, 0, &usage);
    command->seconds[round] = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    command->peak_kb = MAX(command->peak_kb, usage.ru_maxrss);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        g_set_error_literal(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, g_strerror(failure));
    else if (g_spawn_check_wait_status(status, error))
        return TRUE;
    g_prefix_error(error, "%s: ", *command->arguments);
    return FALSE;
}

static int compare(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double median(double *values, guint count)
{
    qsort(values, count, sizeof *values, compare);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static void command_print(const Command *command, const Command *first, guint rounds)
{
    double ratios[MOST_ROUNDS] = {0}, seconds[MOST_ROUNDS] = {0};
    for (guint round = 0; round < rounds; round++) {
        seconds[round] = command->seconds[round];
        ratios[round] = seconds[round] / first->seconds[round];
    }
    printf("%.4f %.6f %.1f\n", median(ratios, rounds), median(seconds, rounds),
           (double)command->peak_kb * 1024 / 1e6);
}

static gboolean measure(char **arguments, GError **error)
{
    guint64 rounds = 0;
    if (!g_ascii_string_to_unsigned(*arguments, 10, 1, MOST_ROUNDS, &rounds, error))
        return FALSE;
    g_autoptr(GPtrArray) commands = g_ptr_array_new_with_free_func(command_free);
    while (*++arguments) {
        if (!command_add(commands, *arguments, error))
            return FALSE;
    }
    /* Each round starts one command later, so that none is always first. */
    for (guint round = 0; round < rounds; round++) {
        for (guint i = 0; i < commands->len; i++) {
            if (!command_run(commands->pdata[(round + i) % commands->len], round, error))
                return FALSE;
        }
    }
    for (guint i = 0; i < commands->len; i++)
        command_print(commands->pdata[i], commands->pdata[0], rounds);
    return TRUE;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (argc > 2 && measure(argv + 1, &error))
        return 0;
    fprintf(stderr, "rounds: %s\n", error ? error->message : "usage: rounds COUNT COMMAND...");
    return 2;
}
