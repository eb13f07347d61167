#include "driver/session.h"

#include "driver/standby.h"
#include "standby/request.h"

#include <errno.h>
#include <ftw.h>
#include <libiberty/libiberty.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Ends the watcher. pthread_cancel() would load the unwinder, in each process of each compile. */
enum { DISMISSAL = SIGURG };

typedef struct {
    const char *path;
    int socket;
} Standby;

typedef struct {
    GPid process; /* or 0, if a standby runs the command */
    int reply;    /* where the standby tells how it ended */
} Child;

struct Session {
    char *folder;
    guint files;
    gboolean verbose;
    sigset_t fatal;    /* blocked in every thread, and awaited by `watcher` */
    sigset_t original; /* the mask that children get */
    pthread_t watcher;
    gint closing;
    GMutex lock;      /* guards the rest. The watcher never gives it back, which halts the main thread. */
    GArray *children; /* GPid, those on standby too */
    GArray *standbys; /* Standby */
    const char *guarded;
};

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED, int kind G_GNUC_UNUSED,
                        struct FTW *place G_GNUC_UNUSED)
{
    (void)remove(path);
    return 0;
}

static void clean_up(Session *session, int signal_number)
{
    for (guint i = 0; i < session->standbys->len; i++)
        shutdown(g_array_index(session->standbys, Standby, i).socket, SHUT_RDWR);
    for (guint i = 0; i < session->children->len; i++)
        kill(g_array_index(session->children, GPid, i), signal_number);
    for (guint i = 0; i < session->children->len; i++)
        waitpid(g_array_index(session->children, GPid, i), NULL, 0);
    /* The main thread may add a file while the watcher empties the folder. */
    for (int attempt = 0; attempt < 8 && access(session->folder, F_OK) == 0; attempt++)
        nftw(session->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void *watch(void *data)
{
    Session *session = data;
    int signal_number = DISMISSAL;
    while (signal_number == DISMISSAL) {
        sigwait(&session->fatal, &signal_number);
        if (signal_number == DISMISSAL && g_atomic_int_get(&session->closing))
            return NULL;
    }
    g_mutex_lock(&session->lock);
    clean_up(session, signal_number);
    files_remove_output(session->guarded);
    pthread_sigmask(SIG_UNBLOCK, &session->fatal, NULL);
    (void)raise(signal_number);
    return NULL;
}

static void block_fatal_signals(Session *session)
{
    static const int signals[] = {REQUEST_SIGNALS};
    sigemptyset(&session->fatal);
    sigaddset(&session->fatal, DISMISSAL);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&session->fatal, signals[i]);
    }
    pthread_sigmask(SIG_BLOCK, &session->fatal, &session->original);
}

/* Like the compilers, do without a TMPDIR that cannot be used. */
static char *make_folder(void)
{
    const char *const parents[] = {g_get_tmp_dir(), P_tmpdir};
    for (size_t i = 0; i < G_N_ELEMENTS(parents); i++) {
        g_autofree char *parent = g_canonicalize_filename(parents[i], NULL);
        g_autofree char *folder = g_build_filename(parent, "pa-build-XXXXXX", NULL);
        if (mkdtemp(folder))
            return g_steal_pointer(&folder);
    }
    return NULL;
}

Session *session_new(gboolean verbose, GError **error)
{
    Session *session = g_new0(Session, 1);
    session->verbose = verbose;
    streams_reserve();
    block_fatal_signals(session);
    session->folder = make_folder();
    session->children = g_array_new(FALSE, FALSE, sizeof(GPid));
    session->standbys = g_array_new(FALSE, FALSE, sizeof(Standby));
    g_mutex_init(&session->lock);
    if (session->folder && (errno = pthread_create(&session->watcher, NULL, watch, session)) == 0)
        return session;
    files_fail(error, "work in", g_get_tmp_dir());
    if (session->folder)
        rmdir(session->folder);
    g_array_unref(session->children);
    g_array_unref(session->standbys);
    g_free(session->folder);
    g_free(session);
    return NULL;
}

void session_free(Session *session)
{
    g_atomic_int_set(&session->closing, TRUE);
    pthread_kill(session->watcher, DISMISSAL);
    pthread_join(session->watcher, NULL);
    clean_up(session, SIGTERM);
    pthread_sigmask(SIG_SETMASK, &session->original, NULL);
    for (guint i = 0; i < session->standbys->len; i++)
        close(g_array_index(session->standbys, Standby, i).socket);
    g_mutex_clear(&session->lock);
    g_array_unref(session->children);
    g_array_unref(session->standbys);
    g_free(session->folder);
    g_free(session);
}

void session_follow_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

const char *session_folder(const Session *session)
{
    return session->folder;
}

const char *session_file(Session *session, const char *suffix)
{
    g_autofree char *path = g_strdup_printf("%s/%u%s", session->folder, ++session->files, suffix);
    return g_intern_string(path);
}

const char *session_subfolder(Session *session, GError **error)
{
    const char *path = session_file(session, "");
    return mkdir(path, 0700) == 0 || files_fail(error, "create", path) ? path : NULL;
}

void session_guard(Session *session, const char *path)
{
    g_mutex_lock(&session->lock);
    session->guarded = path;
    g_mutex_unlock(&session->lock);
}

const char *session_keep_input(Session *session, GError **error)
{
    g_autoptr(GIOChannel) channel = g_io_channel_unix_new(STDIN_FILENO);
    g_autofree char *text = NULL;
    gsize size = 0;
    g_io_channel_set_encoding(channel, NULL, NULL);
    if (g_io_channel_read_to_end(channel, &text, &size, error) != G_IO_STATUS_NORMAL)
        return NULL;
    const char *path = session_file(session, ".stdin");
    return files_write(path, text, size, FALSE, error) ? path : NULL;
}

/* Returns 0 or an error number. */
static int spawn(Session *session, const char *const *vector, char **environment,
                 const int descriptors[STREAMS_COUNT], GPid *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAMS_COUNT; i++)
        if (descriptors[i] != i)
            posix_spawn_file_actions_adddup2(&actions, descriptors[i], i);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &session->original);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    g_mutex_lock(&session->lock);
    int fault = posix_spawnp(child, vector[0], &actions, &attributes, (char *const *)vector, environment);
    if (!fault)
        g_array_append_val(session->children, *child);
    g_mutex_unlock(&session->lock);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return fault;
}

static int spawn_command(Session *session, const Words *command, const int descriptors[STREAMS_COUNT],
                         GPid *child)
{
    int fault = spawn(session, WORDS_VECTOR(command), environ, descriptors, child);
    if (fault != E2BIG)
        return fault;
    g_autofree char *word = g_strconcat("@", session_file(session, ".rsp"), NULL);
    FILE *file = fopen(word + 1, "we");
    if (!file)
        return errno;
    int unwritten = writeargv((char *const *)WORDS_VECTOR(command) + 1, file);
    if (fclose(file) != 0 || unwritten)
        return errno;
    return spawn(session, LIST(WORD(command, 0), word), environ, descriptors, child);
}

static const Standby *find_standby(const Session *session, const char *program)
{
    const char *path = session->standbys->len ? words_locate(program) : NULL;
    for (guint i = 0; i < session->standbys->len; i++)
        if (g_array_index(session->standbys, Standby, i).path == path)
            return &g_array_index(session->standbys, Standby, i);
    return NULL;
}

void session_keep_loaded(Session *session, const char *program)
{
    const char *path = find_standby(session, program) ? NULL : words_locate(program);
    g_auto(GStrv) environment = path ? standby_new_environment(path) : NULL;
    int ends[2];
    if (!environment || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    int descriptors[STREAMS_COUNT];
    GPid child = 0;
    int fault = streams_open(&(Streams){.silent = TRUE}, descriptors);
    descriptors[STDIN_FILENO] = ends[1];
    if (!fault) /* If the loader refuses the library, the program just prints its version. */
        spawn(session, LIST(path, "--version"), environment, descriptors, &child);
    streams_close(descriptors);
    if (!standby_is_ready(ends[0])) {
        close(ends[0]);
        return;
    }
    g_mutex_lock(&session->lock);
    g_array_append_val(session->standbys, ((Standby){path, ends[0]}));
    g_mutex_unlock(&session->lock);
}

static gboolean start(Session *session, const Words *command, const Streams *streams, Child *child,
                      GError **error)
{
    int descriptors[STREAMS_COUNT];
    int fault = streams_open(streams ? streams : &(Streams){0}, descriptors);
    const Standby *standby = fault ? NULL : find_standby(session, WORD(command, 0));
    if (session->verbose) {
        g_autofree char *line = words_quote(command);
        (void)fprintf(stderr, "pa-build: %s\n", line);
    }
    *child = (Child){.reply = standby ? standby_send(standby->socket, command, descriptors) : -1};
    if (!fault && child->reply < 0)
        fault = spawn_command(session, command, descriptors, &child->process);
    streams_close(descriptors);
    if (fault)
        g_set_error(error, DRIVER_ERROR, fault == ENOENT ? 127 : 126, "cannot run %s: %s", WORD(command, 0),
                    g_strerror(fault));
    return !fault;
}

/* The child is reaped under the lock, so the watcher never signals a number that has been reused. */
static gboolean reap(Session *session, GPid child, int *status)
{
    siginfo_t ending;
    while (waitid(P_PID, (id_t)child, &ending, WEXITED | WNOWAIT) != 0 && errno == EINTR)
        continue;
    g_mutex_lock(&session->lock);
    gboolean reaped = waitpid(child, status, 0) == child;
    for (guint i = 0; i < session->children->len; i++)
        if (g_array_index(session->children, GPid, i) == child)
            g_array_remove_index_fast(session->children, i);
    g_mutex_unlock(&session->lock);
    return reaped;
}

static gboolean await(Session *session, Child child, GError **error)
{
    int status = 0;
    if (!child.process) {
        status = standby_wait(child.reply);
        g_mutex_lock(&session->lock); /* halts here if a signal has ended the run */
        g_mutex_unlock(&session->lock);
    } else if (!reap(session, child.process, &status)) {
        return files_fail(error, "wait for", "a step");
    }
    if (status != 0)
        g_set_error_literal(error, SESSION_CHILD_ERROR, status, "a step of the compiler failed");
    return status == 0;
}

gboolean session_run(Session *session, const Words *command, const Streams *streams, GError **error)
{
    Child child;
    return start(session, command, streams, &child, error) && await(session, child, error);
}

gboolean session_capture(Session *session, const Words *command, const Streams *streams, GString *messages,
                         GError **error)
{
    int ends[2];
    if (!streams_open_channel(ends))
        return files_fail(error, "open", "a pipe");
    Streams ours = streams ? *streams : (Streams){0};
    ours.messages = ends[1];
    Child child;
    gboolean started = start(session, command, &ours, &child, error);
    close(ends[1]);
    streams_drain(ends[0], messages);
    return started && await(session, child, error);
}

void session_show(const GString *messages)
{
    (void)fwrite(messages->str, 1, messages->len, stderr);
}

gboolean session_try(Session *session, const Words *command, const char *input, gboolean silent,
                     gboolean *crashed, GError **error)
{
    g_autoptr(GString) messages = g_string_new(NULL);
    g_autoptr(GError) fault = NULL;
    gboolean done =
        session_capture(session, command, &(Streams){.input = input, .silent = silent}, messages, &fault);
    *crashed = fault && fault->domain == SESSION_CHILD_ERROR && WIFSIGNALED(fault->code) &&
               !sigismember(&session->fatal, WTERMSIG(fault->code));
    if (*crashed)
        return FALSE;
    if (!silent)
        session_show(messages);
    if (!done)
        g_propagate_error(error, g_steal_pointer(&fault));
    return done;
}

gboolean session_call(Session *session, SessionFunction *function, gpointer data, GError **error)
{
    const char *report = session_file(session, ".error");
    g_autoptr(GError) fault = NULL;
    g_mutex_lock(&session->lock);
    GPid child = fork();
    if (child > 0)
        g_array_append_val(session->children, child);
    g_mutex_unlock(&session->lock);
    if (child < 0)
        return files_fail(error, "start", "a process");
    if (child == 0) {
        pthread_sigmask(SIG_SETMASK, &session->original, NULL);
        if (function(data, &fault))
            _exit(0);
        files_write(report, fault->message, strlen(fault->message), FALSE, NULL);
        _exit(1);
    }
    if (await(session, (Child){.process = child}, &fault))
        return TRUE;
    g_autofree char *message = NULL;
    if (g_file_get_contents(report, &message, NULL, NULL))
        g_set_error_literal(error, DRIVER_ERROR, 1, message);
    else
        g_set_error(error, SESSION_CHILD_ERROR, fault->code, "the analysis stopped (%s)",
                    WIFSIGNALED(fault->code) ? g_strsignal(WTERMSIG(fault->code)) : "it failed");
    return FALSE;
}

gboolean session_hand_over(const Words *command, GError **error)
{
    execvp(WORD(command, 0), (char *const *)WORDS_VECTOR(command));
    g_set_error(error, DRIVER_ERROR, errno == ENOENT ? 127 : 126, "cannot run %s: %s", WORD(command, 0),
                g_strerror(errno));
    return FALSE;
}
