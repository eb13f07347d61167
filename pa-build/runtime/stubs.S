/* The ways in from probed code, and the way aside. The entries keep every register but the flags. The C code
 * behind them uses general registers only, so only those are saved:
 *
 *     return address      into the probe
 *     %r15 ... %rax       PaSaved.registers, with a gap for %rsp      <- the argument, and %rbx
 *     padding             to a multiple of 16 */
#include <cet.h>
#include <sys/syscall.h>

#include "runtime/layout.h"

#define FUNCTION(name) .p2align 4; .type name, @function; name: .cfi_startproc
#define ENTRY(name) .globl name; FUNCTION(name); _CET_ENDBR
#define END(name) .cfi_endproc; .size name, . - name

.macro save registers:vararg
    .irp register, \registers
    pushq %\register
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %\register, 0
    .endr
.endm

.macro restore registers:vararg
    .irp register, \registers
    popq %\register
    .cfi_adjust_cfa_offset -8
    .cfi_restore %\register
    .endr
.endm

.macro call_with_saved function
    save r15, r14, r13, r12, r11, r10, r9, r8, rdi, rsi, rbp
    subq $8, %rsp
    .cfi_adjust_cfa_offset 8
    save rbx, rdx, rcx, rax
    movq %rsp, %rdi
    movq %rsp, %rbx
    .cfi_def_cfa_register %rbx
    andq $-16, %rsp
    call \function
    movq %rbx, %rsp
    .cfi_def_cfa_register %rsp
    restore rax, rcx, rdx, rbx
    addq $8, %rsp
    .cfi_adjust_cfa_offset -8
    restore rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
.endm

    .text

ENTRY(pa_slow)
.Lslow:
    call_with_saved pa_slow_probe
    ret
END(pa_slow)

/* Finds the link for %rcx (from) and %rdx (to), with the table in %rsi and pa_thread in %rax. Leaves its offset
 * in %rdi, or jumps to .Lunlinked. calls.c computes the same hash. */
.macro find_link
    leaq (%rcx,%rdx,2), %rdi
    imulq $PA_LINK_HASH, %rdi, %rdi
    shrq $16, %rdi
    jmp 2f
1:  cmpq $0, PA_LINK_TO(%rsi,%rdi)
    je .Lunlinked
    addq $PA_LINK_SIZE, %rdi
2:  andq %fs:PA_LOCAL_LINK_MASK(%rax), %rdi
    cmpq %rcx, PA_LINK_FROM(%rsi,%rdi)
    jne 1b
    cmpq %rdx, PA_LINK_TO(%rsi,%rdi)
    jne 1b
.endm

/* After five pushes, 40(%rsp) returns into the function, and 48(%rsp) into its caller. */
ENTRY(pa_call)
    save rax, rcx, rdx, rsi, rdi
    movq pa_thread@gottpoff(%rip), %rax
    movq %fs:PA_LOCAL_LINKS(%rax), %rsi
    testq %rsi, %rsi
    jz .Lunlinked
    movq 40(%rsp), %rdx
    leaq 56(%rsp), %rcx
    cmpq %rcx, %fs:PA_LOCAL_TAIL_FRAME(%rax)
    je .Lafter_tail
.Lplain:
    movq 48(%rsp), %rcx
    find_link
.Lcount:
    movq PA_LINK_CALLS(%rsi,%rdi), %rcx
    movq PA_LINK_RECORD(%rsi,%rdi), %rdx
    addq $1, (%rcx)
    subq $1, (%rdx)
    .cfi_remember_state
    restore rdi, rsi, rdx, rcx, rax
    js .Lslow
    ret
    .cfi_restore_state
    .cfi_def_cfa_offset 48 /* Clang's assembler counts on from the offset before the restore */
.Lafter_tail:
    movq %fs:PA_LOCAL_TAIL_TARGET(%rax), %rcx
    shlq $16, %rcx
    addq %fs:PA_LOCAL_TAIL_FROM(%rax), %rcx
    notq %rcx
    find_link
    movq $0, %fs:PA_LOCAL_TAIL_FRAME(%rax)
    cmpq $0, PA_LINK_CALLS(%rsi,%rdi)
    jne .Lcount
    jmp .Lplain
.Lunlinked:
    restore rdi, rsi, rdx, rcx, rax
    call_with_saved pa_slow_call
    ret
END(pa_call)

ENTRY(pa_return)
    save rax, rcx
    movq pa_thread@gottpoff(%rip), %rax
    leaq 32(%rsp), %rcx
    cmpq %fs:PA_LOCAL_FRAME(%rax), %rcx
    restore rcx, rax
    jae 1f
    ret
1:  call_with_saved pa_slow_return
    ret
END(pa_return)

ENTRY(pa_tail)
    save rax, rcx
    movq pa_thread@gottpoff(%rip), %rax
    movq 16(%rsp), %rcx
    movq %rcx, %fs:PA_LOCAL_TAIL_FROM(%rax)
    movq 24(%rsp), %rcx
    movq %rcx, %fs:PA_LOCAL_TAIL_TARGET(%rax)
    leaq 40(%rsp), %rcx
    movq %rcx, %fs:PA_LOCAL_TAIL_FRAME(%rax)
    cmpq %fs:PA_LOCAL_FRAME(%rax), %rcx
    restore rcx, rax
    jae 1f
    ret $8
1:  call_with_saved pa_slow_tail
    ret $8
END(pa_tail)

/* x87, SSE, AVX, AVX-512 and APX. libc leaves the tile registers alone. */
#define COMPONENTS 0x800e7
#define SAVE_AREA 2752
#define XSAVE_HEADER 512

/* void pa_switch(void (*work)(void *), void *argument, void *stack, Save save) */
    .hidden pa_switch
ENTRY(pa_switch)
    save rbp, rbx
    movq %rsp, %rbp
    .cfi_def_cfa_register %rbp
    movl %ecx, %ebx
    testq %rdx, %rdx
    cmovnzq %rdx, %rsp
    subq $SAVE_AREA, %rsp
    andq $-64, %rsp
    cmpl $1, %ebx
    jb 3f
    je 1f
    .irp word, 0, 1, 2, 3, 4, 5, 6, 7
    movq $0, XSAVE_HEADER + 8 * \word(%rsp)
    .endr
    movl $COMPONENTS, %eax
    xorl %edx, %edx
    xsave64 (%rsp)
    jmp 2f
1:  fxsave64 (%rsp)
    /* The program may have filled the x87 stack, or unmasked exceptions. */
2:  fninit
    ldmxcsr .Ldefault_mxcsr(%rip)
3:  movq %rdi, %rax
    movq %rsi, %rdi
    call *%rax
    cmpl $1, %ebx
    jb 5f
    je 4f
    movl $COMPONENTS, %eax
    xorl %edx, %edx
    xrstor64 (%rsp)
    jmp 5f
4:  fxrstor64 (%rsp)
5:  movq %rbp, %rsp
    .cfi_def_cfa_register %rsp
    restore rbx, rbp
    ret
END(pa_switch)

/* Returns from a signal. Unwinders know these very bytes, where they find no frame description. */
    .p2align 4
    nop
    .globl pa_restore
    .hidden pa_restore
pa_restore:
    movq $15, %rax
    syscall

/* Stands in for libc's, and like that has no frame: a raw clone may return on another stack. */
    .weak syscall
FUNCTION(syscall)
    _CET_ENDBR
    .irp watched, SYS_prctl, SYS_seccomp, SYS_sigaltstack, SYS_rt_sigaction
    cmpq $\watched, %rdi
    je pa_watch_call
    .endr
    movq %rdi, %rax
    movq %rsi, %rdi
    movq %rdx, %rsi
    movq %rcx, %rdx
    movq %r8, %r10
    movq %r9, %r8
    movq 8(%rsp), %r9
    syscall
    movq %rax, %rdi
    testq %rax, %rax
    js pa_watch_result
    ret
END(syscall)

/* A static link sends the program's entry here. */
    .weak __wrap___libc_start_main
    .hidden __wrap___libc_start_main
FUNCTION(__wrap___libc_start_main)
    _CET_ENDBR
    call_with_saved pa_early_static
    jmp __real___libc_start_main@PLT
END(__wrap___libc_start_main)

.macro indirect name, resolver
FUNCTION(resolve_\name)
    _CET_ENDBR
    jmp \resolver
END(resolve_\name)
    .type \name, @gnu_indirect_function
    .set \name, resolve_\name
.endm

/* The loader calls the resolver of an indirect function as it relocates a module that refers to it. A dynamic
 * link makes probed modules refer to the first of these, and the runtime itself refers to the second. */
    .globl __wrap_pa_register
    indirect __wrap_pa_register, pa_early_module
    indirect never_called, pa_early_dynamic

    .section .data.rel.ro.early, "awR", @progbits
    .p2align 3
    .quad never_called

    .section .rodata
    .p2align 2
.Ldefault_mxcsr:
    .long 0x1f80

    .section .note.GNU-stack, "", @progbits
