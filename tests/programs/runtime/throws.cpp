// Calls that end by an exception. The time after each catch is not theirs. Prints the seconds in attempt().
#include "work.h"

#include <unistd.h>

__attribute__((noinline)) void fail(long n)
{
    work(n);
    if (n)
        throw n;
}

__attribute__((noinline)) void relay(long n)
{
    fail(n);
    work(n);
}

__attribute__((noinline)) void attempt(long n)
{
    try {
        relay(n);
    } catch (long) {
        usleep(1000);
    }
}

__attribute__((noinline)) void rest()
{
    usleep(300000);
    work(1);
}

int main() // NOLINT(bugprone-exception-escape)
{
    double start = now();
    for (int i = 0; i < 100; i++)
        attempt(20000 + opaque_zero);
    printf("%f\n", now() - start);
    rest();
}
