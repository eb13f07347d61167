// clang-format off
/* Where each loop stands on its lines is part of the test. */
/* Loops that a vectorizer takes or refuses, each for one reason. It is only compiled. */
#include <math.h>

int g(int);

void overlap(float *a, float *b, int n)
{
    for (int i = 0; i < n; i++) /* @overlap */
        a[i] += b[i];
}

void carried(float *a, int n)
{
    for (int i = 2; i < n; i++) /* @carried */
        a[i] = a[i - 1] * a[i - 2];
}

void scattered(float *a, int *at, int n)
{
    for (int i = 0; i < n; i++) /* @scattered */
        a[at[i]] += 1;
}

void calling(float *a, int n)
{
    for (int i = 0; i < n; i++) /* @calling */
        a[i] = g(i); /* @call */
}

int length(int *a)
{
    int n = 0;
    while (a[n]) /* @length */
        n++;
    return n;
}

void roots(double *a, int n)
{
    for (int i = 0; i < n; i++) a[i] = sqrt(a[i]); /* @roots */
}

float sum(float *a, int n)
{
    float s = 0;
    for (int i = 0; i < n; i++) /* @sum */
        s += a[i];
    return s;
}

void three(int *a)
{
    for (int i = 0; i < 3; i++) /* @three */
        a[i] = g(i);
}
