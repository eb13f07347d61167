// clang-format off
/* Where each loop stands on its lines is part of the test. */
/* Every way to write a loop in C. A mark says where one starts, under either compiler or under one, whether it tests
 * first, and whether it is inside another. It is only compiled. */
#include <setjmp.h>

#define TWO(n) for (int q = 0; q < (n); q++) for (int r = 0; r < (n); r++) g(q + r)
#define ONCE do { g(0); } while (0)

int g(int);
jmp_buf back;

int plain(int n, int *a)
{
    int s = 0;
    for (int i = 0; /* @loop tests */
         i < n && a[i];
         i++) {
        if (a[i] == 3)
            continue;
        s += a[i];
        if (a[i] == 4) {
            g(1);
            break; /* @way-out */
        }
    }
    while (g(s)) { /* @loop tests */
        if (s & 1)
            continue;
        s++;
    }
    while (g(2)); /* @loop tests */
    do { /* @clang */
        s++; /* @gcc */
    } while (g(s) || g(3));
    for (;;) { /* @clang */
        if (g(s)) /* @gcc */
            break;
        if (g(4))
            continue;
        if (g(5)) g(6); else g(7);
    }
    ONCE;
    TWO(n); /* @loop tests */
again:
    s = g(s); /* @loop */
    if (s == 1) goto again;
    if (g(8)) goto again;
    return s;
}

void shared_headers(int s)
{
    do { do { s += 2; } while (g(s)); /* @loop @loop inside */
        g(1);
    } while (s < 4);
    while (1) { while (g(s)) /* @loop @loop tests inside */
            s++;
        if (s) break;
    }
    for (int i = 0; i < s; i++) g(i); for (int i = 0; i < s; i++) g(i); /* @loop tests @loop tests */
}

void entered_in_the_middle(int n)
{
    int i = 0, j = 0;
    if (g(1))
        goto middle;
    for (i = 0; i < n; i++) /* @loop tests */
        for (j = 0; j < n; j++) { /* @loop tests inside */
        middle:
            g(i + j);
        }
    if (g(2))
        for (i = 0; i < n; i++) /* @loop tests */
            for (j = 0; j < n; j++) { /* @loop tests inside */
            other:
                g(i + j);
            }
    else
        goto other;
}

void no_loops(void)
{
    g(1);
    if (setjmp(back))
        g(2);
    g(3);
#pragma omp parallel sections
    {
        g(4);
#pragma omp section
        g(5);
    }
}

void directed(int n, int *a)
{
#pragma omp parallel for \
    schedule(dynamic)
    for (int i = 0; i < n; i++) /* @gcc @clang tests */
        for (int j = 0; j < n; j++) /* @loop tests inside */
            a[i] += g(j);
}
