#include "model/clean.h"

enum { NOT_A_CHARACTER = 0xfffe, BYTE_ORDER_SWAPPED = 0xffff };

static gboolean is_printable(gunichar c)
{
    return c == '\t' || !(g_unichar_iscntrl(c) || c == NOT_A_CHARACTER || c == BYTE_ORDER_SWAPPED);
}

gboolean clean_already(const char *text, gsize length)
{
    const char *end = text + length;
    while (text < end && (g_ascii_isprint(*text) || *text == '\t'))
        text++;
    if (text < end && !g_utf8_validate_len(text, end - text, NULL))
        return FALSE;
    for (; text < end; text = g_utf8_next_char(text))
        if (!is_printable(g_utf8_get_char(text)))
            return FALSE;
    return TRUE;
}

char *clean_text(const char *text, gsize length)
{
    if (clean_already(text, length))
        return g_strndup(text, length);
    gboolean utf8 = g_utf8_validate_len(text, length, NULL);
    GString *clean = g_string_sized_new(length);
    for (const char *next = text; next < text + length; next = utf8 ? g_utf8_next_char(next) : next + 1) {
        gunichar c = utf8 ? g_utf8_get_char(next) : (guchar)*next;
        g_string_append_unichar(clean, is_printable(c) ? c : ' ');
    }
    return g_string_free(clean, FALSE);
}
