/* Replaces a function that a static libc calls before there is a thread pointer. */
#include <stddef.h>
#include <stdio.h>

static _Thread_local volatile int local = 42;

void *memcpy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((volatile char *)to)[i] = ((const char *)from)[i];
    return to;
}

int main(void)
{
    printf("%d\n", local);
    return 0;
}
