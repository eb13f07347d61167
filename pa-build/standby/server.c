/* Preloaded into a compiler, this stops it just before main, with its libraries loaded and initialized. Each
 * command that pa-build then sends runs main in a fork, which starts from the state that a new process would
 * have reached. */
#include "standby/request.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 126 };

typedef int Main(int count, char **words, char **environment);
typedef int Start(Main *main, int count, char **words, void *init, void *fini, void *loader_fini,
                  void *stack);

static Main *compiler_main;

/* Returns the number of words, or 0 if there will be no more requests. */
static int receive(int descriptors[REQUEST_DESCRIPTORS])
{
    Request request;
    request_init(&request);
    if (recvmsg(STDIN_FILENO, &request.message, 0) <= 0)
        return 0;
    struct cmsghdr *rights = CMSG_FIRSTHDR(&request.message);
    if (!rights || request.message.msg_flags & MSG_CTRUNC)
        return 0;
    memcpy(descriptors, CMSG_DATA(rights), REQUEST_DESCRIPTORS * sizeof(int));
    return request.words;
}

static void close_all(const int descriptors[REQUEST_DESCRIPTORS])
{
    for (int i = 0; i < REQUEST_DESCRIPTORS; i++)
        close(descriptors[i]);
}

/* The words, NULL, the environment, NULL: as the kernel lays them out. */
static char **read_vector(int descriptor, int count)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        _exit(CANNOT_RUN);
    size_t size = (size_t)status.st_size;
    char *text = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0);
    char **vector = (char **)calloc(size + 2, sizeof *vector);
    if (text == MAP_FAILED || !vector)
        _exit(CANNOT_RUN);
    for (size_t at = 0, i = 0; at < size; at += strlen(text + at) + 1, i++)
        vector[i + (i >= (size_t)count)] = text + at;
    return vector;
}

static int run(int count, const int descriptors[REQUEST_DESCRIPTORS])
{
    static char **words; /* the compiler may keep them to its end */
    words = read_vector(descriptors[REQUEST_TEXT], count);
    for (int i = 0; i < REQUEST_STREAMS; i++)
        dup2(descriptors[i], i);
    close_all(descriptors);
    environ = words + count + 1;
    return compiler_main(count, words, environ);
}

static int await(pid_t child, const sigset_t *signals)
{
    int status = W_EXITCODE(CANNOT_RUN, 0);
    while (child > 0 && waitpid(child, &status, WNOHANG) == 0) {
        int number = sigwaitinfo(signals, NULL);
        if (number > 0 && number != SIGCHLD)
            kill(child, number);
    }
    return status;
}

/* Returns only in a fork. The standby itself must not run the compiler's destructors. */
static int serve(int unused_count, char **unused_words, char **unused_environment)
{
    (void)unused_count, (void)unused_words, (void)unused_environment;
    static const int awaited[] = {REQUEST_SIGNALS, SIGCHLD};
    sigset_t signals, original;
    sigemptyset(&signals);
    for (size_t i = 0; i < sizeof awaited / sizeof *awaited; i++)
        sigaddset(&signals, awaited[i]);
    sigprocmask(SIG_BLOCK, &signals, &original);
    if (send(STDIN_FILENO, "", 1, 0) != 1)
        _exit(CANNOT_RUN);

    int descriptors[REQUEST_DESCRIPTORS];
    for (int count; (count = receive(descriptors)) > 0; close_all(descriptors)) {
        pid_t child = fork();
        if (child == 0) {
            sigprocmask(SIG_SETMASK, &original, NULL);
            return run(count, descriptors);
        }
        int status = await(child, &signals);
        if (write(descriptors[REQUEST_REPLY], &status, sizeof status) < 0)
            break;
    }
    _exit(0);
}

/* A program's entry point calls this with its main, as the Linux Standard Base lays down. */
Start __libc_start_main;
int __libc_start_main(Main *main, int count, char **words, void *init, void *fini, void *loader_fini,
                      void *stack)
{
    Start *start;
    *(void **)&start = dlsym(RTLD_NEXT, "__libc_start_main");
    compiler_main = main;
    return start(serve, count, words, init, fini, loader_fini, stack);
}
