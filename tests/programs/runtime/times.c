/* Loops whose time is hard to place. Each scene prints the seconds that its loop of the same name took. */
#include "work.h"

#include <math.h>
#include <setjmp.h>
#include <ucontext.h>
#include <unistd.h>

#define TIMED(statement)                                                                                     \
    do {                                                                                                     \
        double start = now();                                                                                \
        statement;                                                                                           \
        printf("%f\n", now() - start);                                                                       \
    } while (0)

__attribute__((noinline)) static void nap(long rounds)
{
    for (long i = 0; i < rounds; i++) { /* @sleeper */
        for (int k = 0; k < 20000; k++)
            work_result = spin(work_result, 100 + opaque_zero);
        usleep(30000);
    }
}

static void sleeper(void)
{
    TIMED(nap(12 + opaque_zero));
}

__attribute__((noinline)) static double cosines(double x, long n)
{
    for (long i = 0; i < n; i++) { /* @library */
        x = cos(x + (double)i);
    }
    return x;
}

static void library(void)
{
    TIMED(for (int i = 0; i < 2000000; i++) work_result = cosines(work_result, 6 + opaque_zero));
}

__attribute__((noinline)) static double grow(double x, long n)
{
    for (long i = 0; i < n; i++) { /* @grows */
        x = 1 / (x + 3);
    }
    return x;
}

static void grows(void)
{
    for (int i = 0; i < 200000; i++)
        work_result = grow(work_result, 2 + opaque_zero);
    TIMED(for (int i = 0; i < 200; i++) work_result = grow(work_result, 400000 + opaque_zero));
}

__attribute__((noinline)) static double repeat(double x, long rounds, long n)
{
    for (long i = 0; i < rounds; i++) { /* @seldom_long */
        x = n ? spin(x, n) : x;
    }
    return x;
}

static void seldom_long(void)
{
    for (int i = 0; i < 100000; i++)
        work_result = repeat(work_result, 1 + opaque_zero, 0 + opaque_zero);
    TIMED(work_result = repeat(work_result, 400000 / 1000 + opaque_zero, 200000 + opaque_zero));
}

/* NOLINTNEXTLINE(misc-no-recursion) */
__attribute__((noinline)) static double descend(double x, long depth)
{
    for (long i = 0; i < 2 + opaque_zero; i++) { /* @recursive */
        x = depth ? descend(x, depth - 1) : spin(x, 100 + opaque_zero);
    }
    return x;
}

static void recursive(void)
{
    TIMED(work_result = descend(1, 17 + opaque_zero));
}

static jmp_buf out;

__attribute__((noinline)) static void leave_at(long trip)
{
    work(100000);
    if (trip == 100)
        longjmp(out, 1);
}

__attribute__((noinline)) static void abandon(void)
{
    for (long i = 0; i < 1000 + opaque_zero; i++) { /* @abandoned */
        leave_at(i);
    }
}

static void abandoned(void)
{
    TIMED(if (!setjmp(out)) abandon());
    work(40000000);
}

static ucontext_t caller, callee;

static void generate(void)
{
    for (long i = 0; i < 1000 + opaque_zero; i++) {
        work(10000);
        swapcontext(&callee, &caller);
    }
}

__attribute__((noinline)) static void consume(void)
{
    for (long i = 0; i < 1000 + opaque_zero; i++) { /* @coroutine */
        swapcontext(&caller, &callee);
        work(20000);
    }
}

static void coroutine(void)
{
    static char stack[8192];
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&callee, generate, 0);
    TIMED(consume());
}

__attribute__((noinline)) static double brief_inner(double x, long n)
{
    for (long i = 0; i < n; i++) { /* @brief_inner */
        x = 1 / (x + 4);
    }
    return x;
}

__attribute__((noinline)) static double brief_outer(double x, long n)
{
    for (long i = 0; i < n; i++) { /* @brief_outer */
        x = brief_inner(x, 10 * n);
    }
    return x;
}

/* Too short for samples. */
static void brief(void)
{
    for (int i = 0; i < 2000; i++)
        work_result = brief_outer(work_result, 3 + opaque_zero);
}

int main(int argc, char **argv)
{
    SCENE(sleeper);
    SCENE(library);
    SCENE(grows);
    SCENE(seldom_long);
    SCENE(recursive);
    SCENE(abandoned);
    SCENE(coroutine);
    SCENE(brief);
    return 0;
}
