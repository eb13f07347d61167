/* Programs that use signals, and must neither see the sampler nor lose a count. */
#include "work.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

static volatile sig_atomic_t caught;
static sigjmp_buf back;

static void every(long microseconds, void (*handler)(int), int flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    struct itimerval period = {{0, microseconds}, {0, microseconds}};
    REQUIRE(sigaction(SIGALRM, &action, NULL) == 0 && setitimer(ITIMER_REAL, &period, NULL) == 0);
}

static void work_in_handler(int signal)
{
    work(signal);
    caught++;
}

static void storm_with(int flags)
{
    every(50, work_in_handler, flags);
    while (caught < 3000)
        work(caught % 64 ? 5 : 20000);
    every(0, SIG_IGN, 0);
    print_counts();
}

static void storm(void)
{
    storm_with(0);
}

static void storm_on_own_stack(void)
{
    char memory[1 << 16];
    stack_t stack = {.ss_sp = memory, .ss_size = sizeof memory}, off = {.ss_flags = SS_DISABLE};
    REQUIRE(sigaltstack(&stack, NULL) == 0);
    storm_with(SA_ONSTACK);
    REQUIRE(sigaltstack(&off, NULL) == 0);
}

static void jump_back(int signal)
{
    siglongjmp(back, signal);
}

__attribute__((noinline)) static double afterwards(double x, long n)
{
    for (long i = 0; i < n; i++) { /* @afterwards */
        x = 1 / (x + 2);
    }
    return x;
}

/* Some of the jumps leave the runtime in the midst of its work. */
static void jumps(void)
{
    if (!sigsetjmp(back, 1))
        every(100, jump_back, 0);
    for (caught++; caught < 2000;)
        work(10000);
    every(0, SIG_IGN, 0);
    for (int i = 0; i < 20; i++)
        work_result = afterwards(work_result, 1000000 + opaque_zero);
}

static void note(int signal)
{
    caught = signal;
}

static void catches_all(void)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, note);
    work(20000000);
    REQUIRE(!caught);
}

static void profiles_itself(void)
{
    struct itimerval period = {{0, 1000}, {0, 1000}};
    signal(SIGPROF, note);
    REQUIRE(setitimer(ITIMER_PROF, &period, NULL) == 0);
    work(20000000);
    REQUIRE(caught == SIGPROF);
}

static void resets_all(void)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    work(20000000);
}

static void blocks_all(void)
{
    sigset_t all;
    struct timespec at_once = {0, 0};
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    work(20000000);
    REQUIRE(sigtimedwait(&all, NULL, &at_once) == -1 && errno == EAGAIN);
}

static void sleeps(void)
{
    struct timespec moment = {0, 1000};
    for (int i = 0; i < 2000; i++) {
        errno = EDOM;
        work(10000);
        __asm__ volatile("" ::: "memory");
        REQUIRE(errno == EDOM && nanosleep(&moment, NULL) == 0 && poll(NULL, 0, i % 100 == 0) == 0);
    }
}

static void clean_up(void *unused)
{
    (void)unused;
    caught++;
}

static void *wait_for_cancel(void *barrier)
{
    pthread_cleanup_push(clean_up, NULL);
    work(2000000);
    pthread_barrier_wait(barrier);
    pause();
    pthread_cleanup_pop(0);
    return NULL;
}

/* libc installs its own handler for the sampler's signal at the first cancellation. */
static void cancels(void)
{
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 2);
    for (int i = 0; i < 3; i++) {
        pthread_t thread;
        void *result = NULL;
        pthread_create(&thread, NULL, wait_for_cancel, &barrier);
        pthread_barrier_wait(&barrier);
        usleep(2000);
        REQUIRE(pthread_cancel(thread) == 0 && pthread_join(thread, &result) == 0 &&
                result == PTHREAD_CANCELED);
    }
    REQUIRE(caught == 3);
    work(20000000);
}

int main(int argc, char **argv)
{
    SCENE(storm);
    SCENE(storm_on_own_stack);
    SCENE(jumps);
    SCENE(catches_all);
    SCENE(profiles_itself);
    SCENE(resets_all);
    SCENE(blocks_all);
    SCENE(sleeps);
    SCENE(cancels);
    return 0;
}
