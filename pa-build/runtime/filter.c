/* Runs classic BPF, as the kernel's Documentation/networking/filter.rst describes it. */
#include "runtime/filter.h"

#include "runtime/sys.h"

#include <linux/audit.h>
#include <linux/seccomp.h>

enum { ROOM = 32768 }; /* what the kernel allows one thread */

typedef struct sock_filter Rule;

/* Each filter follows a head, whose `k` is its length and whose `code` is 0 once it is dropped. */
static struct {
    unsigned used;
    Rule rules[ROOM];
} filters;

unsigned pa_filter_add(const struct sock_fprog *filter)
{
    unsigned head = __atomic_fetch_add(&filters.used, filter->len + 1, __ATOMIC_RELAXED);
    if (head + filter->len >= ROOM)
        return ROOM;
    pa_sys_copy(&filters.rules[head + 1], filter->filter, filter->len * sizeof(Rule));
    filters.rules[head].code = 1;
    __atomic_store_n(&filters.rules[head].k, filter->len, __ATOMIC_SEQ_CST);
    return head;
}

void pa_filter_drop(unsigned handle)
{
    if (handle < ROOM)
        filters.rules[handle].code = 0;
}

static uint32_t compute(unsigned operation, uint32_t a, uint32_t b)
{
    switch (operation) {
    case BPF_ADD:
        return a + b;
    case BPF_SUB:
        return a - b;
    case BPF_MUL:
        return a * b;
    case BPF_DIV:
        return b ? a / b : 0;
    case BPF_OR:
        return a | b;
    case BPF_AND:
        return a & b;
    case BPF_XOR:
        return a ^ b;
    case BPF_LSH:
        return a << (b & 31);
    case BPF_RSH:
        return a >> (b & 31);
    default:
        return -a;
    }
}

static uint32_t distance(const Rule *rule, uint32_t a, uint32_t b)
{
    unsigned test = BPF_OP(rule->code);
    if (test == BPF_JA)
        return rule->k;
    bool holds = test == BPF_JEQ ? a == b : test == BPF_JGT ? a > b : test == BPF_JGE ? a >= b : a & b;
    return holds ? rule->jt : rule->jf;
}

static uint32_t load(const Rule *rule, const struct seccomp_data *call, const uint32_t *memory)
{
    if (BPF_MODE(rule->code) == BPF_ABS)
        return ((const uint32_t *)call)[rule->k % sizeof *call / 4];
    if (BPF_MODE(rule->code) == BPF_MEM)
        return memory[rule->k % BPF_MEMWORDS];
    return BPF_MODE(rule->code) == BPF_LEN ? sizeof *call : rule->k;
}

static uint32_t run(const Rule *rules, size_t count, const struct seccomp_data *call)
{
    uint32_t a = 0, x = 0, memory[BPF_MEMWORDS];
    pa_sys_zero(memory, sizeof memory);
    for (size_t at = 0; at < count; at++) {
        const Rule *rule = &rules[at];
        unsigned class = BPF_CLASS(rule->code);
        uint32_t operand = BPF_SRC(rule->code) == BPF_X ? x : rule->k;
        if (class == BPF_RET)
            return BPF_RVAL(rule->code) == BPF_A ? a : rule->k;
        if (class == BPF_LD || class == BPF_LDX)
            *(class == BPF_LD ? &a : &x) = load(rule, call, memory);
        else if (class == BPF_ST || class == BPF_STX)
            memory[rule->k % BPF_MEMWORDS] = class == BPF_ST ? a : x;
        else if (class == BPF_ALU)
            a = compute(BPF_OP(rule->code), a, operand);
        else if (class == BPF_JMP)
            at += distance(rule, a, operand);
        else if (BPF_MISCOP(rule->code) == BPF_TAX)
            x = a;
        else
            a = x;
    }
    return SECCOMP_RET_KILL;
}

bool pa_filter_allows(long number, const long arguments[6])
{
    unsigned used = __atomic_load_n(&filters.used, __ATOMIC_RELAXED);
    if (!used || used > ROOM)
        return !used;
    struct seccomp_data call;
    call.nr = (int)number;
    call.arch = AUDIT_ARCH_X86_64;
    call.instruction_pointer = (uintptr_t)pa_filter_allows;
    pa_sys_copy(call.args, arguments, sizeof call.args);
    for (unsigned head = 0, count; head < used; head += count + 1) {
        count = __atomic_load_n(&filters.rules[head].k, __ATOMIC_ACQUIRE);
        if (!count)
            break;
        uint32_t action = run(&filters.rules[head + 1], count, &call) & SECCOMP_RET_ACTION_FULL;
        if (filters.rules[head].code && action != SECCOMP_RET_ALLOW && action != SECCOMP_RET_LOG)
            return false;
    }
    return true;
}
