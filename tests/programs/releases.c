/* A program whose releases are made with -D and with edits, for pa-report diff and history. */
#include <stdio.h>
#include <stdlib.h>

#ifndef SIZE
#define SIZE 1024
#endif
#ifndef STEPS
#define STEPS 1000
#endif

float a[2048], b[2048];

__attribute__((noipa)) void scale(float *restrict to, const float *restrict from, int n)
{
    for (int i = 0; i < n; i++) /* @scale */
        to[i] = from[i] * 3 + 1;
}

__attribute__((noipa)) double settle(double x, long n)
{
    for (long i = 0; i < n; i++) /* @settle */
        x = 1 / (x + 1);
    return x;
}

int main(int argc, char **argv)
{
    int rounds = argc > 1 ? atoi(argv[1]) : 100;
    for (int r = 0; r < rounds; r++) /* @rounds */
        scale(a, b, SIZE);
    printf("%f %f\n", a[1], settle(1, STEPS));
    return 0;
}
