/* Two loops too short for a timer; the one with far fewer instructions waits for memory. */
#include <stdio.h>

enum { CELLS = 1 << 23 };
unsigned next[CELLS];
float x[256], y[256];

int main(int argc, char **argv)
{
    (void)argv;
    unsigned at = 0;
    for (unsigned i = 0; i < CELLS; i++) {
        next[i] = (i * 1664525u + 1013904223u) % CELLS;
    }
    for (long round = 0; round < 8000000; round++) {
        for (int i = 0; i < 3 + argc; i++) { /* @waits */
            at = next[at];
        }                                      /* @waits-end */
        for (int i = 0; i < 239 + argc; i++) { /* @works */
            y[i] = x[i] * 2 + (at & 1);
        } /* @works-end */
        __asm__ volatile("" ::: "memory");
    }
    printf("%u\n", at);
    return 0;
}
