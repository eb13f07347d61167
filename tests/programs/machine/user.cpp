// Uses library.cpp.
#include "shared.h"

#include <cstdio>

extern "C" long indirect(long);
extern "C" void exported(long);

static volatile long size = 10;

static void earliest(int, char **, char **)
{
    for (long i = 0; i < size; i++) /* @earliest */
        size = 10;
}

__attribute__((section(".preinit_array"), used)) static void (*const before)(int, char **,
                                                                             char **) = earliest;

int main()
{
    shared(size * 3);
    exported(size * 4);
    printf("%ld\n", indirect(size * 5));
    return 0;
}
