/* Loops of many shapes. Built with -DTRUTH, the program prints each loop's line and its true iterations. */
#include <stdio.h>

#ifdef TRUTH
static long truth[1000];
#define TICK truth[__LINE__ - 1]++
#else
#define TICK
#endif

#if defined __clang__
#define KERNEL __attribute__((noinline))
#else
#define KERNEL __attribute__((noipa))
#endif

enum { N = 1200 };
float x[2 * N], y[2 * N], z[2 * N];
double u[N], v[N], grid[64][64], other[64][64];
int p[N], q[N];
short narrow[N];
unsigned char bytes[4 * N], gray[N];
volatile long sink;

struct node {
    struct node *next;
    long value;
} nodes[N];

KERNEL void note(long value)
{
    sink = value;
}

KERNEL void axpy(float *to, const float *from, int n)
{
    for (int i = 0; i < n; i++) {
        TICK;
        to[i] += from[i] * 0.5f;
    }
}

KERNEL void triad(double *restrict a, const double *restrict b, long n)
{
    for (long i = 0; i < n; i++) {
        TICK;
        a[i] = a[i] * 0.25 + b[i];
    }
}

KERNEL float dot(const float *a, const float *b, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++) {
        TICK;
        sum += a[i] * b[i];
    }
    return sum;
}

KERNEL int total(const int *a, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++) {
        TICK;
        sum += a[i];
    }
    return sum;
}

KERNEL int largest(const int *a, int n)
{
    int best = 0;
    for (int i = 0; i < n; i++) {
        TICK;
        best = a[i] > best ? a[i] : best;
    }
    return best;
}

KERNEL void widen(double *restrict a, const short *b, int n)
{
    for (int i = 0; i < n; i++) {
        TICK;
        a[i] = b[i] * 2;
    }
}

KERNEL void brighten(unsigned char *a, int n)
{
    for (int i = 0; i < n; i++) {
        TICK;
        a[i] += 3;
    }
}

KERNEL void to_gray(unsigned char *restrict to, const unsigned char *rgb, int n)
{
    for (int i = 0; i < n; i++) {
        TICK;
        to[i] = (rgb[3 * i] + 2 * rgb[3 * i + 1] + rgb[3 * i + 2]) / 4;
    }
}

KERNEL void interleave(float *restrict a, const float *restrict b, int n)
{
    for (int i = 0; i < n; i++) {
        TICK;
        a[2 * i] = b[i];
        a[2 * i + 1] = b[i] + 1;
    }
}

KERNEL void two_results(float *restrict a, float *restrict b, const float *c, int n)
{
    for (int i = 0; i < n; i++) {
        TICK;
        a[i] = c[i] + 1;
        b[i] = c[i] * 0.5f;
    }
}

KERNEL void choose(int *a, int *b, int n, int up)
{
    for (int i = 0; i < n; i++) {
        TICK;
        if (up)
            a[i] = b[i] + 1;
        else
            b[i] = a[i] & 255;
    }
}

KERNEL void clip(int *restrict a, const int *b, int n)
{
    for (int i = 0; i < n; i++) {
        TICK;
        if (b[i] & 1)
            a[i] = b[i];
    }
}

KERNEL void backward(float *restrict a, const float *b, int n)
{
    for (int i = n - 1; i >= 0; i--) {
        TICK;
        a[i] = b[i] - 1;
    }
}

KERNEL void smooth(double *restrict a, const double *b, int n)
{
    for (int i = 1; i < n - 1; i++) {
        TICK;
        a[i] = (b[i - 1] + b[i] + b[i + 1]) / 4;
    }
}

KERNEL void recur(double *a, int n)
{
    for (int i = 2; i < n; i++) {
        TICK;
        a[i] = a[i - 1] * 0.5 + a[i - 2] * 0.25;
    }
}

KERNEL void gather(float *restrict a, const float *b, const int *index, int n)
{
    for (int i = 0; i < n; i++) {
        TICK;
        a[i] = b[index[i] & 255];
    }
}

KERNEL void strided(float *a, int n, int step)
{
    for (int i = 0; i < n; i++) {
        TICK;
        a[i * step] *= 0.5f;
    }
}

KERNEL void by_hand(float *restrict a, const float *b, int n)
{
    for (int i = 0; i + 3 < n; i += 4) {
        TICK;
        a[i] += b[i];
        a[i + 1] += b[i + 1];
        a[i + 2] += b[i + 2];
        a[i + 3] += b[i + 3];
    }
}

KERNEL void fixed_counts(void)
{
    for (int i = 0; i < 1024; i++) {
        TICK;
        x[i] = y[i] * 0.5f;
    }
    note(0);
    for (int i = 0; i < 1003; i++) {
        TICK;
        p[i] += 5;
    }
    note(0);
    for (int i = 0; i < 512; i++) {
        TICK;
        z[2 * i] += 1;
        z[2 * i + 1] += 2;
    }
}

KERNEL int fixed_sum(void)
{
    int sum = 0;
    for (int i = 0; i < 1002; i++) {
        TICK;
        sum += q[i];
    }
    return sum;
}

KERNEL float local_array(int n)
{
    float local[203];
    for (int i = 0; i < 203; i++) {
        TICK;
        local[i] = y[i] + 2;
    }
    return local[n % 203];
}

KERNEL double iterate(double value, int n)
{
    for (int i = 0; i < n; i++) {
        TICK;
        value = 1 / (value + 1);
    }
    return value;
}

KERNEL unsigned shuffle(unsigned state, int n)
{
    for (int i = 0; i < n; i++) {
        TICK;
        state = state * 69069 + 1;
    }
    return state;
}

KERNEL int find(const int *a, int n, int wanted)
{
    for (int i = 0; i < n; i++) {
        TICK;
        if (a[i] == wanted)
            return i;
    }
    return -1;
}

KERNEL int skip(const int *a, int n, int limit)
{
    int i = 0;
    while (i < n && a[i] < limit) {
        TICK;
        i++;
    }
    return i;
}

KERNEL long walk(const struct node *node)
{
    long sum = 0;
    while (node) {
        TICK;
        sum += node->value;
        node = node->next;
    }
    return sum;
}

KERNEL int collatz(long value)
{
    int steps = 0;
    while (value > 1) {
        TICK;
        value = value & 1 ? 3 * value + 1 : value / 2;
        steps++;
    }
    return steps;
}

KERNEL void report(int n)
{
    for (int i = 0; i < n; i++) {
        TICK;
        if (i % 3 == 0)
            continue;
        note(i);
    }
    for (int i = 0; i < 3; i++) {
        TICK;
        note(p[i]);
    }
}

KERNEL void insert(int *a, int n)
{
    for (int i = 1; i < n; i++) {
        TICK;
        int key = a[i], j = i;
        while (j > 0 && a[j - 1] > key) {
            TICK;
            a[j] = a[j - 1];
            j--;
        }
        a[j] = key;
    }
}

KERNEL void rows(int n)
{
    for (int i = 0; i < n; i++) {
        TICK;
        for (int j = 0; j <= i; j++) {
            TICK;
            grid[i][j] += other[i][j] * 0.5;
        }
    }
}

KERNEL void product(double *restrict to, const double *restrict from, int n)
{
    for (int j = 0; j < n; j++) {
        TICK;
        for (int i = 0; i < n; i++) {
            TICK;
            to[i] += other[j][i] * from[j];
        }
    }
}

KERNEL void columns(int n)
{
    for (int j = 0; j < n; j++) {
        TICK;
        for (int i = 0; i < n; i++) {
            TICK;
            grid[i][j] = other[i][j] + 1;
        }
    }
}

KERNEL void filter(float *restrict a, const float *b, const float *taps, int n)
{
    for (int i = 0; i < n; i++) {
        TICK;
        float sum = 0;
        for (int k = 0; k < 3; k++) {
            TICK;
            sum += b[i + k] * taps[k];
        }
        a[i] = sum;
    }
}

static void run_all(int n)
{
    axpy(x, y, n);
    axpy(z + 1, z, n);
    triad(u, v, n);
    note((long)dot(x, y, n) + total(p, n) + largest(q, n) + fixed_sum());
    widen(u, narrow, n);
    brighten(bytes, n);
    to_gray(gray, bytes, n);
    interleave(z, y, n);
    two_results(x, z, y, n);
    choose(p, q, n, n % 3);
    clip(p, q, n);
    backward(x, y, n);
    smooth(u, v, n);
    recur(u, n);
    gather(x, y, q, n);
    strided(z, n, 1 + n % 2);
    by_hand(x, y, n);
    fixed_counts();
    note((long)(local_array(n) + iterate(n, n)) + shuffle(n, n) + collatz(n));
    note(find(q, n, 77) + skip(q, n, 200) + walk(&nodes[N - 1 - n]));
    report(n);
    insert(p, n % 50);
    rows(n % 64);
    product(u, v, n % 64);
    columns(n % 64);
    filter(x, y, z, n);
}

int main(void)
{
    for (int i = 0; i < N; i++) {
        TICK;
        q[i] = i * 7 % 256;
        nodes[i].next = i + 1 < N ? &nodes[i + 1] : NULL;
    }
    for (int n = 0; n < 1100; n += 1 + n / 8) {
        TICK;
        run_all(n);
    }
#ifdef TRUTH
    for (int line = 0; line < 1000; line++)
        if (truth[line])
            printf("%d %ld\n", line, truth[line]);
#endif
    return 0;
}
