#include "runtime/early.h"

#include "runtime/life.h"
#include "runtime/text.h"
#include "runtime/thread.h"

#include <asm/prctl.h>
#include <link.h>

#define REGISTER "__wrap_pa_register"

/* In stubs.S. */
PA_EXPORT void pa_slow(void), pa_call(void), pa_return(void), pa_tail(void);

/* From the thread pointer to pa_thread; negative. */
static long local_offset(void)
{
    long offset;
    __asm__("movq pa_thread@gottpoff(%%rip),%0" : "=r"(offset));
    return offset;
}

/* libc later puts its own thread pointer in the place of this one. */
void pa_early_static(void)
{
    long below = -local_offset();
    char *block = pa_sys_reserve(NULL, below + PA_PAGE);
    if (!block)
        return;
    void **pointer = (void **)(block + below);
    *pointer = pointer;
    PA_SYS(SYS_arch_prctl, ARCH_SET_FS, pointer);
    pa_thread_stand_in();
}

/* What the loader will put into a probe's slot of the GOT; 0 for any other symbol. */
static uintptr_t value_of(const char *symbol)
{
    const struct {
        const char *symbol;
        uintptr_t value;
    } values[] = {{REGISTER, (uintptr_t)pa_register},  {"pa_thread", local_offset()},
                  {"pa_slow", (uintptr_t)pa_slow},     {"pa_call", (uintptr_t)pa_call},
                  {"pa_return", (uintptr_t)pa_return}, {"pa_tail", (uintptr_t)pa_tail}};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        if (pa_text_equal(symbol, values[i].symbol))
            return values[i].value;
    return 0;
}

static uintptr_t number_in(const struct link_map *module, long tag)
{
    for (const Elf64_Dyn *entry = module->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The loader adds the module's address to such an entry, unless the dynamic section is read-only. */
static const void *table_in(const struct link_map *module, long tag)
{
    uintptr_t address = number_in(module, tag);
    return (const void *)(address < module->l_addr ? address + module->l_addr : address);
}

/* A slot that still holds 0 has not been relocated, and so is not yet read-only. False if the module has
 * been seen before. */
static bool fill_slots(const struct link_map *module)
{
    const Elf64_Rela *relocations = table_in(module, DT_RELA);
    const Elf64_Sym *symbols = table_in(module, DT_SYMTAB);
    const char *names = table_in(module, DT_STRTAB);
    size_t count = number_in(module, DT_RELASZ) / sizeof *relocations;
    for (size_t i = number_in(module, DT_RELACOUNT); i < count; i++) {
        unsigned type = ELF64_R_TYPE(relocations[i].r_info);
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        if ((type != R_X86_64_GLOB_DAT && type != R_X86_64_TPOFF64) || symbol->st_info >> 4 != STB_GLOBAL ||
            symbol->st_shndx != SHN_UNDEF)
            continue;
        uintptr_t *slot = (uintptr_t *)(module->l_addr + relocations[i].r_offset);
        uintptr_t value = value_of(names + symbol->st_name);
        if (value && !*slot)
            *slot = value;
        else if (value == (uintptr_t)pa_register)
            return false;
    }
    return true;
}

/* A resolver can reach a module that the loader has not come to: an inline function of its library may be
 * bound to the executable's copy. New modules stand at the end of the list. */
void *pa_early_module(void)
{
    const struct link_map *module = _r_debug.r_map;
    while (module && module->l_next)
        module = module->l_next;
    while (module && fill_slots(module))
        module = module->l_prev;
    return (void *)pa_register;
}

void pa_early_dynamic(void)
{
    pa_thread_stand_in();
    pa_early_module();
}
