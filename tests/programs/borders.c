/* Short loops whose true times are known: most of a run is spent at one border of a loop. The argument
 * chooses the border. */
#include <string.h>

enum { ROUNDS = 1500000 };
volatile int one = 1, sink;
float data[64];

static inline __attribute__((always_inline)) int stall(int value)
{
    __asm__ volatile("pause; pause; pause" : "+r"(value));
    return value;
}

/* A single slow instruction, whose samples all land on the code after it. */
static inline __attribute__((always_inline)) int stall_once(int value)
{
    __asm__ volatile("pause" : "+r"(value));
    return value;
}

__attribute__((noinline)) static void in_guard(void)
{
    for (int round = 0; round < ROUNDS; round++) { /* @around-guard */
        int count = round % 16 ? 0 : one;
        for (int i = 0; i < stall(count); i++) { /* @guard */
            sink = i;
        }
    }
}

__attribute__((noinline)) static void in_first_clause(void)
{
    for (int round = 0; round < ROUNDS; round++) {   /* @around-clause */
        for (int i = stall(one); i < 2 * one; i++) { /* @clause */
            sink = i;
        }
    }
}

__attribute__((noinline)) static void callee(int count)
{
    for (int i = 0; i < stall(count); i++) { /* @callee */
        sink = i;
    }
}

__attribute__((noinline)) static void in_callee(void)
{
    for (int round = 0; round < ROUNDS; round++) { /* @caller */
        callee(round % 16 ? 0 : one);
    }
}

__attribute__((noinline)) static void before_guard(void)
{
    for (int round = 0; round < 3 * ROUNDS; round++) { /* @slow-outer */
        int count = stall_once(one);
        for (int i = 0; i < count; i++) { /* @quick-inner */
            sink = i;
        }
    }
}

__attribute__((noinline)) static void never_entered(void)
{
    for (int round = 0; round < ROUNDS; round++) { /* @around-idle */
        for (int i = 0; i < stall(one - 1); i++) {
            sink = i;
        }
    }
}

/* With `spread` 7 the first loop makes 1 to 7 trips at random, and with 1 always 4. Its wrongly predicted end
 * is all that differs. */
__attribute__((noinline)) static void one_after_another(unsigned spread)
{
    static unsigned char lengths[1 << 20];
    unsigned seed = 1;
    for (unsigned i = 0; i < sizeof lengths; i++) {
        seed = seed * 1664525u + 1013904223u;
        lengths[i] = 4 - spread / 2 + (seed >> 16) % spread;
    }
    for (unsigned round = 0; round < 60 * sizeof lengths; round++) {
        int length = lengths[round % sizeof lengths], four = 4 * one;
        for (int i = 0; i < length; i++) { /* @unpredictable */
            sink = i;
        }
        for (int i = 0; i < four; i++) { /* @steady */
            sink = i;
        }
    }
}

/* Over before the kernel's next tick, more often than not. */
__attribute__((noinline)) static void briefly(void)
{
    for (int round = 0; round < ROUNDS / 100; round++) { /* @around-brief */
        for (int i = 0; i < one; i++) {                  /* @brief */
            sink = stall(i);
        }
    }
}

/* With arrays that overlap, Clang's scalar loop runs only as the fallback. */
__attribute__((noinline)) void shift(float *to, const float *from, int count)
{
    for (int i = 0; i < count; i++) { /* @fallback */
        to[i] = from[i] / 3 + 1;
    }
}

int main(int argc, char **argv)
{
    const char *border = argc > 1 ? argv[1] : "";
    if (strcmp(border, "guard") == 0)
        in_guard();
    if (strcmp(border, "clause") == 0)
        in_first_clause();
    if (strcmp(border, "callee") == 0)
        in_callee();
    if (strcmp(border, "before") == 0)
        before_guard();
    if (strcmp(border, "idle") == 0)
        never_entered();
    if (strcmp(border, "random") == 0 || strcmp(border, "even") == 0)
        one_after_another(*border == 'r' ? 7 : 1);
    if (strcmp(border, "brief") == 0)
        briefly();
    for (int round = 0; strcmp(border, "fallback") == 0 && round < ROUNDS / 2; round++) {
        shift(data + one, data, 48);
    }
    return 0;
}
