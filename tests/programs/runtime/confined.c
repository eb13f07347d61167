/* Programs that leave the runtime little room. Each scene prints the entries and trips of @spin. */
#include "work.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

enum { LONG = 8000000, PAGE = 4096 };

/* A stack with a page below it that cannot be touched. */
static stack_t guarded_stack(size_t size)
{
    char *memory = mmap(NULL, PAGE + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(memory != MAP_FAILED && mprotect(memory, PAGE, PROT_NONE) == 0);
    return (stack_t){.ss_sp = memory + PAGE, .ss_size = size};
}

static void unused_signal_stack(void)
{
    stack_t tiny = guarded_stack(2048), before;
    REQUIRE(sigaltstack(&tiny, &before) == 0 && before.ss_flags == SS_DISABLE && !before.ss_sp);
    work(LONG);
    REQUIRE(sigaltstack(&before, NULL) == 0 && sigaltstack(NULL, &before) == 0 && !before.ss_size);
    work(2 * LONG);
    REQUIRE(sigaltstack(&(stack_t){.ss_size = 1}, NULL) == -1 && errno == ENOMEM);
}

static void work_long(int signal)
{
    work(LONG + signal);
}

static void busy_signal_stack(void)
{
    stack_t small = guarded_stack(sysconf(_SC_MINSIGSTKSZ) + 2048);
    struct sigaction action = {.sa_handler = work_long, .sa_flags = SA_ONSTACK};
    REQUIRE(syscall(SYS_sigaltstack, &small, NULL) == 0 && sigaction(SIGUSR1, &action, NULL) == 0);
    raise(SIGUSR1);
}

static void resets_by_number(void)
{
    uint64_t standard[4] = {0}, before[4];
    work(1);
    for (int number = SIGSTOP + 1; number < NSIG; number++)
        REQUIRE(syscall(SYS_rt_sigaction, number, standard, before, 8) == 0 && before[0] <= 1);
    work(2 * LONG);
}

static void coroutine(void)
{
    work(LONG);
}

static void small_coroutine(void)
{
    ucontext_t caller, callee;
    getcontext(&callee);
    callee.uc_stack = guarded_stack(1536);
    callee.uc_link = &caller;
    makecontext(&callee, coroutine, 0);
    REQUIRE(swapcontext(&caller, &callee) == 0);
}

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_##action)
#define ON(call, action) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##call, 0, 1), RETURN(action)
#define PROGRAM(rules) (&(struct sock_fprog){sizeof(rules) / sizeof *(rules), rules})

static struct sock_filter few_calls[] = {LOAD(nr),        ON(write, ALLOW),      ON(futex, ALLOW),
                                         ON(exit, ALLOW), ON(exit_group, ALLOW), RETURN(KILL_PROCESS)};

/* Its records are set up only once the filter is in place. */
__attribute__((noinline)) static void afterwards(void)
{
    for (long i = 0; i < 100 + opaque_zero; i++) /* @afterwards */
        work(LONG / 100);
}

static void allows_few_calls(void)
{
    work(1000);
    REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, PROGRAM(few_calls)) == 0);
    afterwards();
}

static void confined_child(void)
{
    int status = 1;
    if (fork() == 0) {
        allows_few_calls();
        return;
    }
    REQUIRE(wait(&status) > 0 && status == 0);
    _exit(0);
}

static volatile int stage;

static void *work_through_it(void *unused)
{
    work(1000);
    for (stage = 1; stage == 1;)
        ;
    afterwards();
    stage = 3;
    syscall(SYS_exit, 0);
    return unused;
}

static void confines_all_threads(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, work_through_it, NULL);
    while (!stage)
        ;
    REQUIRE(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, PROGRAM(few_calls)) ==
            0);
    for (stage = 2; stage == 2;)
        ;
}

#define COMPUTE(operation, operand) BPF_STMT(BPF_ALU | BPF_##operation | BPF_K, operand)

/* Forbids getrusage, which a sample would call, by way of each kind of instruction. */
static struct sock_filter roundabout[] = {LOAD(nr),
                                          COMPUTE(ADD, 5),
                                          COMPUTE(MUL, 7),
                                          COMPUTE(SUB, 3),
                                          COMPUTE(DIV, 2),
                                          COMPUTE(LSH, 4),
                                          COMPUTE(RSH, 1),
                                          COMPUTE(OR, 3),
                                          COMPUTE(XOR, 0x55),
                                          BPF_STMT(BPF_ST, 3),
                                          BPF_STMT(BPF_LDX | BPF_MEM, 3),
                                          BPF_STMT(BPF_LD | BPF_LEN, 0),
                                          BPF_STMT(BPF_ALU | BPF_ADD | BPF_X, 0),
                                          COMPUTE(NEG, 0),
                                          BPF_STMT(BPF_MISC | BPF_TAX, 0),
                                          BPF_STMT(BPF_LD | BPF_IMM, 1),
                                          BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, 2, 5, 0),
                                          BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, 1, 0, 4),
                                          BPF_STMT(BPF_JMP | BPF_JA, 1),
                                          RETURN(KILL_PROCESS),
                                          BPF_STMT(BPF_MISC | BPF_TXA, 0),
                                          BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0xfffff452, 2, 0),
                                          BPF_STMT(BPF_LD | BPF_IMM, SECCOMP_RET_ALLOW),
                                          BPF_STMT(BPF_RET | BPF_A, 0),
                                          RETURN(KILL_PROCESS)};

/* Forbids that, and mappings that can be executed. */
static void forbids_few_calls(void)
{
    struct sock_filter code[] = {LOAD(nr),
                                 BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 4),
                                 LOAD(args[2]),
                                 BPF_STMT(BPF_ALU | BPF_AND | BPF_K, PROT_EXEC),
                                 BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, 0, 0, 1),
                                 RETURN(KILL_PROCESS),
                                 RETURN(ALLOW)};
    pthread_t thread;
    REQUIRE(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, NULL) == -1 && errno == EFAULT);
    REQUIRE(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, PROGRAM(roundabout)) == 0);
    REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, PROGRAM(code)) == 0);
    work(2 * LONG);
    stage = 0;
    pthread_create(&thread, NULL, work_through_it, NULL);
    while (!stage)
        ;
    stage = 2;
    pthread_join(thread, NULL);
    int status = 0;
    prctl(PR_SET_DUMPABLE, 0);
    if (fork() == 0)
        _exit((int)syscall(SYS_getrusage, 0, NULL));
    REQUIRE(wait(&status) > 0 && WTERMSIG(status) == SIGSYS);
}

/* This mode takes the time stamp counter away too. */
static void strict(void)
{
    REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) == 0);
    afterwards();
    print_counts();
    syscall(SYS_exit, 0);
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    SCENE(unused_signal_stack);
    SCENE(busy_signal_stack);
    SCENE(resets_by_number);
    SCENE(small_coroutine);
    SCENE(allows_few_calls);
    SCENE(confined_child);
    SCENE(confines_all_threads);
    SCENE(forbids_few_calls);
    SCENE(strict);
    print_counts();
    return 0;
}
