#include "driver/cache.h"

#include "driver/install.h"
#include "driver/session.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

gboolean cache_hand_over(const Options *options, GError **error)
{
    g_autoptr(Words) command = words_new(LIST(options->cache, install_program()));
    options_spell(options, command);
    /* ccache would take a word that names a file for a second source. */
    words_add_joined(command, "--compiler=", WORD(options->command, 0));
    words_add(command, WORDS_VECTOR(options->command) + 1);
    /* ccache tells compilers apart by name, to keep their colours. Its depend mode would not preprocess. */
    const char *name = words_program(options->command);
    if (strstr(name, "clang") || strstr(name, "gcc") || strstr(name, "g++"))
        g_setenv("CCACHE_COMPILERTYPE", strstr(name, "clang") ? "clang" : "gcc", FALSE);
    g_setenv("CCACHE_NODEPEND", "1", TRUE);
    g_unsetenv("CCACHE_DEPEND");
    return session_hand_over(command, error);
}

gboolean cache_is_calling(void)
{
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", getppid());
    g_autofree char *parent = g_file_read_link(link, NULL);
    return parent && g_str_has_suffix(parent, "/ccache");
}

static void add_text(GChecksum *sum, const char *text)
{
    g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

/* The map holds columns and a hash of each source, so a change to a comment or to spacing counts too. */
static void add_sources(GChecksum *sum, const char *text)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) marker = g_regex_new("^# \\d+ \"(.*)\"", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(marker, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *escaped = g_match_info_fetch(match, 1);
        if (!g_hash_table_add(seen, g_strdup(escaped)))
            continue;
        g_autofree char *path = g_strcompress(escaped);
        g_autofree char *contents = NULL;
        gsize size = 0;
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &contents, &size, NULL))
            g_checksum_update(sum, (const guchar *)contents, (gssize)size);
    }
}

/* ccache checks the size and time of pa-build, which it takes for the compiler. */
static void add_compiler(GChecksum *sum, const char *name)
{
    g_autofree char *path = g_find_program_in_path(name);
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return;
    g_autofree char *identity =
        g_strdup_printf("%jd %jd", (intmax_t)status.st_size, (intmax_t)status.st_mtime);
    add_text(sum, identity);
}

gboolean cache_preprocess(const Options *options, GError **error)
{
    g_autoptr(PaMap) map = options_new_map(options, error);
    g_autoptr(Session) session = map ? session_new(FALSE, error) : NULL;
    if (!session)
        return FALSE;
    const char *output = words_value(options->command, "-o ");
    Streams streams = {.output = output ? NULL : session_file(session, ".i")};
    g_autofree char *text = NULL;
    if (!session_run(session, options->command, &streams, error) ||
        !g_file_get_contents(output ? output : streams.output, &text, NULL, error))
        return FALSE;

    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    g_autoptr(GBytes) settings = map_encode(map);
    g_checksum_update(sum, g_bytes_get_data(settings, NULL), (gssize)g_bytes_get_size(settings));
    add_compiler(sum, WORD(options->command, 0));
    add_sources(sum, text);
    /* A header that cannot be read keeps ccache from its direct mode, in which it would not ask again. */
    g_autofree char *lines = g_strdup_printf("\n# 1 \"/dev/null/pa-build-%s\"\n", g_checksum_get_string(sum));
    return (output || files_copy(streams.output, "-", error)) &&
           files_write(output ? output : "-", lines, strlen(lines), TRUE, error);
}
