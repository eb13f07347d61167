/* Calls whose return address does not name their caller. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEPT __attribute__((noinline))

static volatile int sink;
static int (*volatile pointer)(int);

KEPT int last(int n)
{
    return sink += n;
}

KEPT int direct(int n)
{
    sink++;
    return last(n + 1);
}

KEPT int indirect(int n)
{
    sink++;
    return pointer(n + 2);
}

KEPT int into_libc(const char *text)
{
    sink++;
    return strcmp(text, text + sink % 2);
}

KEPT int compare(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

int main(void)
{
    int pair[2] = {2, 1};
    void (*volatile sort)(void *, size_t, size_t, int (*)(const void *, const void *)) = qsort;
    pointer = last;
    for (int i = 0; i < 300000; i++) {
        direct(1);
        sink = into_libc("ab");
        if (i % 3 == 0)
            indirect(1);
    }
    sort(pair, 2, sizeof *pair, compare);
    printf("%d %d\n", pair[0], sink != 0);
    return 0;
}
