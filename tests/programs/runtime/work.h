/* What the programs here share: a loop that counts its own entries and trips, a clock, and a choice of scene.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static long work_entries, work_trips;
static volatile long opaque_zero;
static __thread volatile double work_result;

__attribute__((noinline, unused)) static double spin(double x, long n)
{
    for (long i = 0; i < n; i++) { /* @spin */
        x = 1 / (x + 1);
    }
    return x;
}

static inline void work(long n)
{
    work_result = spin(work_result, n + opaque_zero);
    __atomic_add_fetch(&work_entries, 1, __ATOMIC_RELAXED);
    __atomic_add_fetch(&work_trips, n, __ATOMIC_RELAXED);
}

static inline void print_counts(void)
{
    printf("%ld %ld\n", work_entries, work_trips);
}

static inline double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), exit(1)))

/* In main: runs the function if the first argument names it. */
#define SCENE(name)                                                                                          \
    if (argc > 1 && !strcmp(argv[1], #name))                                                                 \
    name()
