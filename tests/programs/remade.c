/* A loop for each thing that an optimizer can make of one. The tests choose the flags that provoke it. */
#include <stdio.h>
#include <string.h>

#if defined __clang__
#define KERNEL __attribute__((noinline))
#else
#define KERNEL __attribute__((noipa))
#endif

enum { N = 1003, M = 61, ROUNDS = 10 };
float w[N + 1], x[N + 1], y[N + 1], z[N + 1];
double grid[M][M], other[M][M], line[M], weights[M];
volatile int size = N, side = M;

KERNEL void split(float *restrict a, const float *restrict b, float *restrict c, int n)
{
    for (int i = 1; i < n; i++) { /* @split */
        a[i] = a[i - 1] * b[i] + 1;
        c[i] = c[i] * 0.5f;
    } /* @split-end */
}

KERNEL void choose(float *restrict a, float *restrict b, int n, int up)
{
    for (int i = 0; i < n; i++) { /* @choose */
        if (up)
            a[i] = b[i] + 1;
        else
            b[i] = a[i] * 0.5f;
    }
}

KERNEL void lagging(float *restrict a, const float *restrict b, int n)
{
    for (int i = 0; i < n; i++) { /* @lagging */
        a[i] = b[i] / (a[i] + 1);
    }
}

KERNEL void copy(float *restrict a, const float *restrict b, long n)
{
    for (long i = 0; i < n; i++) { /* @copy */
        a[i] = b[i];
    }
}

KERNEL void clear_rows(int n)
{
    for (int i = 0; i < n; i++) { /* @written */
        memset(other[i], 0, (size_t)i * sizeof(double));
    }
}

KERNEL double fraction(const double *terms)
{
    double value = 1;
    for (int i = 0; i < 4; i++) { /* @away */
        value = terms[i] / (value + 1);
    }
    return value;
}

KERNEL long closed_form(long n)
{
    long sum = 0;
    for (long i = 0; i < n; i++) { /* @deleted */
        sum += 3;
    }
    return sum;
}

KERNEL void jam(int n)
{
    for (int j = 0; j < n; j++) {     /* @jam */
        for (int i = 0; i < n; i++) { /* @jam-inner */
            line[i] += other[j][i] * weights[j];
        }
    }
}

KERNEL void columns(void)
{
    for (int j = 0; j < M; j++) {         /* @columns */
        for (int i = 0; i < M - 1; i++) { /* @columns-inner */
            grid[i][j] = grid[i][j] + other[i][j];
        }
    }
}

static inline __attribute__((always_inline)) float fold(const float *a, int n)
{
    float value = 1;
    for (int i = 0; i < n; i++) { /* @fold */
        value = a[i] / (value + 1);
    } /* @fold-end */
    return value;
}

static inline float unused(const float *a, int n)
{
    float value = 1;
    for (int i = 0; i < n; i++) { /* @unused */
        value *= a[i];
    }
    return value;
}

KERNEL float twice(int n)
{
    return fold(x, n) + fold(y, n / 2);
}

KERNEL void parallel(float *a, int n)
{
#pragma omp parallel for schedule(dynamic, 100) num_threads(2)
    for (int i = 0; i < n; i++) { /* @parallel */
        a[i] = 1 / (a[i] + 2);
    } /* @parallel-end */
}

KERNEL long divisor(long a, long b) /* NOLINT(misc-no-recursion) */
{
    return b ? divisor(b, a % b) : a; /* @recursion */
}

KERNEL double plain(double a, double b)
{
    double c = a / (b + 1); /* @plain */
    if (c > 2)
        c = closed_form((long)c) / a;
    weights[0] = c * c; /* @plain-end */
    return a - b;
}

int main(void)
{
    double sum = 0;
    for (int round = 0; round < ROUNDS; round++) { /* @rounds */
        split(x, y, z, size);
        choose(x, y, size, round < 3);
        lagging(w, y, size);
        copy(w, x, size);
        clear_rows(side);
        jam(side);
        columns();
        parallel(z, size);
        sum += fraction(line) + twice(size) + plain(round, 1) + (double)divisor(size, side);
    }
    printf("%g %g %g %g %ld\n", sum, w[9], z[9], grid[9][9], closed_form(size));
    return 0;
}
