/* Two cheap loops, for tests of the build system modules. Fails if its argument is "fail". */
#include <string.h>

volatile int trips = 100;
volatile double x = 1;

__attribute__((noinline)) void first(int n)
{
#pragma GCC unroll 1
    for (int i = 0; i < n; i++) { /* @first */
        x = 1 / (x + 1);
    }
}

__attribute__((noinline)) void second(int n)
{
#pragma GCC unroll 1
    for (int i = 0; i < n; i++) { /* @second */
        x = 2 / (x + 1);
    }
}

int main(int argc, char **argv)
{
    first(trips);
    second(trips);
    return argc > 1 && strcmp(argv[1], "fail") == 0;
}
