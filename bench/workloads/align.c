/* Dynamic programming: local alignment of sequences with affine gaps. Arguments: length, pairs. */
#include <stdio.h>
#include <stdlib.h>

enum { MATCH = 5, MISMATCH = -4, OPEN = 10, EXTEND = 1 };

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static int align(int n, const char *a, const char *b, int *score, int *down)
{
    int best = 0;
    for (int j = 0; j <= n; j++) {
        score[j] = 0;
        down[j] = -OPEN;
    }
    for (int i = 0; i < n; i++) {
        int diagonal = 0, across = -OPEN;
        for (int j = 1; j <= n; j++) {
            down[j] = larger(down[j] - EXTEND, score[j] - OPEN);
            across = larger(across - EXTEND, score[j - 1] - OPEN);
            int here = larger(0, diagonal + (a[i] == b[j - 1] ? MATCH : MISMATCH));
            diagonal = score[j];
            score[j] = larger(here, larger(down[j], across));
            best = larger(best, score[j]);
        }
    }
    return best;
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 16;
    int pairs = argc > 2 ? atoi(argv[2]) : 200000;
    char *a = malloc(n), *b = malloc(n);
    int *score = calloc(n + 1, sizeof *score), *down = calloc(n + 1, sizeof *down);
    unsigned seed = 1;
    long total = 0;
    for (int pair = 0; pair < pairs; pair++) {
        for (int i = 0; i < n; i++) {
            seed = seed * 1664525u + 1013904223u;
            a[i] = "ACGT"[seed >> 30];
            b[i] = "ACGT"[seed >> (seed >> 20 & 3 ? 30 : 24) & 3];
        }
        total += align(n, a, b, score, down);
    }
    printf("%ld\n", total);
    return 0;
}
