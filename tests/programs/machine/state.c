/* Loops around which the machine holds something that a probe must not touch. Each function runs first in a
 * new thread, so that its first probe takes the longest path through the runtime. */
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

#define KEEP __attribute__((noinline))

static volatile long size = 100, sink;
long table[128];
__thread long local_sum;
static __thread long own_sum, own_count;

KEEP static long red_zone(long n)
{
    volatile long kept[14];
    kept[0] = 11, kept[6] = n, kept[13] = 13;
    for (long i = 0; i < n; i++) /* @red_zone */
        kept[i % 12 + 1] = i + kept[0];
    return kept[0] + kept[1] + kept[6] + kept[12] + kept[13];
}

KEEP static long fixed_red_zone(long n)
{
    volatile long first = 3, second = 5, third = 7;
    for (long i = size - 100; i < n; i++) /* @fixed_red_zone */
        second += first;
    return first + second * third;
}

/* The comparison that ends the loop also decides the result. */
KEEP static long compared(long n)
{
    const long *at = table;
    long seen;
    do { /* @flags */
        sink = seen = *at++;
    } while (seen == 0);
    return (seen < 0) + 2 * (seen > 0) + n;
}

KEEP static long carry(long n)
{
    unsigned long sum = -3UL;
    char carried = 0;
    for (long i = 0; i < n; i++) /* @carry */
        __asm__("add{q} {%2,%0|%0,%2}" : "+r"(sum), "=@ccc"(carried) : "r"(i == n - 1 ? -1UL : 1UL));
    return (long)sum + carried;
}

typedef double Pair __attribute__((vector_size(16)));

KEEP static long vectors(long n)
{
    Pair a = {1, (double)n}, b = a + a, c = b * a, d = c - a, e = d * b, f = e + c, g = f - b, h = g * a;
    __asm__("" : "+x"(a), "+x"(b), "+x"(c), "+x"(d), "+x"(e), "+x"(f), "+x"(g), "+x"(h));
    for (long i = 0; i < n; i++) /* @vectors */
        sink = i;
    __asm__ volatile("" : "+x"(a), "+x"(b), "+x"(c), "+x"(d), "+x"(e), "+x"(f), "+x"(g), "+x"(h));
    return (long)(a + b + c + d + e + f + g + h)[1];
}

KEEP static long x87(long n)
{
    long double a = n, b = a / 3, c = b / 7, d = c + a, e = d * b, f = e - c;
    for (long i = 0; i < n; i++) /* @x87 */
        a += b, b += c, c += d, d -= e, e += f, f /= 2;
    return (long)(a + b + c + d + e + f);
}

KEEP static long environment(long n)
{
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    errno = EDOM;
    for (long i = 0; i < n; i++) /* @environment */
        sink = i;
    return (*(volatile int *)&errno == EDOM) + 2 * !fetestexcept(FE_ALL_EXCEPT) +
           4 * (fegetround() == FE_UPWARD);
}

KEEP static long realigned(long n)
{
    _Alignas(64) volatile char fixed[64];
    volatile char sized[n];
    for (long i = 0; i < n; i++) /* @realigned */
        fixed[i % 64] = sized[i] = (char)i;
    return fixed[3] + sized[5] + (long)((uintptr_t)fixed % 64);
}

/* The caller keeps values in the registers that it knows this function to leave alone. */
KEEP static long spare(long n)
{
    long steps = 0;
    for (long i = n; i; i >>= 1) /* @spare */
        steps += i ^ table[i & 63] * n;
    return steps;
}

KEEP static long many_values(long n)
{
    long a = size, b = size + 1, c = size * 3, d = size - 4, e = size * 5, f = size + 6, g = size * 7,
         h = size - 8;
    long i = size * 9, j = size + 10, k = size * 11;
    long result = spare(n);
    sink = a, sink = b, sink = c, sink = d, sink = e, sink = f, sink = g, sink = h, sink = i, sink = j,
    sink = k;
    return result + (a ^ b) * (c ^ d) + (e ^ f) * (g ^ h) + (i ^ j) * k;
}

KEEP static long thread_locals(long n)
{
    for (long i = 0; i < n; i++) { /* @thread_locals */
        *(volatile long *)&local_sum += i;
        *(volatile long *)&own_sum += 2;
        *(volatile long *)&own_count += 1;
    }
    return local_sum + own_sum * own_count;
}

KEEP __attribute__((ms_abi)) long microsoft(long n, long scale)
{
    long sum = 0;
    for (long i = n; i; i >>= 1) /* @microsoft */
        sum += i * scale;
    return sum;
}

#ifdef __clang__
#define PRESERVING __attribute__((preserve_most))
#else
#define PRESERVING __attribute__((no_caller_saved_registers, target("general-regs-only")))
#endif

KEEP PRESERVING void preserving(long n)
{
    for (long i = n; i; i >>= 1) /* @preserving */
        sink = i;
}

KEEP static long conventions(long n)
{
    long a = size, b = size + 1, c = size * 3, d = size - 4, e = size * 5, f = size + 6, g = size * 7,
         h = size - 8;
    long i = size * 9, j = size + 10, k = size * 11;
    preserving(n);
    long result = microsoft(n, 3);
    return result + (a ^ b) * (c ^ d) + (e ^ f) * (g ^ h) + (i ^ j) * k;
}

typedef long Case(long);

static void *run(void *function)
{
    printf("%ld\n", (*(Case **)function)(size));
    return NULL;
}

int main(void)
{
    static Case *cases[] = {red_zone,    fixed_red_zone, compared,    carry,         vectors,    x87,
                            environment, realigned,      many_values, thread_locals, conventions};
    table[99] = -1;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, run, (void *)&cases[i]) || pthread_join(thread, NULL))
            return 1;
    }
    return 0;
}
