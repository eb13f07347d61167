/* A command line as a list of interned strings. */
#ifndef PA_DRIVER_WORDS_H
#define PA_DRIVER_WORDS_H

#include <glib.h>

/* A GArray of const char *, which ends with NULL. */
typedef GArray Words;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Words, g_array_unref)

#define WORD(words, index) g_array_index(words, const char *, index)
#define WORDS_VECTOR(words) ((const char *const *)(gconstpointer)(words)->data)

/* A list of strings that ends with NULL. */
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* `vector` may be NULL. */
Words *words_new(const char *const *vector);
Words *words_copy(const Words *words);

/* The words of text that is quoted as for a shell; none if it is NULL or malformed. */
Words *words_parse(const char *text);
char *words_quote(const Words *words);

/* A copy with the contents of each response file in place of its @FILE. */
Words *words_expand(const Words *words);

void words_add(Words *words, const char *const *vector);
void words_insert(Words *words, guint index, const char *const *vector);
void words_set(Words *words, guint index, const char *word);

/* Adds one word, made of `option` and `value`. */
void words_add_joined(Words *words, const char *option, const char *value);

/* A pattern is a word, or a prefix and '*'. One that ends with a space is an option whose value is the next
 * word. */
gboolean words_match(const char *word, const char *const *patterns);

/* The index of the last word that matches, or 0: the program's name is never looked at. */
guint words_find(const Words *words, const char *const *patterns);

/* The value of the last option that matches, be it the next word or the rest after the prefix; or NULL. */
const char *words_value(const Words *words, const char *pattern);

/* Gives the last such option another value, or adds it. */
void words_set_value(Words *words, const char *option, const char *value);

/* Remove the options that match, or add them to `target`; with their values. */
void words_remove(Words *words, const char *const *patterns);
void words_pick(Words *target, const Words *words, const char *const *patterns);

/* The program's name without its folder. */
const char *words_program(const Words *words);

/* The interned, real path of the file that a command with this first word runs; or NULL. */
const char *words_locate(const char *program);

#endif
