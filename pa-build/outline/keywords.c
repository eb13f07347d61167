#include "outline/keywords.h"

#include "outline/span.h"

/* How far a keyword is looked for. */
enum { MOST_BYTES = 2000, MOST_LINES = 40 };

typedef struct {
    GMappedFile *file;
    GArray *lines; /* Span */
} Source;

struct Keywords {
    GHashTable *sources; /* interned path -> Source */
    GRegex *do_while, *loop, *continued, *continuing;
};

static void free_source(gpointer data)
{
    Source *source = data;
    g_clear_pointer(&source->file, g_mapped_file_unref);
    g_array_unref(source->lines);
    g_free(source);
}

Keywords *keywords_new(void)
{
    Keywords *keywords = g_new0(Keywords, 1);
    keywords->sources = g_hash_table_new_full(NULL, NULL, NULL, free_source);
    return keywords;
}

void keywords_free(Keywords *keywords)
{
    if (!keywords)
        return;
    g_hash_table_unref(keywords->sources);
    g_clear_pointer(&keywords->do_while, g_regex_unref);
    g_clear_pointer(&keywords->loop, g_regex_unref);
    g_clear_pointer(&keywords->continued, g_regex_unref);
    g_clear_pointer(&keywords->continuing, g_regex_unref);
    g_free(keywords);
}

/* Lines count from 1. Only a regular file is opened, since `#line` may name a pipe or a terminal. */
static const Span *get_line(Keywords *keywords, const char *path, guint line)
{
    Source *source = g_hash_table_lookup(keywords->sources, path);

    if (!source) {
        source = g_new0(Source, 1);
        source->lines = g_array_new(FALSE, FALSE, sizeof(Span));
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            source->file = g_mapped_file_new(path, FALSE, NULL);
        Span text = source->file ? span_of_file(source->file) : (Span){0};
        for (Span next; span_next_line(&text, &next);)
            g_array_append_val(source->lines, next);
        g_hash_table_insert(keywords->sources, (gpointer)path, source);
    }
    return line >= 1 && line <= source->lines->len ? &g_array_index(source->lines, Span, line - 1) : NULL;
}

/* `regex` caches the compiled pattern. */
static gboolean matches(GRegex **regex, const char *pattern, const Span *line)
{
    if (!*regex)
        *regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    return line && g_regex_match_full(*regex, line->at, (gssize)span_length(*line), 0, 0, NULL, NULL);
}

static gboolean is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

static gboolean follows_loop_keyword(const char *start, const char *parenthesis)
{
    Span word = {parenthesis, parenthesis};

    while (word.end > start && g_ascii_isspace(word.end[-1]))
        word.end--;
    for (word.at = word.end; word.at > start && is_word_byte(word.at[-1]);)
        word.at--;
    return (span_skip(&word, "while") || span_skip(&word, "for")) && span_length(word) == 0;
}

static OutlinePlace find_c_test(Keywords *keywords, const OutlinePlace *place)
{
    const Span *line = get_line(keywords, place->file, place->line);
    if (!line || place->column == 0 || place->column > span_length(*line))
        return (OutlinePlace){0};

    const char *start = get_line(keywords, place->file, 1)->at;
    const char *from = line->at + place->column - 1;
    guint number = place->line;
    guint closed = 0;
    for (const char *at = from; at > start && from - at < MOST_BYTES; at--) {
        if (at - start >= 2 && at[0] == '\'' && at[-2] == '\'')
            at -= at - start > 2 ? 2 : 1;
        else if (*at == '{' || *at == '}')
            break;
        else if (*at == '\n')
            line = get_line(keywords, place->file, --number);
        else if (*at == ')' && at != from)
            closed++;
        else if (*at == '(' && closed > 0)
            closed--;
        else if (*at == '(' && line && follows_loop_keyword(start, at))
            return (OutlinePlace){.file = place->file, .line = number, .column = at - line->at + 1};
    }
    return (OutlinePlace){0};
}

static OutlinePlace find_fortran_test(Keywords *keywords, const OutlinePlace *place)
{
    for (guint number = place->line; place->line - number < MOST_LINES; number--) {
        const Span *line = get_line(keywords, place->file, number);
        if (matches(&keywords->do_while, "(^|;)[\\s\\d]*(\\w+\\s*:\\s*)?do[\\s\\d,]*while\\s*[(&]", line))
            return (OutlinePlace){.file = place->file, .line = number, .column = 1};
        if (!matches(&keywords->continued, "&\\s*(!.*)?$", get_line(keywords, place->file, number - 1)) &&
            !matches(&keywords->continuing, "^ {5}[^\\s0a-z]", line))
            break;
    }
    return (OutlinePlace){0};
}

OutlinePlace keywords_find_test(Keywords *keywords, const OutlinePlace *place, gboolean fortran)
{
    if (!place)
        return (OutlinePlace){0};
    return fortran ? find_fortran_test(keywords, place) : find_c_test(keywords, place);
}

guint keywords_find_directed_loop(Keywords *keywords, const OutlinePlace *directive)
{
    for (guint number = directive->line; number - directive->line < MOST_LINES; number++)
        if (matches(&keywords->loop, "^[\\s\\d]*(for\\s*\\(|(\\w+\\s*:\\s*)?do\\b)",
                    get_line(keywords, directive->file, number)))
            return number;
    return 0;
}

const char *keywords_name_program(Keywords *keywords, const OutlinePlace *place)
{
    const Span *line = get_line(keywords, place->file, place->line);
    g_autoptr(GRegex) statement =
        g_regex_new("^[\\s\\d]*program\\s+([a-z][\\w$]*)", G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!line || !g_regex_match_full(statement, line->at, (gssize)span_length(*line), 0, 0, &match, NULL))
        return NULL;
    g_autofree char *name = g_match_info_fetch(match, 1), *lower = g_ascii_strdown(name, -1);
    return g_intern_string(lower);
}
