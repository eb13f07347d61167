#include "driver/words.h"

#include <libiberty/libiberty.h>
#include <string.h>

Words *words_new(const char *const *vector)
{
    Words *words = g_array_sized_new(TRUE, TRUE, sizeof(const char *), 16);
    words_add(words, vector);
    return words;
}

Words *words_copy(const Words *words)
{
    return words_new(WORDS_VECTOR(words));
}

Words *words_parse(const char *text)
{
    g_auto(GStrv) vector = NULL;
    if (text)
        g_shell_parse_argv(text, NULL, &vector, NULL);
    return words_new((const char *const *)vector);
}

char *words_quote(const Words *words)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < words->len; i++) {
        const char *word = WORD(words, i);
        gboolean plain = *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./:=@_")];
        g_autofree char *quoted = plain ? g_strdup(word) : g_shell_quote(word);
        g_string_append_printf(text, i ? " %s" : "%s", quoted);
    }
    return g_string_free(text, FALSE);
}

Words *words_expand(const Words *words)
{
    int count = (int)words->len;
    char **original = (char **)(gpointer)words->data;
    char **vector = original;
    expandargv(&count, &vector);
    Words *expanded = words_new((const char *const *)vector);
    if (vector != original)
        freeargv(vector);
    return expanded;
}

void words_insert(Words *words, guint index, const char *const *vector)
{
    guint count = vector ? g_strv_length((char **)vector) : 0;
    g_array_insert_vals(words, index, vector, count);
    for (guint i = 0; i < count; i++)
        words_set(words, index + i, vector[i]);
}

void words_add(Words *words, const char *const *vector)
{
    words_insert(words, words->len, vector);
}

void words_set(Words *words, guint index, const char *word)
{
    WORD(words, index) = g_intern_string(word);
}

void words_add_joined(Words *words, const char *option, const char *value)
{
    g_autofree char *word = g_strconcat(option, value, NULL);
    words_add(words, LIST(word));
}

/* How many words the option takes up if it matches, else 0. */
static guint match_width(const char *word, const char *const *patterns)
{
    for (; *patterns; patterns++) {
        const char *pattern = *patterns;
        size_t stem = strlen(pattern) - 1;
        if (strncmp(word, pattern, stem) != 0)
            continue;
        if (pattern[stem] == ' ' && !word[stem])
            return 2;
        if (pattern[stem] == '*' || strcmp(word, pattern) == 0)
            return 1;
    }
    return 0;
}

gboolean words_match(const char *word, const char *const *patterns)
{
    return match_width(word, patterns) > 0;
}

guint words_find(const Words *words, const char *const *patterns)
{
    for (guint i = words->len; i > 1; i--)
        if (words_match(WORD(words, i - 1), patterns))
            return i - 1;
    return 0;
}

const char *words_value(const Words *words, const char *pattern)
{
    guint index = words_find(words, LIST(pattern));
    if (!index)
        return NULL;
    return g_str_has_suffix(pattern, " ") ? WORD(words, index + 1) : WORD(words, index) + strlen(pattern) - 1;
}

void words_set_value(Words *words, const char *option, const char *value)
{
    guint index = words_find(words, LIST(option));
    if (index && index + 1 < words->len)
        words_set(words, index + 1, value);
    else
        words_add(words, LIST(option, value));
}

void words_remove(Words *words, const char *const *patterns)
{
    guint kept = 1;
    for (guint i = 1; i < words->len;) {
        guint width = match_width(WORD(words, i), patterns);
        if (!width)
            WORD(words, kept++) = WORD(words, i);
        i += MAX(width, 1);
    }
    g_array_set_size(words, kept);
}

void words_pick(Words *target, const Words *words, const char *const *patterns)
{
    for (guint i = 1; i < words->len;) {
        guint width = match_width(WORD(words, i), patterns);
        g_array_append_vals(target, &WORD(words, i), MIN(width, words->len - i));
        i += MAX(width, 1);
    }
}

const char *words_program(const Words *words)
{
    const char *slash = strrchr(WORD(words, 0), '/');
    return slash ? slash + 1 : WORD(words, 0);
}

const char *words_locate(const char *program)
{
    g_autofree char *found = g_find_program_in_path(program);
    g_autofree char *real = found ? realpath(found, NULL) : NULL;
    return g_intern_string(real);
}
