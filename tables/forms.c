/* Prints each instruction form of user-mode x86-64 once, with the bytes of an example, for make-tables:
 *
 *   MNEMONIC <tab> OPERANDS <tab> BYTES
 *
 * It walks the opcode space with pa-build's own decoder, so the names are those that maps hold. */
#include "x86/insn.h"

#include <Zydis/Zydis.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    X86Decoder *decoder;
    ZydisDecoder zydis;
    GHashTable *seen;
} Walk;

static gboolean is_wanted(const ZydisDecodedInstruction *decoded)
{
    switch (decoded->meta.isa_ext) {
    case ZYDIS_ISA_EXT_AMD3DNOW:
    case ZYDIS_ISA_EXT_FMA4:
    case ZYDIS_ISA_EXT_XOP:
        return FALSE;
    default:
        return !(decoded->attributes & ZYDIS_ATTRIB_IS_PRIVILEGED) &&
               decoded->meta.branch_type != ZYDIS_BRANCH_TYPE_FAR &&
               decoded->meta.category != ZYDIS_CATEGORY_SYSTEM && decoded->meta.category != ZYDIS_CATEGORY_IO;
    }
}

/* True if the byte meant as the opcode was read as one, and not as a prefix or an escape. */
static gboolean has_opcode_at(const ZydisDecodedInstruction *decoded, gsize place)
{
    gsize after = decoded->length;
    if (decoded->attributes & ZYDIS_ATTRIB_HAS_MODRM)
        after = decoded->raw.modrm.offset;
    else if (decoded->raw.disp.size)
        after = decoded->raw.disp.offset;
    else if (decoded->raw.imm[0].size)
        after = decoded->raw.imm[0].offset;
    return after == place + 1;
}

static void print_if_new(Walk *walk, const guint8 *bytes, gsize opcode_place)
{
    ZydisDecodedInstruction decoded;
    X86Insn insn;
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&walk->zydis, NULL, bytes, ZYDIS_MAX_INSTRUCTION_LENGTH,
                                                    &decoded)) ||
        !has_opcode_at(&decoded, opcode_place) || !is_wanted(&decoded) ||
        !insn_decode(walk->decoder, bytes, decoded.length, &insn))
        return;
    if (!g_hash_table_add(walk->seen, g_strconcat(insn.mnemonic, " ", insn.operands, NULL)))
        return;
    printf("%s\t%s\t", insn.mnemonic, insn.operands);
    for (guint i = 0; i < decoded.length; i++)
        printf("0x%02x%c", bytes[i], i + 1 < decoded.length ? ' ' : '\n');
}

/* Tries each opcode after `prefix`. The registers of an example differ where they can, since processors do no
 * work for idioms such as `xor eax, eax`: the first ModRM bytes name register 1 and register 2, memory, or a
 * SIB byte. */
static void walk_opcodes(Walk *walk, const guint8 *prefix, gsize length)
{
    static const guint8 operands[] = {0xc2, 0x02, 0x04, 0xc0, 0xc1, 0xc3, 0xc4, 0xc5, 0xc6, 0xc7};
    guint8 bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
    memset(bytes, 0x30, sizeof bytes);
    memcpy(bytes, prefix, length);
    for (guint opcode = 0; opcode < 256; opcode++) {
        bytes[length] = opcode;
        for (guint i = 0; i < 8 * G_N_ELEMENTS(operands); i++) {
            bytes[length + 1] = operands[i / 8] | (i + 1) % 8 << 3;
            print_if_new(walk, bytes, length);
        }
    }
}

static void walk_legacy(Walk *walk)
{
    static const char *const widths[] = {"",         "\x48",     "\xf3",     "\xf2",     "\x66",
                                         "\xf3\x48", "\xf2\x48", "\x66\x48", "\x66\xf3", "\x66\xf2"};
    static const char *const maps[] = {"", "\x0f", "\x0f\x38", "\x0f\x3a"};
    for (guint width = 0; width < G_N_ELEMENTS(widths); width++) {
        for (guint map = 0; map < G_N_ELEMENTS(maps); map++) {
            g_autofree char *prefix = g_strconcat(widths[width], maps[map], NULL);
            walk_opcodes(walk, (const guint8 *)prefix, strlen(prefix));
        }
    }
}

/* `fields` holds W in bit 7, the second source (register 0, or none) in bits 6 to 3 and the implied prefix in
 * bits 1 and 0, as both VEX and EVEX do (Intel's manual, volume 2, sections 2.3 and 2.7). */
static void walk_vector(Walk *walk, guint8 map, guint8 fields)
{
    for (guint length = 0; length < 2; length++)
        walk_opcodes(walk, (guint8[]){0xc4, 0xe0 | map, fields | length << 2}, 3);
    /* With no mask, with a broadcast, and with the mask that gathers and scatters need. */
    static const guint8 extras[] = {0x08, 0x18, 0x09};
    for (guint extra = 0; extra < G_N_ELEMENTS(extras); extra++) {
        for (guint length = 0; length < 3; length++)
            walk_opcodes(walk, (guint8[]){0x62, 0xf0 | map, fields | 4, length << 5 | extras[extra]}, 4);
    }
}

int main(void)
{
    g_autoptr(X86Decoder) decoder = insn_decoder_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Walk walk = {.decoder = decoder, .seen = seen};
    ZydisDecoderInit(&walk.zydis, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);

    walk_legacy(&walk);
    for (guint map = 1; map <= 6; map++) {
        for (guint i = 0; i < 8; i++)
            walk_vector(&walk, map, (i & 4) << 5 | 0x78 | (i & 3));
    }
    return fflush(stdout) != 0;
}
