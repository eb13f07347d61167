/* Counters of 32 bits that go all the way round. */
#include <stdio.h>

static volatile unsigned zero;

int main(void)
{
    unsigned end = zero, i = zero, sum = 0;
    do { /* @all */
        __asm__ volatile("");
    } while (++i != end);
    /* It steps over its end twice. */
    for (unsigned j = zero, stop = zero + 3 * 1000001 * 4000U; j != stop; j += 1000001) /* @odd */
        __asm__ volatile("");
    /* It steps over all the values that would end it, until its third round. */
    for (unsigned j = zero, stop = zero - 200000; j < stop; j += 1000001) /* @over */
        sum += j >> 3;
    printf("%u %u\n", i, sum);
    return 0;
}
