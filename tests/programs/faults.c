/* One loop for each finding of the report. The argument names the loop to run. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KERNEL __attribute__((noinline))
enum { LENGTH = 1024, ROUNDS = 20000 };
float x[LENGTH + 64], y[LENGTH + 64];
double wide[LENGTH];

KERNEL void scale(float *to, const float *from, int n)
{
    for (int i = 0; i < n; i++) /* @scale */
        to[i] = from[i] * 0.5f + 1;
}

KERNEL void carry(float *a, const float *b, int n)
{
    for (int i = 1; i < n; i++)        /* @carry */
        a[i] = a[i - 1] * 0.5f + b[i]; /* @carry-blocks */
}

KERNEL float sum(const float *a, int n)
{
    float total = 0;
    for (int i = 0; i < n; i++) /* @sum */
        total += a[i];
    return total;
}

KERNEL void waves(float *a, int n)
{
    for (int i = 0; i < n; i++) { /* @waves */
        float angle = a[i] + 1;
        a[i] = sinf(angle); /* @waves-blocks */
    }
}

KERNEL void divide(double *a, double by, int n)
{
    for (int i = 0; i < n; i++) /* @divide */
        a[i] = by / (a[i] + 1);
}

KERNEL unsigned chase(const unsigned *next, int steps)
{
    unsigned at = 0;
    for (int i = 0; i < steps; i++) /* @chase */
        at = next[at];
    return at;
}

KERNEL void nap(int n)
{
    for (int i = 0; i < n; i++) /* @nap */
        usleep(10000);          /* @nap-calls */
}

struct Link {
    struct Link *next;
};

KERNEL void churn(int n)
{
    struct Link *list = NULL;
    for (int i = 0; i < n; i++) {
        struct Link *link = malloc(sizeof *link);
        link->next = list;
        list = link;
    }
    while (list) {
        struct Link *next = list->next;
        free(list);
        list = next;
    }
}

static unsigned chase_through_memory(int steps)
{
    enum { CELLS = 1 << 22 };
    unsigned *next = malloc(CELLS * sizeof *next);
    for (unsigned i = 0; i < CELLS; i++)
        next[i] = (i * 1664525 + 1013904223) % CELLS;
    unsigned end = chase(next, steps);
    free(next);
    return end;
}

int main(int argc, char **argv)
{
    const char *name = argv[1];
    int n = argc > 2 ? atoi(argv[2]) : LENGTH;
    if (!strcmp(name, "chase"))
        return printf("%u\n", chase_through_memory(n)) < 0;
    if (!strcmp(name, "nap")) {
        nap(n);
        return 0;
    }
    if (!strcmp(name, "churn")) {
        for (int round = 0; round < n; round++)
            churn(LENGTH);
        return 0;
    }
    if (!strcmp(name, "unreached"))
        scale(x, y, 3);
    int kernel = !strcmp(name, "scale")     ? 0
                 : !strcmp(name, "overlap") ? 1
                 : !strcmp(name, "sum")     ? 2
                 : !strcmp(name, "waves")   ? 3
                 : !strcmp(name, "divide")  ? 4
                                            : 5;
    for (int round = 0; round < ROUNDS * (LENGTH / n) / (kernel == 3 ? 10 : 1); round++) {
        if (kernel <= 1)
            scale(kernel ? y + 1 : x, y, n);
        else if (kernel == 2)
            x[0] = sum(x, n) > 1;
        else if (kernel == 3)
            waves(x, n);
        else if (kernel == 4)
            divide(wide, 3, n);
        else
            carry(x, y, n);
    }
    printf("%g\n", x[0] + x[1] + y[1] + wide[1]);
    return 0;
}
