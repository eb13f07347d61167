#include "x86/insn.h"

#include "format/map.h"

#include <Zydis/Zydis.h>
#include <string.h>

struct X86Decoder {
    ZydisDecoder zydis;
    const char *mnemonics[ZYDIS_MNEMONIC_MAX_VALUE + 1];
};

typedef struct {
    ZydisDecodedInstruction head;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} Decoded;

X86Decoder *insn_decoder_new(void)
{
    X86Decoder *decoder = g_new0(X86Decoder, 1);
    ZydisDecoderInit(&decoder->zydis, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return decoder;
}

void insn_decoder_free(X86Decoder *decoder)
{
    g_free(decoder);
}

static gboolean is_vector(ZydisRegister reg)
{
    ZydisRegisterClass class = ZydisRegisterGetClass(reg);
    return class == ZYDIS_REGCLASS_XMM || class == ZYDIS_REGCLASS_YMM || class == ZYDIS_REGCLASS_ZMM;
}

static gint8 number_of(ZydisRegister reg)
{
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg);
    if (whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15)
        return (gint8)(whole - ZYDIS_REGISTER_RAX);
    return (gint8)(reg == ZYDIS_REGISTER_RIP ? X86_RIP : is_vector(reg) ? X86_VECTOR : X86_NONE);
}

static X86Set bit_of(ZydisRegister reg)
{
    gint8 number = number_of(reg);
    return number >= 0 && number < X86_REGISTERS ? X86_BIT(number) : 0;
}

static gboolean is_general(const ZydisDecodedOperand *operand)
{
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER && bit_of(operand->reg.value);
}

static gboolean has_word(const char *mnemonic, const char *const *words)
{
    for (; *words; words++)
        if (strstr(mnemonic, *words))
            return TRUE;
    return FALSE;
}

/* xor and sub of a register with itself do not depend on what it held. */
static gboolean clears(const Decoded *decoded)
{
    const ZydisDecodedOperand *last = &decoded->operands[MAX(decoded->head.operand_count_visible, 2) - 1];
    const char *mnemonic = ZydisMnemonicGetString(decoded->head.mnemonic);
    return decoded->head.operand_count_visible >= 2 && last[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
           last[-1].type == ZYDIS_OPERAND_TYPE_REGISTER && last[0].reg.value == last[-1].reg.value &&
           (strstr(mnemonic, "xor") || decoded->head.mnemonic == ZYDIS_MNEMONIC_SUB);
}

static void read_registers(const Decoded *decoded, X86Insn *insn)
{
    for (guint i = 0; i < decoded->head.operand_count; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
            insn->reads |= bit_of(operand->mem.base) | bit_of(operand->mem.index);
        if (!is_general(operand))
            continue;
        X86Set bit = bit_of(operand->reg.value);
        insn->reads |= operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ ? bit : 0;
        insn->writes |= operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE ? bit : 0;
        insn->kills |= operand->actions & ZYDIS_OPERAND_ACTION_WRITE && operand->size >= 32 ? bit : 0;
    }
    ZydisMnemonic mnemonic = decoded->head.mnemonic;
    if (clears(decoded))
        insn->reads &= ~insn->kills;
    /* These leave their target alone when the source is 0; tzcnt is bsf on old processors. */
    if (mnemonic == ZYDIS_MNEMONIC_BSF || mnemonic == ZYDIS_MNEMONIC_BSR || mnemonic == ZYDIS_MNEMONIC_TZCNT)
        insn->kills = 0;
}

static void read_flags(const Decoded *decoded, X86Insn *insn)
{
    const ZydisAccessedFlagsMask status =
        ZYDIS_CPUFLAG_PF | ZYDIS_CPUFLAG_ZF | ZYDIS_CPUFLAG_SF | ZYDIS_CPUFLAG_OF;
    const ZydisAccessedFlags *flags = decoded->head.cpu_flags;
    if (!flags)
        return;
    ZydisAccessedFlagsMask set = flags->modified | flags->set_0 | flags->set_1 | flags->undefined;
    X86Set carry = set & ZYDIS_CPUFLAG_CF ? X86_BIT(X86_CARRY) : 0;
    insn->reads |= flags->tested & ZYDIS_CPUFLAG_CF ? X86_BIT(X86_CARRY) : 0;
    insn->reads |= flags->tested & (status | ZYDIS_CPUFLAG_AF) ? X86_BIT(X86_STATUS) : 0;
    insn->writes |= carry | (set & status ? X86_BIT(X86_STATUS) : 0);

    /* A shift or a repeated comparison changes no flag when its count is 0. */
    ZydisInstructionCategory category = decoded->head.meta.category;
    const ZydisDecodedOperand *count = &decoded->operands[MAX(decoded->head.operand_count_visible, 1) - 1];
    gboolean counted = category == ZYDIS_CATEGORY_SHIFT || category == ZYDIS_CATEGORY_ROTATE;
    if (category == ZYDIS_CATEGORY_STRINGOP ||
        (counted && (count->type != ZYDIS_OPERAND_TYPE_IMMEDIATE ||
                     !(count->imm.value.u & (decoded->head.operand_width == 64 ? 63 : 31)))))
        return;
    insn->kills |= carry | ((set & status) == status ? X86_BIT(X86_STATUS) : 0);
}

static X86Flow flow_of(const Decoded *decoded)
{
    ZydisMnemonic mnemonic = decoded->head.mnemonic;
    switch (decoded->head.meta.category) {
    case ZYDIS_CATEGORY_COND_BR:
        return mnemonic == ZYDIS_MNEMONIC_XEND ? X86_GOES_ON : X86_BRANCHES;
    case ZYDIS_CATEGORY_UNCOND_BR:
        if (mnemonic != ZYDIS_MNEMONIC_JMP)
            return X86_GOES_ON;
        return decoded->operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE ? X86_JUMPS : X86_JUMPS_INDIRECTLY;
    case ZYDIS_CATEGORY_CALL:
    case ZYDIS_CATEGORY_SYSCALL:
    case ZYDIS_CATEGORY_INTERRUPT:
        return X86_CALLS;
    case ZYDIS_CATEGORY_RET:
        return X86_RETURNS;
    default:
        return mnemonic == ZYDIS_MNEMONIC_UD2 || mnemonic == ZYDIS_MNEMONIC_UD1 ? X86_STOPS : X86_GOES_ON;
    }
}

static void read_address(const Decoded *decoded, X86Insn *insn)
{
    for (guint i = 0; i < decoded->head.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY)
            continue;
        gboolean accessed = operand->mem.type != ZYDIS_MEMOP_TYPE_AGEN;
        insn->address = (X86Address){number_of(operand->mem.base), number_of(operand->mem.index),
                                     operand->mem.scale, (guint8)(accessed ? MIN(operand->size / 8, 255) : 0),
                                     (gint32)operand->mem.disp.value};
        insn->flags |= accessed && operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ ? PA_INSN_LOAD : 0;
        insn->flags |= accessed && operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE ? PA_INSN_STORE : 0;
        insn->flags |= operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB ? PA_INSN_GATHER : 0;
    }
}

/* Adds an operand, times `sign`, to a sum. */
static gboolean add_term(X86Sum *sum, const ZydisDecodedOperand *operand, gint8 sign)
{
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        sum->constant = sign * (sum->bits == 32 ? (gint32)operand->imm.value.s : operand->imm.value.s);
    } else if (is_general(operand) && sum->source == X86_NONE) {
        sum->source = number_of(operand->reg.value);
    } else if (is_general(operand)) {
        sum->other = number_of(operand->reg.value);
        sum->scale = sign;
    }
    return operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE || is_general(operand);
}

/* A field that the linker fills in is wide and holds 0 until then. */
static gboolean may_be_relocated(const Decoded *decoded)
{
    return (decoded->head.raw.disp.size >= 32 && !decoded->head.raw.disp.value) ||
           (decoded->head.raw.imm[0].size >= 32 && !decoded->head.raw.imm[0].value.u);
}

static void read_sum(const Decoded *decoded, X86Insn *insn)
{
    const ZydisDecodedOperand *target = &decoded->operands[0];
    if (!decoded->head.operand_count || !is_general(target) || target->size < 32 || may_be_relocated(decoded))
        return;
    X86Sum sum = {number_of(target->reg.value), X86_NONE, X86_NONE, 0, (guint8)target->size, 0};
    ZydisMnemonic mnemonic = decoded->head.mnemonic;
    gboolean known = TRUE;
    if (mnemonic == ZYDIS_MNEMONIC_MOV) {
        known = add_term(&sum, target + 1, 1);
    } else if (mnemonic == ZYDIS_MNEMONIC_MOVSXD || mnemonic == ZYDIS_MNEMONIC_CDQE) {
        sum.bits = 32;
        known = add_term(&sum, target + 1, 1);
    } else if (mnemonic == ZYDIS_MNEMONIC_SHL) {
        known = target[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE && target[1].imm.value.u < 7;
        sum.other = sum.target;
        sum.scale = (gint8)(known ? 1 << target[1].imm.value.u : 0);
    } else if (clears(decoded)) {
        sum.constant = 0;
    } else if (mnemonic == ZYDIS_MNEMONIC_ADD || mnemonic == ZYDIS_MNEMONIC_SUB) {
        sum.source = sum.target;
        known = add_term(&sum, target + 1, mnemonic == ZYDIS_MNEMONIC_ADD ? 1 : -1);
    } else if (mnemonic == ZYDIS_MNEMONIC_INC || mnemonic == ZYDIS_MNEMONIC_DEC) {
        sum.source = sum.target;
        sum.constant = mnemonic == ZYDIS_MNEMONIC_INC ? 1 : -1;
    } else {
        const X86Address *address = &insn->address;
        known =
            mnemonic == ZYDIS_MNEMONIC_LEA && address->base != X86_RIP && decoded->head.address_width == 64;
        sum = (X86Sum){sum.target, address->base,        address->index, (gint8)address->scale,
                       sum.bits,   address->displacement};
    }
    if (known)
        insn->sum = sum;
}

static void append_form(GString *form, const ZydisDecodedOperand *operand)
{
    static const char *const classes[ZYDIS_REGCLASS_MAX_VALUE + 1] = {
        [ZYDIS_REGCLASS_GPR8] = "r8",   [ZYDIS_REGCLASS_GPR16] = "r16", [ZYDIS_REGCLASS_GPR32] = "r32",
        [ZYDIS_REGCLASS_GPR64] = "r64", [ZYDIS_REGCLASS_X87] = "st",    [ZYDIS_REGCLASS_MMX] = "mm",
        [ZYDIS_REGCLASS_XMM] = "xmm",   [ZYDIS_REGCLASS_YMM] = "ymm",   [ZYDIS_REGCLASS_ZMM] = "zmm",
        [ZYDIS_REGCLASS_MASK] = "k"};
    if (form->len)
        g_string_append_c(form, ',');
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
        const char *class = classes[ZydisRegisterGetClass(operand->reg.value)];
        g_string_append(form, class ? class : ZydisRegisterGetString(operand->reg.value));
    } else if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY) {
        g_string_append(form, operand->imm.is_relative ? "rel" : "imm");
    } else if (operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN) {
        g_string_append_c(form, 'm');
    } else {
        g_string_append_printf(form, "m%u", operand->size);
    }
}

static const char *form_of(const Decoded *decoded)
{
    g_autoptr(GString) form = g_string_sized_new(32);
    for (guint i = 0; i < decoded->head.operand_count_visible; i++)
        if (decoded->operands[i].encoding != ZYDIS_OPERAND_ENCODING_MASK)
            append_form(form, &decoded->operands[i]);
    return g_intern_string(form->str);
}

/* Whether an instruction on vector registers is one of those that scalar code is made of. */
static gboolean is_scalar(const char *mnemonic)
{
    const char *bare = mnemonic + (mnemonic[0] == 'v');
    if (strcmp(bare, "movd") == 0 || strcmp(bare, "movq") == 0)
        return TRUE;
    if (bare[0] == 'p' || strstr(bare, "broadcast"))
        return FALSE;
    return g_str_has_suffix(bare, "ss") || g_str_has_suffix(bare, "sd") || g_str_has_suffix(bare, "sh") ||
           g_str_has_suffix(bare, "2si") || g_str_has_suffix(bare, "2usi");
}

static void read_vector(const Decoded *decoded, X86Insn *insn)
{
    static const char *const moving[] = {"mov",   "shuf",     "unpck",  "perm",  "broadcast", "insert",
                                         "insr",  "extr",     "zero",   "align", "gather",    "scatter",
                                         "lddqu", "compress", "expand", "pack",  NULL};
    guint bits = 0;
    for (guint i = 0; i < decoded->head.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER || !is_vector(operand->reg.value))
            continue;
        bits = MAX(bits, ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, operand->reg.value));
        if (!insn->element_bits && operand->element_size <= 64)
            insn->element_bits = (guint8)operand->element_size;
    }
    if (!bits || clears(decoded))
        return;
    insn->masked = decoded->head.avx.mask.reg > ZYDIS_REGISTER_K0;
    insn->computes = !has_word(insn->mnemonic, moving);
    /* Scalar code copies whole registers too. */
    gboolean copies = !insn->address.size && bits == 128 &&
                      has_word(insn->mnemonic, (const char *const[]){"mova", "movdqa", NULL});
    if (!is_scalar(insn->mnemonic) && !copies) {
        insn->flags |= PA_INSN_VECTOR;
        insn->vector_bits = (guint16)bits;
    }
}

static void classify(const Decoded *decoded, X86Insn *insn)
{
    const X86Address *address = &insn->address;
    insn->flags |= has_word(insn->mnemonic, (const char *const[]){"div", "sqrt", NULL}) &&
                           !strstr(insn->mnemonic, "rsqrt")
                       ? PA_INSN_DIVIDE
                       : 0;
    insn->flags |= insn->flow == X86_CALLS ? PA_INSN_CALL : 0;
    insn->flags |= insn->flow == X86_JUMPS || insn->flow == X86_BRANCHES || insn->flow == X86_JUMPS_INDIRECTLY
                       ? PA_INSN_BRANCH
                       : 0;
    if (address->size && address->base == X86_RSP && address->index == X86_NONE &&
        strstr(insn->mnemonic, "mov"))
        insn->flags |= PA_INSN_SPILL;
    insn->compares = insn->writes && !(insn->writes & X86_GENERAL) && !(insn->flags & PA_INSN_STORE) &&
                     !(decoded->operands[0].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE);
}

guint insn_decode(X86Decoder *decoder, const guint8 *bytes, gsize size, X86Insn *insn)
{
    Decoded decoded;
    *insn =
        (X86Insn){.address = {X86_NONE, X86_NONE, 0, 0, 0}, .sum = {X86_NONE, X86_NONE, X86_NONE, 0, 0, 0}};
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder->zydis, bytes, size, &decoded.head, decoded.operands)))
        return 0;
    ZydisMnemonic mnemonic = decoded.head.mnemonic;
    if (!decoder->mnemonics[mnemonic])
        decoder->mnemonics[mnemonic] = g_intern_static_string(ZydisMnemonicGetString(mnemonic));
    insn->mnemonic = decoder->mnemonics[mnemonic];
    insn->operands = form_of(&decoded);
    insn->idle = mnemonic == ZYDIS_MNEMONIC_NOP || mnemonic == ZYDIS_MNEMONIC_ENDBR64;
    if (insn->idle)
        return decoded.head.length;
    insn->flow = flow_of(&decoded);
    read_registers(&decoded, insn);
    read_flags(&decoded, insn);
    read_address(&decoded, insn);
    read_sum(&decoded, insn);
    read_vector(&decoded, insn);
    classify(&decoded, insn);
    return decoded.head.length;
}
