/* Turns a map into assembly text, with the constructor that tells the runtime of it. */
#include "format/probe.h"
#include "patch/tables.h"
#include "unit/unit.h"

#include <string.h>

enum { BYTES_IN_A_LINE = 1024 };

/* The linker keeps one copy of this group in each executable or shared library. The priority puts it before
 * the program's own constructors. */
static const char constructor[] =
    "\t.section .text.pa_announce,\"axG\",@progbits,pa_announce,comdat\n"
    "\t.weak pa_announce\n\t.hidden pa_announce\n\t.type pa_announce,@function\n"
    "\t.hidden __start_" PA_MAP_SECTION "\n\t.hidden __stop_" PA_MAP_SECTION "\n"
    "pa_announce:\n"
    "\t.cfi_startproc\n"
    "\tendbr64\n"
    "\tleaq __start_" PA_MAP_SECTION "(%rip),%rdi\n"
    "\tleaq __stop_" PA_MAP_SECTION "(%rip),%rsi\n"
    "\tjmp *pa_register@GOTPCREL(%rip)\n"
    "\t.cfi_endproc\n"
    "\t.size pa_announce,.-pa_announce\n"
    "\t.section .init_array.00100,\"awG\",@init_array,pa_announce,comdat\n"
    "\t.balign 8\n"
    "\t.quad pa_announce\n";

static void append_bytes(GString *text, const guint8 *bytes, gsize size)
{
    for (gsize start = 0; start < size; start += BYTES_IN_A_LINE) {
        g_string_append(text, "\t.ascii \"");
        for (gsize i = start; i < MIN(size, start + BYTES_IN_A_LINE); i++) {
            guint8 byte = bytes[i];
            const char octal[] = {'\\', (char)('0' + (byte >> 6)), (char)('0' + (byte >> 3 & 7)),
                                  (char)('0' + (byte & 7))};
            if (g_ascii_isprint(byte) && byte != '"' && byte != '\\')
                g_string_append_c(text, (char)byte);
            else
                g_string_append_len(text, octal, sizeof octal);
        }
        g_string_append(text, "\"\n");
    }
}

/* The text is left out: it can name temporary files, and the map describes every instruction that is
 * measured. */
static guint64 hash_of(PaMap *map)
{
    guint8 digest[32];
    gsize size, digest_size = sizeof digest;
    guint64 id;
    map->id = 0;
    g_autoptr(GBytes) encoded = map_encode(map);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    const guint8 *bytes = g_bytes_get_data(encoded, &size);
    g_checksum_update(checksum, bytes, (gssize)size);
    g_checksum_get_digest(checksum, digest, &digest_size);
    memcpy(&id, digest, sizeof id);
    return id;
}

void unit_embed(GString *text, PaMap *map)
{
    gsize size;
    map->id = hash_of(map);
    g_autoptr(GBytes) encoded = map_encode(map);
    const guint8 *bytes = g_bytes_get_data(encoded, &size);
    /* The flag R keeps the map from --gc-sections. */
    g_string_append(text, "\n\t.att_syntax\n\t.section " PA_MAP_SECTION
                          ",\"aR\",@progbits\n\t.balign 8\n" TABLES_MAP_LABEL ":\n");
    append_bytes(text, bytes, size);
    g_string_append(text, constructor);
}
