/* -O3: one loop becomes a call of memset, another is unrolled away inside its parent. */
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) void clear(char *bytes, long n)
{
    for (long i = 0; i < n; i++) { /* @clear */
        bytes[i] = 0;
    }
}

__attribute__((noinline)) double chain(const double *weights, long n)
{
    double sum = 1;
    for (long i = 0; i < n; i++) {    /* @outer */
        for (int k = 0; k < 3; k++) { /* @unrolled */
            sum = weights[k] / (sum + 1);
        }
    }
    return sum;
}

int main(int argc, char **argv)
{
    (void)argv;
    long n = (long)argc << 22;
    char *bytes = malloc(n);
    double weights[3] = {argc, 2, 3};
    for (int round = 0; round < 1000; round++) {
        clear(bytes, n);
    }
    printf("%d %g\n", bytes[n - 1], chain(weights, n));
    return 0;
}
