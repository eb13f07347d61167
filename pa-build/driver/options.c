#include "driver/options.h"

#include "driver/install.h"
#include "driver/session.h"
#include "format/files.h"
#include "ranges/ranges.h"

#include <string.h>
#include <unistd.h>

#define EXPORTED "PA_BUILD_OPTIONS"

G_GNUC_PRINTF(2, 3) static gboolean refuse(GError **error, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_propagate_error(error, g_error_new_valist(DRIVER_ERROR, 2, format, values));
    va_end(values);
    return FALSE;
}

/* Reads one option, and moves `*next` past it. */
static gboolean read_option(Options *options, const char *const **next, GError **error)
{
    const char *compiler = NULL;
    const struct {
        const char *name;
        const char **value;
        gboolean *flag;
    } known[] = {
        {"--ranges", &options->ranges, NULL},   {"-pa_range", &options->ranges, NULL},
        {"--table", &options->table, NULL},     {"--data-dir", &options->data_dir, NULL},
        {"--compiler", &compiler, NULL},        {"--functions", NULL, &options->functions},
        {"--verbose", NULL, &options->verbose}, {"--help", NULL, &options->help},
        {"-h", NULL, &options->help},           {"--version", NULL, &options->version},
        {"--step", NULL, &options->step},
    };
    const char *word = *(*next)++;
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (strlen(known[i].name) != length || strncmp(word, known[i].name, length) != 0)
            continue;
        if (known[i].flag) {
            *known[i].flag = TRUE;
            return !word[length] || refuse(error, "%s takes no value", known[i].name);
        }
        const char *value = word[length] ? word + length + 1 : *(*next)++;
        if (!value || !*value)
            return refuse(error, "%s needs a value", known[i].name);
        *known[i].value = g_intern_string(value);
        if (compiler)
            words_add(options->command, LIST(compiler));
        return TRUE;
    }
    return refuse(error, "unknown option %s; see pa-build --help", word);
}

/* Reads up to the compiler, through further pa-builds and other launchers. Those that compile elsewhere or
 * from a cache would bypass the probes, so they are dropped; ccache is put back in front later. */
static gboolean read_front(Options *options, const char *const *next, GError **error)
{
    while (*next && !options->command->len) {
        g_autofree char *name = g_path_get_basename(*next);
        if (g_str_equal(*next, "--") || words_match(name, LIST("pa-build", "sccache", "distcc", "icecc")))
            next++;
        else if (g_str_equal(name, "ccache"))
            options->cache = g_intern_string(*next++);
        else if (**next != '-')
            break;
        else if (!read_option(options, &next, error))
            return FALSE;
    }
    words_add(options->command, next);
    return TRUE;
}

static gboolean take_ranges_argument(Options *options, GError **error)
{
    const char *const *spellings = LIST("-pa_range ", "-pa_range=*");
    g_autoptr(Words) expanded = words_expand(options->command);
    guint index = words_find(expanded, spellings);
    if (!index)
        return TRUE;
    const char *const *next = WORDS_VECTOR(expanded) + index;
    if (!read_option(options, &next, error))
        return FALSE;
    words_remove(options->command, spellings);
    g_autoptr(Words) rest = words_expand(options->command);
    if (words_find(rest, spellings)) {
        words_remove(rest, spellings);
        g_array_unref(options->command);
        options->command = g_steal_pointer(&rest);
    }
    return TRUE;
}

static gboolean import(Options *options, GError **error)
{
    g_autoptr(Words) exported = words_parse(g_getenv(EXPORTED));
    for (const char *const *next = WORDS_VECTOR(exported); *next;)
        if (!read_option(options, &next, error))
            return FALSE;
    return TRUE;
}

Options *options_parse(const char *const *arguments, GError **error)
{
    g_autoptr(Options) options = g_new0(Options, 1);
    options->command = words_new(NULL);
    if (!read_front(options, arguments, error))
        return NULL;
    if (options->help || options->version)
        return g_steal_pointer(&options);
    if (!options->command->len) {
        refuse(error, "no compiler is named; see pa-build --help");
        return NULL;
    }
    gboolean read = options->step ? import(options, error) : take_ranges_argument(options, error);
    return read ? g_steal_pointer(&options) : NULL;
}

void options_free(Options *options)
{
    g_array_unref(options->command);
    g_free(options);
}

void options_spell(const Options *options, Words *words)
{
    if (options->ranges)
        words_add_joined(words, "--ranges=", options->ranges);
    if (options->table)
        words_add_joined(words, "--table=", options->table);
    if (options->data_dir)
        words_add_joined(words, "--data-dir=", options->data_dir);
    if (options->functions)
        words_add(words, LIST("--functions"));
    if (options->verbose)
        words_add(words, LIST("--verbose"));
}

void options_export(const Options *options)
{
    g_autoptr(Words) words = words_new(NULL);
    options_spell(options, words);
    g_autofree char *text = words_quote(words);
    g_setenv(EXPORTED, text, TRUE);
}

gboolean options_are_exported(void)
{
    return g_getenv(EXPORTED) != NULL;
}

static const char *absolute(const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    return g_intern_string(whole);
}

static gboolean read_table(PaMap *map, const char *table, GError **error)
{
    g_autoptr(Words) names = install_list_tables();
    map->table = table;
    if (g_strv_contains(WORDS_VECTOR(names), table))
        return TRUE;
    if (access(table, R_OK) != 0) {
        g_autofree char *known = g_strjoinv(", ", (char **)WORDS_VECTOR(names));
        return refuse(error, "--table %s: neither a file that can be read nor an installed table (%s)", table,
                      known);
    }
    g_autoptr(GError) cause = NULL;
    g_autofree char *text = files_read_table(table, &cause);
    if (!text)
        return refuse(error, "--table %s", cause->message);
    map->table = absolute(table);
    map->table_text = g_intern_string(text);
    return TRUE;
}

PaMap *options_new_map(const Options *options, GError **error)
{
    g_autoptr(PaMap) map = map_new();
    map->directory = absolute(".");
    map->with_functions = options->functions;
    if (options->table && !read_table(map, options->table, error))
        return NULL;
    if (options->ranges) {
        map->ranges_file = absolute(options->ranges);
        if (!ranges_read(map->ranges, options->ranges, error))
            return NULL;
    }
    return g_steal_pointer(&map);
}
