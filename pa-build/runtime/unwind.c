#include "runtime/unwind.h"

#include "format/data.h"
#include "runtime/module.h"

#include <dwarf.h>

typedef const unsigned char *Bytes;

typedef enum { SAME, UNDEFINED, AT_OFFSET, IN_REGISTER, AT_EXPRESSION } How;

typedef struct {
    int64_t cfa_offset;
    uint64_t cfa_register;
    Bytes cfa_expression;
    unsigned char how[PA_DWARF_REGISTERS + 1]; /* the last takes the rules for all other registers */
    int64_t operand[PA_DWARF_REGISTERS + 1];
} Row;

enum { MAX_REMEMBERED = 4, MAX_OPERANDS = 8 };

typedef struct {
    uint64_t code_scale;
    int64_t data_scale;
    unsigned encoding;
    bool augmented, signal;
    uintptr_t location, target;
    Row row, initial, remembered[MAX_REMEMBERED];
    unsigned depth;
} Machine;

static uint64_t read_fixed(Bytes *at, unsigned size)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value |= (uint64_t) * (*at)++ << 8 * i;
    return value;
}

static uint64_t read_leb(Bytes *at, bool is_signed)
{
    uint64_t value = 0;
    unsigned shift = 0, byte;
    do {
        byte = *(*at)++;
        value |= (uint64_t)(byte & 0x7f) << (shift & 63);
        shift += 7;
    } while (byte & 0x80);
    return is_signed && shift < 64 && byte & 0x40 ? value | UINT64_MAX << shift : value;
}

static uint64_t read_encoded(Bytes *at, unsigned encoding)
{
    uint64_t base = (encoding & 0x70) == DW_EH_PE_pcrel ? (uintptr_t)*at : 0;
    if ((encoding & 7) == DW_EH_PE_udata4) {
        uint32_t value = read_fixed(at, 4);
        return base + (encoding & DW_EH_PE_signed ? (uint64_t)(int32_t)value : value);
    }
    return base + read_fixed(at, 8);
}

/* The description of the last function that starts at or before the address. */
static Bytes find_description(Bytes header, uintptr_t address)
{
    if (!header || header[0] != 1 || header[2] != DW_EH_PE_udata4 ||
        header[3] != (DW_EH_PE_datarel | DW_EH_PE_sdata4))
        return NULL;
    Bytes at = header + 4;
    read_encoded(&at, header[1]);
    size_t low = 0, high = read_fixed(&at, 4);
    const int32_t *table = (const int32_t *)at;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((uintptr_t)header + table[2 * middle] <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? header + table[2 * low - 1] : NULL;
}

static void set_rule(Row *row, uint64_t number, How how, int64_t operand)
{
    number = number < PA_DWARF_REGISTERS ? number : PA_DWARF_REGISTERS;
    row->how[number] = how;
    row->operand[number] = operand;
}

static void restore_rule(Machine *machine, uint64_t number)
{
    if (number < PA_DWARF_REGISTERS)
        set_rule(&machine->row, number, machine->initial.how[number], machine->initial.operand[number]);
}

static Bytes skip_block(Bytes *at)
{
    Bytes block = *at;
    uint64_t size = read_leb(at, false);
    *at += size;
    return block;
}

/* The instructions that start with a register's number. */
static bool run_rule(Machine *machine, unsigned op, Bytes *at)
{
    Row *row = &machine->row;
    uint64_t number = read_leb(at, false);
    switch (op) {
    case DW_CFA_offset_extended:
    case DW_CFA_offset_extended_sf:
        set_rule(row, number, AT_OFFSET,
                 (int64_t)read_leb(at, op == DW_CFA_offset_extended_sf) * machine->data_scale);
        return true;
    case DW_CFA_restore_extended:
        restore_rule(machine, number);
        return true;
    case DW_CFA_undefined:
    case DW_CFA_same_value:
        set_rule(row, number, op == DW_CFA_undefined ? UNDEFINED : SAME, 0);
        return true;
    case DW_CFA_register:
        set_rule(row, number, IN_REGISTER, (int64_t)read_leb(at, false));
        return true;
    case DW_CFA_expression:
        set_rule(row, number, AT_EXPRESSION, (int64_t)skip_block(at));
        return true;
    case DW_CFA_def_cfa:
    case DW_CFA_def_cfa_sf:
    case DW_CFA_def_cfa_register:
        row->cfa_register = number;
        row->cfa_expression = NULL;
        if (op != DW_CFA_def_cfa_register)
            row->cfa_offset = op == DW_CFA_def_cfa ? (int64_t)read_leb(at, false)
                                                   : (int64_t)read_leb(at, true) * machine->data_scale;
        return true;
    default:
        return op == DW_CFA_GNU_args_size;
    }
}

static bool run_extended(Machine *machine, unsigned op, Bytes *at)
{
    Row *row = &machine->row;
    switch (op) {
    case DW_CFA_nop:
        return true;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
        machine->location += read_fixed(at, 1U << (op - DW_CFA_advance_loc1)) * machine->code_scale;
        return true;
    case DW_CFA_remember_state:
        if (machine->depth == MAX_REMEMBERED)
            return false;
        pa_sys_copy(&machine->remembered[machine->depth++], row, sizeof *row);
        return true;
    case DW_CFA_restore_state:
        if (machine->depth == 0)
            return false;
        pa_sys_copy(row, &machine->remembered[--machine->depth], sizeof *row);
        return true;
    case DW_CFA_def_cfa_offset:
        row->cfa_offset = (int64_t)read_leb(at, false);
        return true;
    case DW_CFA_def_cfa_offset_sf:
        row->cfa_offset = (int64_t)read_leb(at, true) * machine->data_scale;
        return true;
    case DW_CFA_def_cfa_expression:
        row->cfa_expression = skip_block(at);
        return true;
    default:
        return run_rule(machine, op, at);
    }
}

static bool run(Machine *machine, Bytes at, Bytes end)
{
    while (at < end && machine->location <= machine->target) {
        unsigned op = *at++, low = op & 0x3f;
        if ((op & 0xc0) == DW_CFA_advance_loc)
            machine->location += low * machine->code_scale;
        else if ((op & 0xc0) == DW_CFA_offset)
            set_rule(&machine->row, low, AT_OFFSET, (int64_t)read_leb(&at, false) * machine->data_scale);
        else if ((op & 0xc0) == DW_CFA_restore)
            restore_rule(machine, low);
        else if (!run_extended(machine, op, &at))
            return false;
    }
    return true;
}

/* Runs the entry that many functions have in common. */
static bool run_common(Machine *machine, Bytes at)
{
    uint64_t size = read_fixed(&at, 4);
    Bytes end = at + size, letters = at + 5;
    for (at = letters; *at++;)
        ;
    machine->code_scale = read_leb(&at, false);
    machine->data_scale = (int64_t)read_leb(&at, true);
    if (read_leb(&at, false) != PA_DWARF_PC)
        return false;
    machine->augmented = *letters == 'z';
    if (!machine->augmented)
        return !*letters && run(machine, at, end);
    Bytes data = skip_block(&at);
    read_leb(&data, false);
    for (letters++; *letters; letters++) {
        unsigned encoding = *letters == 'S' ? 0 : *data++;
        machine->signal |= *letters == 'S';
        if (*letters == 'R')
            machine->encoding = encoding;
        else if (*letters == 'P')
            read_encoded(&data, encoding);
    }
    return run(machine, at, end);
}

/* Leaves in `machine` the row for the cursor's address. */
static bool find_row(Machine *machine, PaCursor *cursor)
{
    pa_sys_zero(machine, offsetof(Machine, remembered));
    machine->depth = 0;
    machine->target = pa_unwind_address(cursor);
    PaModule module;
    pa_module_find(machine->target, &module);
    Bytes at = find_description(module.frames, machine->target);
    if (!at)
        return false;
    uint64_t size = read_fixed(&at, 4);
    Bytes end = at + size, common = at;
    common -= read_fixed(&at, 4);
    if (size == UINT32_MAX || !run_common(machine, common))
        return false;
    pa_sys_copy(&machine->initial, &machine->row, sizeof machine->row);
    machine->location = read_encoded(&at, machine->encoding);
    if (machine->target - machine->location >= read_encoded(&at, machine->encoding & 0xf))
        return false;
    cursor->function = machine->location;
    if (machine->augmented)
        skip_block(&at);
    return run(machine, at, end);
}

static bool load(PaCursor *cursor, uint64_t address, uint64_t *value)
{
    if (address % 8 || address < PA_PAGE ||
        (address / PA_PAGE != cursor->readable && !pa_sys_readable(address)))
        return false;
    cursor->readable = address / PA_PAGE;
    *value = *(const uint64_t *)address;
    return true;
}

static bool apply(unsigned op, uint64_t *left, uint64_t right)
{
    if (op == DW_OP_plus)
        *left += right;
    else if (op == DW_OP_and)
        *left &= right;
    else if (op == DW_OP_shl)
        *left <<= right & 63;
    else if (op == DW_OP_ge)
        *left = (int64_t)*left >= (int64_t)right;
    else
        return false;
    return true;
}

/* Knows the operators of realigned frames, signal frames and the PLT. `value` is the first operand. */
static bool evaluate(PaCursor *cursor, Bytes at, uint64_t *value)
{
    uint64_t stack[MAX_OPERANDS], size = read_leb(&at, false);
    unsigned top = 0;
    stack[0] = *value;
    for (Bytes end = at + size; at < end;) {
        unsigned op = *at++;
        if (top + 1 == MAX_OPERANDS)
            return false;
        if (op >= DW_OP_lit0 && op <= DW_OP_lit31) {
            stack[++top] = op - DW_OP_lit0;
        } else if (op >= DW_OP_breg0 && op <= DW_OP_breg16) {
            stack[++top] = cursor->registers[op - DW_OP_breg0] + read_leb(&at, true);
        } else if (op == DW_OP_plus_uconst) {
            stack[top] += read_leb(&at, false);
        } else if (op == DW_OP_deref) {
            if (!load(cursor, stack[top], &stack[top]))
                return false;
        } else if (top == 0 || !apply(op, &stack[top - 1], stack[top])) {
            return false;
        } else {
            top--;
        }
    }
    *value = stack[top];
    return true;
}

static bool recover(PaCursor *cursor, const Row *row, unsigned number, uint64_t cfa, uint64_t *value)
{
    uint64_t operand = row->operand[number];
    *value =
        cursor->registers[row->how[number] == IN_REGISTER && operand < PA_DWARF_REGISTERS ? operand : number];
    if (row->how[number] == AT_OFFSET)
        return load(cursor, cfa + operand, value);
    if (row->how[number] == AT_EXPRESSION)
        return evaluate(cursor, (Bytes)operand, &cfa) && load(cursor, cfa, value);
    return number != PA_DWARF_PC || row->how[number] == IN_REGISTER;
}

bool pa_unwind_step(PaCursor *cursor)
{
    Machine machine;
    const Row *row = &machine.row;
    cursor->function = 0;
    if (!find_row(&machine, cursor) || row->cfa_register >= PA_DWARF_REGISTERS)
        return false;
    uint64_t cfa = cursor->registers[row->cfa_register] + row->cfa_offset, caller[PA_DWARF_REGISTERS];
    if (row->cfa_expression && !evaluate(cursor, row->cfa_expression, &cfa))
        return false;
    if (cfa <= cursor->registers[PA_DWARF_RSP] && !machine.signal)
        return false;
    for (unsigned number = 0; number < PA_DWARF_REGISTERS; number++)
        if (!recover(cursor, row, number, cfa, &caller[number]))
            return false;
    pa_sys_copy(cursor->registers, caller, sizeof caller);
    cursor->registers[PA_DWARF_RSP] = cfa;
    cursor->interrupted = machine.signal;
    return true;
}
