/* Loops that are entered and left in unusual ways. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#define KEEP __attribute__((noinline))

static volatile long size = 100, sink;
static jmp_buf back;

KEEP static long table(long n)
{
    long sum = 0;
    for (long i = 0;; i++) { /* @table */
        sink = i < n - 1 ? i % 6 : 6;
        switch (sink) {
        case 0:
            sum += 3;
            break;
        case 1:
            sum *= 5;
            break;
        case 2:
            sum ^= sink;
            continue;
        case 3:
            sum -= 7;
            break;
        case 4:
            sum >>= 1;
            break;
        case 5:
            sum += sink;
            break;
        case 6:
            return sum;
        default:
            __builtin_unreachable();
        }
        sum %= 1009;
    }
}

KEEP static long computed(long n)
{
    static const void *const operations[] = {&&add, &&repeat, &&stop};
    static const volatile char program[] = {0, 1, 0, 1, 1, 2};
    const volatile char *next = program;
    long sum = 0;
    goto *operations[(int)*next++];
add:
    sum += n;
    goto *operations[(int)*next++];
repeat:
    for (long i = 0; i < n; i++) /* @computed */
        sink = sum += i;
    goto *operations[(int)*next++];
stop:
    return sum;
}

KEEP static long asm_goto(long n)
{
    long i = 0;
    for (; i < 2 * n; i++) { /* @asm_goto */
        sink = i;
        __asm__ goto("cmp{q} {%0,%1|%1,%0}\n\tje %l[found]" : : "r"(i), "r"(n - 1) : "cc" : found);
    }
    return -1;
found:
    return i;
}

KEEP static long asm_labels(long n)
{
    long sum = 0;
    for (long i = 0; i < n; i++) { /* @asm_labels */
        long left = 3;
        __asm__ volatile("2: inc %0\n\tdec %1\n\tjnz 2b\n"
                         ".Lhere%=:\n\t.pushsection .rodata.marks,\"a\"\n\t.long .Lhere%= - .\n\t.popsection"
                         : "+r"(sum), "+r"(left)
                         :
                         : "cc");
    }
    return sum;
}

KEEP __attribute__((cold)) static void rare(long i)
{
    sink = -i;
}

KEEP static long cold(long n)
{
    long sum = 0;
    for (long i = 0; i < n; i++) { /* @cold */
        sink = sum += i;
        if (sink % 17 == 3) {
            rare(i);
            sum += 2;
        }
    }
    return sum;
}

KEEP static long last(long sum)
{
    return sum + sink;
}

static long (*volatile pointer)(long) = last;

KEEP static long tail(long n)
{
    for (long i = 0; i < 2 * n; i++) { /* @tail */
        sink = i;
        if (sink == n - 1)
            return n % 2 ? last(i) : pointer(i);
    }
    return 0;
}

KEEP __attribute__((noreturn)) static void leave(void)
{
    longjmp(back, 1);
}

KEEP static void until_leaving(long n)
{
    for (long i = 0; i < 2 * n; i++) { /* @noreturn */
        sink = i;
        if (sink == n - 1)
            leave();
    }
}

KEEP static long jumps_back(long n)
{
    for (volatile long round = 0; round < 3; round++) /* @setjmp */
        if (!setjmp(back))
            until_leaving(n);
    return sink;
}

KEEP static long irreducible(long n)
{
    long i = 0;
    if (sink % 2)
        goto middle;
    while (i < n) {
        sink += 2;
    middle:
        for (long j = 0; j < size / 10; j++) /* @irreducible */
            sink += j;
        i++;
    }
    return sink;
}

KEEP static long recursive(long depth)
{
    long sum = 1;
    for (long i = 0; depth && i < size / 50; i++) /* @recursive */
        sink = sum += recursive(depth - 1);
    return sum;
}

/* GCC's nested function takes its host's frame in %r10, and can jump out to it. */
KEEP static long nested(long n)
{
#ifdef __clang__
    volatile long sum = 0;
    for (long i = 0; i < n; i++)
        sum += i;
#else
    __label__ done;
    volatile long sum = 0;
    KEEP void add(void)
    {
        for (long i = 0; i < n; i++) /* @nested */
            sum += i;
        if (sum > 5000)
            goto done;
    }
    for (;;)
        add();
done:
#endif
    return sum;
}

int main(void)
{
    long n = size;
    printf("%ld\n", table(n));
    printf("%ld\n", computed(n));
    printf("%ld\n", asm_goto(n));
    printf("%ld\n", asm_labels(n));
    printf("%ld\n", cold(n));
    printf("%ld\n", tail(n) + tail(n + 1));
    printf("%ld\n", jumps_back(n));
    printf("%ld\n", irreducible(n));
    sink = 0;
    printf("%ld\n", irreducible(n));
    printf("%ld\n", recursive(n / 20));
    printf("%ld\n", nested(n));
    return 0;
}
