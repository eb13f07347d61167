#include "assembly/bitcode.h"

#include <string.h>

#define SYMBOL ".Lllvm.embedded.module"

/* LLVM writes a byte as itself, as an escape of C with one letter, or as three octal digits. Unlike
 * g_strcompress(), this keeps zeros. */
static GString *unescape(const char *at, const char *end)
{
    GString *bytes = g_string_sized_new((gsize)(end - at));
    while (at < end && *at != '"') {
        char byte = *at++;
        if (byte == '\\' && g_ascii_isdigit(*at)) {
            byte = (char)((at[0] & 7) << 6 | (at[1] & 7) << 3 | (at[2] & 7));
            at += 3;
        } else if (byte == '\\') {
            static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
            const char *letter = strchr(letters, *at);
            byte = letter ? meanings[letter - letters] : *at;
            at++;
        }
        g_string_append_c(bytes, byte);
    }
    return bytes;
}

/* Where `word` next starts in the text, from `at` on; NULL if it does not, or if `at` is NULL. */
static const char *find(const GString *text, const char *at, const char *word)
{
    return at ? memmem(at, text->len - (gsize)(at - text->str), word, strlen(word)) : NULL;
}

/* The lines are .type, .section, the label, .ascii or .asciz, .size, and an empty one. */
GString *bitcode_take(GString *text)
{
    const char *first = find(text, text->str, "\n\t.type\t" SYMBOL ",");
    const char *data = find(text, find(text, first, "\n" SYMBOL ":"), "\n\t.asci");
    const char *quote = find(text, data, "\"");
    const char *size = find(text, quote, "\n\t.size\t" SYMBOL ",");
    const char *last = find(text, size, "\n\n");
    if (!last)
        return NULL;
    GString *bytes = unescape(quote + 1, size);
    if (g_str_has_prefix(data, "\n\t.asciz"))
        g_string_append_c(bytes, '\0');
    g_string_erase(text, first + 1 - text->str, last + 1 - first);
    return bytes;
}
