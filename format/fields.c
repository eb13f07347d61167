#include "format/fields.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

GStrv fields_read_lines(const char *path, GError **error)
{
    g_autofree char *text = g_malloc(FIELDS_MOST_BYTES + 2);
    FILE *file = fopen(path, "re");
    gsize size = file ? fread(text, 1, FIELDS_MOST_BYTES + 1, file) : 0;
    int failure = !file || ferror(file) ? errno : 0;

    if (file)
        fclose(file);
    text[size] = '\0';
    if (failure)
        g_set_error(error, FIELDS_ERROR, 0, "%s: cannot be read: %s", path, g_strerror(failure));
    else if (size > FIELDS_MOST_BYTES)
        g_set_error(error, FIELDS_ERROR, 0, "%s: is larger than the limit of 1 MiB", path);
    else if (strlen(text) < size)
        g_set_error(error, FIELDS_ERROR, 0,
                    "%s:1: has NUL bytes, as UTF-16 or a workbook has; save it as UTF-8 text", path);
    else
        return g_regex_split_simple("\r*\n|\r", text, G_REGEX_RAW, 0);
    return NULL;
}

/* The length of `word` if `text` starts with it, else 0. */
static gsize starts_with(const char *text, const char *word)
{
    return strncmp(text, word, strlen(word)) == 0 ? strlen(word) : 0;
}

/* The length of the blank at `text`, or 0. Byte order marks and the like count, as they cannot be seen. */
static gsize blank_at(const char *text, gboolean tabs)
{
    gunichar character = g_utf8_get_char_validated(text, -1);

    if (!*text || character > 0x10ffff || (character == '\t' && !tabs))
        return 0;
    gboolean blank = g_unichar_isspace(character) || g_unichar_type(character) == G_UNICODE_FORMAT ||
                     character == 0x1a; /* DOS ends a file with it */
    return blank ? g_utf8_next_char(text) - text : 0;
}

static const char *skip_blanks(const char *text, gboolean tabs)
{
    for (gsize length; (length = blank_at(text, tabs));)
        text += length;
    return text;
}

static gboolean is_separator(char byte, gboolean at_blanks)
{
    return byte == ',' || byte == ';' || (byte == '\t' && !at_blanks);
}

/* Reads a field that opens with a quote, in which a doubled quote stands for one. Returns `text` if none
 * opens there, and NULL if it never closes. */
static const char *take_quoted(const char *text, GString *field)
{
    static const char *const quotes[][2] = {
        {"\"", "\""}, {"'", "'"}, {"\u201c", "\u201d"}, {"\u2018", "\u2019"}};

    for (guint i = 0; i < G_N_ELEMENTS(quotes); i++) {
        const char *close = quotes[i][1];
        if (!starts_with(text, quotes[i][0]))
            continue;
        for (text += strlen(quotes[i][0]); *text; g_string_append_c(field, *text++)) {
            gsize length = starts_with(text, close);
            text += length;
            if (length && !starts_with(text, close))
                return text;
        }
        return NULL;
    }
    return text;
}

static const char *take_plain(const char *text, gboolean at_blanks, GString *field)
{
    while (*text && !is_separator(*text, at_blanks)) {
        const char *next = skip_blanks(text, at_blanks);
        if (next > text && (at_blanks || !*next || *next == '#' || is_separator(*next, at_blanks)))
            break;
        next = MAX(next, text + 1);
        g_string_append_len(field, text, next - text);
        text = next;
    }
    return text;
}

GStrv fields_split(const char *line, gboolean at_blanks, GError **error)
{
    g_autoptr(GPtrArray) fields = g_ptr_array_new_with_free_func(g_free);
    guint filled = 0;

    for (line = skip_blanks(line, at_blanks); *line && *line != '#'; line = skip_blanks(line, at_blanks)) {
        g_autoptr(GString) field = g_string_new(NULL);
        const char *end = take_quoted(line, field);
        if (!end) {
            g_set_error(error, FIELDS_ERROR, 0, "a quote is not closed");
            return NULL;
        }
        /* A spreadsheet quotes a comment that has a comma in it. */
        if (fields->len == 0 && g_str_has_prefix(field->str, "#"))
            break;
        if (end == line)
            end = take_plain(line, at_blanks, field);
        line = skip_blanks(end, at_blanks);
        if (*line && *line != '#' && !is_separator(*line, at_blanks) && (line == end || !at_blanks)) {
            g_set_error(error, FIELDS_ERROR, 0, "text follows a closing quote");
            return NULL;
        }
        line += is_separator(*line, at_blanks);
        g_ptr_array_add(fields, g_strdup(g_strstrip(field->str)));
        filled = *field->str ? fields->len : filled;
    }
    g_ptr_array_set_size(fields, (gint)filled);
    g_ptr_array_add(fields, NULL);
    return (GStrv)g_ptr_array_free(g_steal_pointer(&fields), FALSE);
}
