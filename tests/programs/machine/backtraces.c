/* Traps after each instruction of some loops, their probes and the runtime, and unwinds the stack from there.
 * Each backtrace must pass through `outermost` to main. Prints how many did not, and how many there were. */
#define _GNU_SOURCE
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unwind.h>

#define KEEP __attribute__((noinline))

enum { TRAP_FLAG = 0x100 };

static volatile long size = 5, sink, realigning;
static volatile long taken, lost;
static void *volatile in_main;
float from[64], to[64];

KEEP static void leaf(float *out, const float *in, long n)
{
    for (long i = 0; i < n; i++) /* @leaf */
        out[i] = in[i] + 1;
}

/* With so many values, probes have to borrow their registers. */
KEEP static long crowded(long n)
{
    long a = size, b = size, c = size, d = size, e = size, f = size, g = size, h = size, j = size, k = size;
    long l = size, m = size, o = size;
    for (long i = 0; i < n; i++)
        for (long rest = i + a % 3; rest > 0; rest /= 2)
            a += b, b ^= c, c += d, d ^= e, e += f, f ^= g, g += h, h ^= j, j += k, k ^= l, l += m, m ^= o,
                o += i;
    return a + b + c + d + e + f + g + h + j + k + l + m + o;
}

/* With so few, they borrow the caller's. */
KEEP static float rows(long n)
{
    float sum = 0;
    for (long i = 1; i < n; i++)
        for (long j = 0; j < i; j++)
            sum += from[j] * to[i];
    return sum;
}

KEEP static long realigned(long n)
{
    _Alignas(64) volatile char fixed[64] = {0};
    volatile char sized[n];
    for (long i = 0; i < n; i++) {
        sized[i] = fixed[i];
        if (i == sink)
            return crowded(i);
        leaf(to, from, i);
    }
    return sized[0];
}

KEEP static void clear(float *out, long n)
{
    for (long i = 0; i < n; i++)
        out[i] = 0;
}

KEEP static void work(void)
{
    for (long i = 0; i < size - 3; i++) {
        leaf(to, from + i, 4 * size + 1);
        leaf(from + 1, from, size);
        realigning = 1; /* GCC's own rules for saved registers are wrong in that epilogue */
        sink = realigned(size);
        realigning = 0;
        sink += crowded(size);
        clear(to, size);
        to[0] = rows(size);
    }
}

/* The callee-saved registers of main must come out the same each time. */
static _Unwind_Reason_Code check_registers(struct _Unwind_Context *context, void *found)
{
    static const int saved[] = {3, 6, 12, 13, 14, 15};
    static _Unwind_Word first[sizeof saved / sizeof *saved];
    for (size_t i = 0;
         in_main && _Unwind_GetIP(context) == (_Unwind_Ptr)in_main && i < sizeof saved / sizeof *saved; i++) {
        first[i] = taken ? first[i] : _Unwind_GetGR(context, saved[i]);
        *(int *)found &= first[i] == _Unwind_GetGR(context, saved[i]);
    }
    return _URC_NO_REASON;
}

/* SIGUSR1 sets the trap flag of the code that it interrupts, and the end of `outermost` clears it. */
static void unwind(int signal, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs, *flags = &registers[REG_EFL];
    void *frames[32];
    int count = backtrace(frames, 32), found = !in_main;
    (void)info;
    *flags = in_main ? *flags | TRAP_FLAG : *flags & ~TRAP_FLAG;
    for (int i = 0; i < count; i++)
        found |= frames[i] == in_main;
    if (!realigning)
        _Unwind_Backtrace(check_registers, &found);
    if (!found && !lost++)
        backtrace_symbols_fd(frames, count, 2);
    /* A trap with its signal blocked would end the program, so the runtime is not let to block any. */
    if (registers[REG_RAX] == SYS_rt_sigprocmask && !memcmp((void *)registers[REG_RIP], "\x0f\x05", 2)) {
        registers[REG_RIP] += 2;
        registers[REG_RAX] = 0;
    }
    taken += signal == SIGTRAP;
}

KEEP void outermost(int stepping)
{
    in_main = __builtin_return_address(0);
    if (stepping)
        raise(SIGUSR1);
    work();
    in_main = NULL;
}

/* With an argument, it leaves the stepping to a debugger. */
int main(int argc, char **argv)
{
    struct sigaction action = {.sa_sigaction = unwind, .sa_flags = SA_SIGINFO};
    void *frame;
    for (long i = 0; i < size; i++) /* sets the thread up */
        sink = 2;
    sigaction(SIGTRAP, &action, NULL);
    sigaction(SIGUSR1, &action, NULL);
    backtrace(&frame, 1);
    outermost(argc == 1 && argv[0]);
    printf("%ld %ld\n", lost, taken);
    return 0;
}
