#include "text/text.h"

#include <string.h>

enum { TAB_WIDTH = 8, PAGE_WIDTH = 110, REPLACEMENT = 0xFFFD };

static gboolean is_plain(char c)
{
    return c >= ' ' && c <= '~';
}

/* Format characters include the overrides of direction, which could make code read as other code. */
static gunichar next_character(const char **text)
{
    gunichar c = g_utf8_get_char_validated(*text, -1);
    if (!g_unichar_validate(c)) {
        ++*text;
        return REPLACEMENT;
    }
    *text = g_utf8_next_char(*text);
    if (g_unichar_isspace(c))
        return ' ';
    gboolean hidden = g_unichar_iscntrl(c) || g_unichar_type(c) == G_UNICODE_FORMAT;
    return hidden || c == 0xFFFE || c == 0xFFFF ? REPLACEMENT : c;
}

guint text_append(GString *out, const char *text, guint limit)
{
    guint width = 0;
    /* Combining marks have no width, so the bytes need a bound of their own. */
    gsize byte_limit = out->len + 4 * (gsize)limit;
    while (*text && width < limit && out->len < byte_limit) {
        guint run = 0;
        while (is_plain(text[run]) && width + run < limit)
            run++;
        if (run > 0) {
            g_string_append_len(out, text, run);
            text += run;
        } else if (*text == '\t') {
            run = TAB_WIDTH - width % TAB_WIDTH;
            text_pad(out, run);
            text++;
        } else {
            gunichar c = next_character(&text);
            g_string_append_unichar(out, c);
            run = g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
        }
        width += run;
    }
    if (*text) {
        g_string_append(out, "…");
        width++;
    }
    return width;
}

char *text_shorten(const char *text, guint limit)
{
    GString *out = g_string_new(NULL);
    text_append(out, text, G_MAXUINT / 8);
    glong length = g_utf8_strlen(out->str, -1);
    if (length > limit) {
        const char *from = g_utf8_offset_to_pointer(out->str, limit / 2);
        const char *to = g_utf8_offset_to_pointer(out->str, length - (limit - 1) / 2);
        gssize at = from - out->str;
        g_string_erase(out, at, to - from);
        g_string_insert(out, at, "…");
    }
    return g_string_free(out, FALSE);
}

void text_pad(GString *out, guint columns)
{
    g_string_set_size(out, out->len + columns);
    memset(out->str + out->len - columns, ' ', columns);
}

void text_end_line(GString *out)
{
    gsize length = out->len;
    while (length > 0 && out->str[length - 1] == ' ')
        length--;
    g_string_append_c(g_string_truncate(out, length), '\n');
}

void text_wrap(GString *out, const char *text, guint indent)
{
    gsize start = out->len;
    guint width = text_append(out, text, TEXT_PROSE_LIMIT), room = PAGE_WIDTH - MIN(indent, PAGE_WIDTH / 2);
    if (width > room) {
        g_auto(GStrv) words = g_strsplit(out->str + start, " ", -1);
        g_string_truncate(out, start);
        guint used = 0;
        for (char **word = words; *word; word++) {
            guint length = (guint)g_utf8_strlen(*word, -1);
            if (used > 0 && used + length > room) {
                text_end_line(out);
                text_pad(out, indent);
                used = 0;
            }
            g_string_append_c(g_string_append(out, *word), ' ');
            used += length + 1;
        }
    }
    text_end_line(out);
}
