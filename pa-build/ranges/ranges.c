#include "ranges/ranges.h"

#include "format/fields.h"
#include "format/patterns.h"

#include <string.h>

typedef enum { ROW_NOTHING, ROW_HEADER, ROW_MODE, ROW_RANGE, ROW_BAD } RowKind;

static G_GNUC_PRINTF(2, 3) RowKind refuse(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(FIELDS_ERROR, 0, format, arguments));
    va_end(arguments);
    return ROW_BAD;
}

static gboolean find_mode(const char *word, guint *mode)
{
    static const struct {
        const char *word;
        PaMode mode;
    } modes[] = {
        {"all", PA_MODE_ALL},
        {"entire-loop-only", PA_MODE_ENTIRE},
        {"entire-only", PA_MODE_ENTIRE},
        {"entity-loop-only", PA_MODE_ENTIRE},
        {"entity-only", PA_MODE_ENTIRE},
        {"entry-only", PA_MODE_ENTIRE},
        {"main-loop-only", PA_MODE_MAIN},
        {"mod-loop-only", PA_MODE_MOD},
    };
    g_autofree char *valid = g_utf8_make_valid(word, -1);
    g_autofree char *plain = g_strdelimit(g_str_to_ascii(valid, "C"), "_ ", '-');

    for (guint i = 0; i < G_N_ELEMENTS(modes); i++) {
        if (g_ascii_strcasecmp(plain, modes[i].word) == 0) {
            *mode = modes[i].mode;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean looks_like_path(const char *field)
{
    return strpbrk(field, "./\\*?[") != NULL;
}

/* A row that starts with `*` is a mode, or a range with a glob. ROW_RANGE stands for the latter. */
static RowKind read_mode(GStrv fields, guint *mode, GError **error)
{
    g_autofree char *row = g_strjoinv(" ", fields);

    if (find_mode(g_strchug(row + 1), mode))
        return ROW_MODE;
    if (!fields[0][1] || looks_like_path(fields[0] + 1))
        return ROW_RANGE;
    if (find_mode(fields[0] + 1, mode))
        return refuse(error, "the mode '%s' must stand on a line of its own", fields[0]);
    return refuse(error, "'%.80s' is no mode; use *all, *entire-loop-only, *main-loop-only or *mod-loop-only",
                  fields[0]);
}

/* A spreadsheet may write 12 as "12.0". An empty field gives 0. */
static gboolean read_line_number(const char *field, const char *which, guint *line, GError **error)
{
    const char *point = strchr(field, '.');
    gboolean whole = point && point[1 + strspn(point + 1, "0")] == '\0' && strlen(point) < strlen(".000");
    g_autofree char *digits = whole ? g_strndup(field, point - field) : g_strdup(field);
    guint64 number = 0;

    if (*field && !g_ascii_string_to_unsigned(digits, 10, 1, G_MAXINT, &number, NULL)) {
        refuse(error, "the %s line, '%.80s', is not a whole number from 1 up", which, field);
        return FALSE;
    }
    *line = number;
    return TRUE;
}

static gboolean is_word(const char *field)
{
    return g_ascii_isalpha(*field) || g_unichar_isalpha(g_utf8_get_char_validated(field, -1));
}

static RowKind read_range(GStrv fields, PaRange *range, GError **error)
{
    guint count = g_strv_length(fields);
    const char *module = count > 1 && *fields[1] ? fields[1] : "*";

    /* A header. A row that names a file is none, so that a slip in it is not passed over. */
    if (count >= 4 && is_word(fields[0]) && is_word(fields[2]) && is_word(fields[3]) &&
        !looks_like_path(fields[0]) && is_word(fields[count - 1]))
        return ROW_HEADER;
    if (*fields[0] == '`')
        return refuse(error, "'%.80s' is Markdown, not a file", fields[0]);
    if (!*fields[0])
        return refuse(error, "the file is missing; write * for any file");
    if (g_regex_match_simple(":\\d+(-\\d+)?$", fields[0], G_REGEX_RAW, 0))
        return refuse(error, "'%.80s' has a line in the file's field; write FILE,*,FIRST,LAST", fields[0]);
    if (g_ascii_isdigit(*module))
        return refuse(error, "the module, '%.80s', is no name; write FILE,*,FIRST,LAST for any module",
                      module);
    if (strpbrk(module, "./ ") && !strstr(module, "operator"))
        return refuse(error, "the module, '%.80s', is no name; put a path with spaces in quotes", module);
    if (!read_line_number(count > 2 ? fields[2] : "", "first", &range->first_line, error) ||
        !read_line_number(count > 3 ? fields[3] : "", "last", &range->last_line, error))
        return ROW_BAD;
    if (count > 4)
        return refuse(error, "there are %u fields, where a range has file, module, first line and last line",
                      count);
    if (range->last_line && range->last_line < range->first_line)
        return refuse(error, "the last line, %u, comes before the first, %u", range->last_line,
                      range->first_line);
    range->file = g_intern_string(fields[0]);
    range->module = g_intern_string(module);
    return ROW_RANGE;
}

static RowKind read_row(const char *line, gboolean at_blanks, PaRange *range, GError **error)
{
    g_auto(GStrv) fields = fields_split(line, at_blanks, error);

    if (!fields)
        return ROW_BAD;
    /* Excel's hint "sep=;" is a field and its separator. */
    if (!fields[0] || (strcmp(fields[0], "sep=") == 0 && !fields[1]))
        return ROW_NOTHING;
    RowKind kind = fields[0][0] == '*' ? read_mode(fields, &range->mode, error) : ROW_RANGE;
    return kind == ROW_RANGE ? read_range(fields, range, error) : kind;
}

/* Blanks part fields, unless the row makes sense only as a spreadsheet writes it: with no quotes around a
 * path that has spaces, and two tabs around an empty field. */
static RowKind read_either_way(const char *line, PaRange *range, GError **error)
{
    g_autoptr(GError) failure = NULL;
    RowKind kind = read_row(line, TRUE, range, &failure);

    if (kind == ROW_BAD && strpbrk(line, ",;\t"))
        kind = read_row(line, FALSE, range, NULL);
    if (kind == ROW_BAD)
        g_propagate_error(error, g_steal_pointer(&failure));
    return kind;
}

gboolean ranges_read(GArray *ranges, const char *path, GError **error)
{
    g_auto(GStrv) lines = fields_read_lines(path, error);
    guint mode = PA_MODE_ALL;

    for (guint i = 0; lines && lines[i]; i++) {
        PaRange range = {.mode = mode, .row = i + 1, .cuts = -1};
        RowKind kind = read_either_way(lines[i], &range, error);
        if (kind == ROW_RANGE && ranges->len == RANGES_MOST)
            kind = refuse(error, "there are more ranges than the limit of %d", RANGES_MOST);
        if (kind == ROW_HEADER && ranges->len > 0 &&
            !looks_like_path(PA_AT(ranges, PaRange, ranges->len - 1)->file))
            kind = refuse(error, "the text above this header row is no range; put # before a title");
        if (kind == ROW_BAD) {
            g_prefix_error(error, "%s:%u: ", path, i + 1);
            return FALSE;
        }
        if (kind == ROW_MODE)
            mode = range.mode;
        if (kind == ROW_RANGE)
            g_array_append_val(ranges, range);
    }
    return lines != NULL;
}

gboolean ranges_match_file(const PaRange *range, const char *path)
{
    return patterns_match_file(range->file, path);
}

gboolean ranges_match_module(const PaRange *range, const char *name, const char *module, gboolean any_case)
{
    g_autofree char *qualified = *module ? g_strconcat(module, "::", name, NULL) : NULL;
    return patterns_match_name(range->module, qualified ? qualified : name, any_case);
}
