/* System calls, the clock and stores that a signal cannot tear.
 *
 * The runtime runs between any two instructions of a program, so it goes around libc: that would change errno
 * and vector registers, act on a pending cancellation, and enter the hooks of sanitizers. */
#ifndef PA_RUNTIME_SYS_H
#define PA_RUNTIME_SYS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

#define PA_EXPORT __attribute__((visibility("default")))

/* Returns the result or -errno. */
static inline long pa_sys_unasked(long number, long a, long b, long c, long d, long e, long f)
{
    register long r10 __asm__("r10") = d;
    register long r8 __asm__("r8") = e;
    register long r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

/* The same, but -EPERM for a call that the program's seccomp filters forbid. */
long pa_sys_call(long number, long a, long b, long c, long d, long e, long f);

#define PA_SYS_PADDED(call, number, a, b, c, d, e, f, ...)                                                   \
    call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
#define PA_SYS(...) PA_SYS_PADDED(pa_sys_call, __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define PA_SYS_UNASKED(...) PA_SYS_PADDED(pa_sys_unasked, __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)

/* Where the clock stands once the counter may no longer be read; 0 until then. */
extern uint64_t pa_sys_last_ticks;

static inline uint64_t pa_sys_ticks(void)
{
    return pa_sys_last_ticks ? pa_sys_last_ticks : __builtin_ia32_rdtsc();
}

/* Keeps the stores before it ahead of those after it, as a signal handler or a reader after a kill sees them.
 */
static inline void pa_sys_order(void)
{
    __asm__ volatile("" ::: "memory");
}

/* One instruction, so the probes of a signal handler come wholly before or after it. */
static inline void pa_sys_add(void *word, uint64_t amount)
{
    __asm__ volatile("addq %1,%0" : "+m"(*(uint64_t *)word) : "er"(amount) : "cc", "memory");
}

static inline uint64_t pa_sys_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

/* A clock of clock_gettime, in nanoseconds; 0 if it may not be read. */
uint64_t pa_sys_clock(int clock);

/* Zeroed memory that costs nothing until it is touched, in the place of `at` unless that is NULL. NULL if
 * there is none. */
void *pa_sys_reserve(void *at, size_t size);

/* Writes everything at `offset`, or at the descriptor's position if that is -1. Returns 0 or -errno. Signals
 * must be blocked: it takes back a SIGPIPE or SIGXFSZ that it caused. */
long pa_sys_write(long descriptor, const void *bytes, size_t size, long offset);

/* Blocks all signals, unless a filter forbids it. pa_sys_unblock undoes that, whatever filter has come since.
 */
typedef struct {
    bool blocked;
    uint64_t before;
} PaMask;

PaMask pa_sys_block(void);
void pa_sys_unblock(PaMask mask);

void pa_sys_copy(void *to, const void *from, size_t size);
void pa_sys_zero(void *to, size_t size);

/* Whether eight bytes can be read. Signals must be blocked. */
bool pa_sys_readable(uintptr_t address);

/* Signals must be blocked while a lock is held. */
void pa_sys_lock(int *lock);
void pa_sys_unlock(int *lock);

#endif
