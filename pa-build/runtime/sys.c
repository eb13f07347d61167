#include "runtime/sys.h"

#include "runtime/filter.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <time.h>

uint64_t pa_sys_last_ticks;

long pa_sys_call(long number, long a, long b, long c, long d, long e, long f)
{
    const long arguments[] = {a, b, c, d, e, f};
    return pa_filter_allows(number, arguments) ? pa_sys_unasked(number, a, b, c, d, e, f) : -EPERM;
}

PaMask pa_sys_block(void)
{
    uint64_t all = UINT64_MAX, before = 0;
    bool blocked =
        pa_filter_allows(SYS_rt_sigprocmask, (const long[]){SIG_SETMASK, (long)&all, 0, 8, 0, 0}) &&
        PA_SYS(SYS_rt_sigprocmask, SIG_BLOCK, &all, &before, sizeof all) == 0;
    return (PaMask){blocked, before};
}

void pa_sys_unblock(PaMask mask)
{
    if (mask.blocked)
        PA_SYS_UNASKED(SYS_rt_sigprocmask, SIG_SETMASK, &mask.before, NULL, sizeof mask.before);
}

uint64_t pa_sys_clock(int clock)
{
    struct timespec now = {0, 0};
    PA_SYS(SYS_clock_gettime, clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void *pa_sys_reserve(void *at, size_t size)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED : 0);
    long address = PA_SYS(SYS_mmap, at, size, PROT_READ | PROT_WRITE, flags, -1);
    if (address < 0)
        return NULL;
    PA_SYS(SYS_madvise, address, size, MADV_NOHUGEPAGE);
    return (void *)address;
}

static void take_back(int signal)
{
    uint64_t set = UINT64_C(1) << (signal - 1);
    struct timespec at_once = {0, 0};
    PA_SYS(SYS_rt_sigtimedwait, &set, NULL, &at_once, sizeof set);
}

long pa_sys_write(long descriptor, const void *bytes, size_t size, long offset)
{
    for (size_t done = 0; done < size;) {
        long wrote = PA_SYS(offset < 0 ? SYS_write : SYS_pwrite64, descriptor, (const char *)bytes + done,
                            size - done, offset + done);
        if (wrote == -EPIPE || wrote == -EFBIG)
            take_back(wrote == -EPIPE ? SIGPIPE : SIGXFSZ);
        if (wrote <= 0)
            return wrote ? wrote : -ENOSPC;
        done += wrote;
    }
    return 0;
}

void pa_sys_copy(void *to, const void *from, size_t size)
{
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

void pa_sys_zero(void *to, size_t size)
{
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(size) : "a"(0) : "memory");
}

bool pa_sys_readable(uintptr_t address)
{
    /* The kernel reads the bytes as a set of signals to block, and all are blocked already. */
    return address && PA_SYS(SYS_rt_sigprocmask, SIG_BLOCK, address, NULL, sizeof(uint64_t)) == 0;
}

void pa_sys_lock(int *lock)
{
    /* A sleep lets a holder of lower real-time priority run, which a yield does not. */
    struct timespec pause = {0, 1000};
    for (int tries = 0; __atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE); tries++) {
        if (tries < 200)
            __builtin_ia32_pause();
        else
            PA_SYS(SYS_nanosleep, &pause);
    }
}

void pa_sys_unlock(int *lock)
{
    __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
}
