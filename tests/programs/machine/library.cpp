// A library with an indirect function, early constructors and a function that nothing uses.
#include "shared.h"

volatile long sink;
static volatile long size = 10;

extern "C" {

static __attribute__((noinline)) long chosen(long n)
{
    for (long i = 0; i < n; i++) /* @chosen */
        sink = i;
    return n;
}

static __attribute__((noinline)) long survey()
{
    long sum = 0;
    for (long i = 0; i < size; i++)
        sum += size;
    return sum;
}

long (*resolve())(long)
{
    for (long i = 0; i < size; i++)
        if (survey() == 100)
            return chosen;
    return nullptr;
}

long indirect(long) __attribute__((ifunc("resolve")));

void exported(long n)
{
    shared(n);
}

void unused(long n)
{
    for (long i = 0; i < n; i++)
        sink = 0x5eed5eed;
}
}

__attribute__((constructor(101))) static void early()
{
    for (long i = 0; i < size; i++) /* @early */
        sink = i;
}

__attribute__((destructor(101))) static void late()
{
    for (long i = 0; i < size; i++) /* @late */
        sink = i;
}
