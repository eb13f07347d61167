#include "x86/emit.h"

#include "x86/insn.h"

void emit(GString *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_c(code, '\t');
    g_string_append_vprintf(code, format, arguments);
    g_string_append_c(code, '\n');
    va_end(arguments);
}

const char *emit_name(gint reg, guint bits)
{
    static const char *const names[][X86_REGISTERS] = {
        {"%ax", "%cx", "%dx", "%bx", "%sp", "%bp", "%si", "%di", "%r8w", "%r9w", "%r10w", "%r11w", "%r12w",
         "%r13w", "%r14w", "%r15w"},
        {"%eax", "%ecx", "%edx", "%ebx", "%esp", "%ebp", "%esi", "%edi", "%r8d", "%r9d", "%r10d", "%r11d",
         "%r12d", "%r13d", "%r14d", "%r15d"},
        {"%rax", "%rcx", "%rdx", "%rbx", "%rsp", "%rbp", "%rsi", "%rdi", "%r8", "%r9", "%r10", "%r11", "%r12",
         "%r13", "%r14", "%r15"}};
    return names[bits / 32][reg];
}
