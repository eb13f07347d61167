/* Replaces functions that a static libc calls as it starts: memcpy before there is a thread pointer, and
 * malloc while its table of modules is half made. */
#include <stddef.h>
#include <stdio.h>

static _Thread_local volatile int local = 42;
static _Alignas(16) char heap[1 << 20];
static size_t used;

void *memcpy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((volatile char *)to)[i] = ((const char *)from)[i];
    return to;
}

void *malloc(size_t size)
{
    void *block = heap + used;
    used += size / 16 * 16 + 16;
    return block;
}

void *calloc(size_t count, size_t size)
{
    return malloc(count * size);
}

void *realloc(void *old, size_t size)
{
    return memcpy(malloc(size), old, old ? size : 0);
}

void free(void *block)
{
    (void)block;
}

int main(void)
{
    printf("%d\n", local);
    return 0;
}
