/* Linked into a program, makes it trap after each instruction and write the file `steps`: the distance from
 * main of each instruction that it ran, as 32-bit numbers. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

enum { TRAP_FLAG = 0x100, MOST_STEPS = 1 << 22 };

int main(void);
extern char etext[];

static int32_t steps[MOST_STEPS];
static size_t count;

/* A repeated string instruction traps after each element. Steps in libraries are left out. */
static void take_step(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info;
    intptr_t address = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    int32_t distance = (int32_t)(address - (intptr_t)main);
    if (count == MOST_STEPS)
        abort();
    if (address < (intptr_t)etext && (!count || steps[count - 1] != distance))
        steps[count++] = distance;
}

__attribute__((constructor)) static void start(void)
{
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = take_step, .sa_flags = SA_SIGINFO}, NULL);
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | TRAP_FLAG);
}

__attribute__((destructor)) static void stop(void)
{
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() & ~(uint64_t)TRAP_FLAG);
    FILE *file = fopen("steps", "wb");
    if (!file || fwrite(steps, sizeof *steps, count, file) != count || fclose(file))
        abort();
}
