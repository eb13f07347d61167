/* Ways for threads and processes to start and end. Each scene prints the entries and trips of @spin. */
#include "work.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_key_t key;
static pthread_barrier_t barrier;

static void last_words(void *unused)
{
    (void)unused;
    work(3);
}

static void *brief(void *unused)
{
    pthread_setspecific(key, &key);
    work(7);
    return unused;
}

static void short_threads(void)
{
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN);
    pthread_key_create(&key, last_words);
    for (int round = 0; round < 500; round++) {
        pthread_t threads[4];
        for (int i = 0; i < 4; i++)
            REQUIRE(pthread_create(&threads[i], &small, brief, NULL) == 0);
        for (int i = 0; i < 4; i++)
            pthread_join(threads[i], NULL);
    }
}

static void *linger(void *unused)
{
    for (int i = 0; i < 1000; i++)
        work(100);
    pthread_barrier_wait(&barrier);
    pause();
    return unused;
}

static void alive_at_exit(void)
{
    pthread_t thread;
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&thread, NULL, linger, NULL);
    pthread_barrier_wait(&barrier);
}

static void openmp(void)
{
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < 40000; i++)
        work(10 + i % 7);
}

static void reap(pid_t child)
{
    int status = 1;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

/* The parent counts for its child, which cannot tell it. */
static void child_with(pid_t child, long trips)
{
    if (child == 0) {
        work(trips);
        _exit(0);
    }
    reap(child);
    work_entries++;
    work_trips += trips;
}

static void children(void)
{
    for (int i = 0; i < 100; i++) {
        work(50);
        child_with(fork(), 9);
    }
}

static void fork_beside_thread(void)
{
    alive_at_exit();
    children();
}

static void fork_without_handlers(void)
{
    for (int i = 0; i < 100; i++) {
        work(50);
        child_with(_Fork(), 9);
    }
}

static void *start_in_child(void *unused)
{
    pid_t child = vfork(); /* NOLINT: its first probe is the thread's first too */
    if (child == 0) {
        work(30); /* NOLINT */
        _exit(0);
    }
    reap(child);
    work(20000000);
    return unused;
}

static void vforks(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, start_in_child, NULL);
    pthread_join(thread, NULL);
}

/* The runtime has a warning to give, but the number of stderr now belongs to a file of the program. */
static void replaces_stderr(void)
{
    close(2);
    int file = open("own", O_CREAT | O_WRONLY, 0600);
    REQUIRE(file == 2 && rename("pa-data", "moved") == 0);
    alive_at_exit();
    REQUIRE(lseek(file, 0, SEEK_END) == 0);
}

static void spawns(void)
{
    char *arguments[] = {"true", NULL};
    for (int i = 0; i < 10; i++) {
        pid_t child = 0;
        work(1000000);
        REQUIRE(posix_spawnp(&child, "true", NULL, NULL, arguments, environ) == 0);
        reap(child);
    }
}

/* Every descriptor becomes the read end of one pipe, whose bytes only the program may take. */
static void reuses_descriptors(void)
{
    int ends[2];
    char bytes[65] = "0123456789012345678901234567890123456789012345678901234567890123";
    work(100000);
    closefrom(3);
    REQUIRE(chdir("/") == 0 && pipe2(ends, O_NONBLOCK) == 0 && write(ends[1], bytes, 64) == 64);
    for (int descriptor = 5; descriptor < 300; descriptor++)
        dup2(ends[0], descriptor);
    alive_at_exit();
    work(100000);
    REQUIRE(read(ends[0], bytes, sizeof bytes) == 64);
}

static void before_libc(void)
{
    work(11);
}

__attribute__((section(".preinit_array"), used)) static void (*const earliest)(void) = before_libc;

__attribute__((destructor)) static void after_main(void)
{
    work(13);
    print_counts();
}

int main(int argc, char **argv)
{
    SCENE(short_threads);
    SCENE(alive_at_exit);
    SCENE(openmp);
    SCENE(children);
    SCENE(fork_beside_thread);
    SCENE(fork_without_handlers);
    SCENE(vforks);
    SCENE(replaces_stderr);
    SCENE(spawns);
    SCENE(reuses_descriptors);
    return 0;
}
