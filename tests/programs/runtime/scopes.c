/* Named scopes, groups and pauses. It is C and C++. */
#include "work.h"

#include <pa-profiling.h>
#include <pthread.h>
#include <setjmp.h>
#include <unistd.h>

static jmp_buf out;

__attribute__((noinline)) static int leave_early(int how)
{
    PA_SCOPE("early");
    work(1000);
    if (how == 0)
        return 1;
#ifdef __cplusplus
    if (how == 1)
        throw 1;
#endif
    if (how == 2)
        longjmp(out, 1);
    return 0;
}

static void exits(void)
{
    leave_early(0);
#ifdef __cplusplus
    try {
        leave_early(1);
    } catch (int) {
    }
#else
    leave_early(1);
#endif
    if (!setjmp(out))
        leave_early(2);
    PA_SCOPE("after");
    usleep(200000);
}

__attribute__((noinline)) static void begin_phase(void)
{
    pa_start("phase");
    work(1);
}

static void nests(void)
{
    begin_phase();
    for (long step = 0; step < 20 + opaque_zero; step++) { /* @steps */
        PA_SCOPE("solve/step");
        work(100000);
        {
            PA_SCOPE("io/write");
            usleep(1000);
        }
    }
    pa_stop("phase");
    pa_disable("io");
    for (int i = 0; i < 2; i++) {
        PA_SCOPE("io/write");
        pa_enable("io");
    }
}

static void *in_thread(void *unused)
{
    for (int i = 0; i < 500; i++)
        work(10);
    return unused;
}

static void in_both_threads(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, in_thread, NULL);
    in_thread(NULL);
    pthread_join(thread, NULL);
}

/* 2,000 entries and 20,000 trips are outside the pauses. */
static void pauses(void)
{
    for (long round = 0; round < 2 + opaque_zero; round++) {
        pa_pause();
        in_both_threads();
        work(5000000);
        usleep(100000);
        pa_resume();
        in_both_threads();
    }
    pa_pause();
    in_both_threads();
}

static void floods(void)
{
    for (int round = 0; round < 20; round++) {
        PA_SCOPE("long");
        for (int i = 0; i < 10000; i++) {
            PA_SCOPE("short");
        }
    }
}

static void stray(void)
{
    pa_stop("nothing");
}

int main(int argc, char **argv)
{
    SCENE(exits);
    SCENE(nests);
    SCENE(pauses);
    SCENE(floods);
    SCENE(stray);
    print_counts();
    return 0;
}
