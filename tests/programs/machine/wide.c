/* Counters of 32 bits that go all the way round. */
#include <limits.h>
#include <stdio.h>

static volatile unsigned zero, bound = 1;

#define KEEP __attribute__((noinline))

/* Each of these returns how many trips it made, from a sum whose step is not a constant. */
KEEP static unsigned compared_signed(unsigned j, int stop)
{
    unsigned trips = 0;
    for (; (int)j < stop; j += 1000001) /* @signed */
        trips += 1 | (j & zero);
    return trips;
}

KEEP static unsigned left_another_way(unsigned i, unsigned never)
{
    unsigned trips = 0;
    for (; i != never; i += 65536) { /* @missed */
        trips += 1 | (i & zero);
        if (trips == 200000)
            break;
    }
    return trips;
}

KEEP static unsigned chasing(unsigned i)
{
    unsigned trips = 0;
    for (; i != bound; i += 65536) { /* @chasing */
        trips += 1 | zero;
        bound = trips == 200000 ? i + 65536 : 1;
    }
    return trips;
}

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
    printf("signed %u\n", compared_signed(zero, INT_MAX - 20000 + (int)zero));
    printf("missed %u\n", left_another_way(zero, zero + 1));
    printf("chasing %u\n", chasing(zero));
    return 0;
}
