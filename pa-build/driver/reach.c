#include "driver/reach.h"

#include "ranges/ranges.h"

#include <string.h>

gboolean reach_has_file(const Job *job, const char *path)
{
    const GArray *ranges = job->map->ranges;
    if (!job->map->ranges_file || !*job->map->ranges_file || job->map->with_functions)
        return TRUE;
    for (guint i = 0; i < ranges->len; i++)
        if (ranges_match_file(PA_AT(ranges, PaRange, i), path))
            return TRUE;
    return FALSE;
}

/* The next quoted string before `end`, with its escapes undone; or NULL. */
static char *read_string(const char **cursor, const char *end)
{
    const char *start = memchr(*cursor, '"', (size_t)(end - *cursor));
    if (!start)
        return NULL;
    const char *stop = ++start;
    while (stop < end && *stop != '"')
        stop += *stop == '\\' ? 2 : 1;
    if (stop >= end)
        return NULL;
    *cursor = stop + 1;
    g_autofree char *escaped = g_strndup(start, (gsize)(stop - start));
    return g_strcompress(escaped);
}

/* The directive is `.file [NUMBER] ["FOLDER"] "NAME"`. */
static gboolean wants_directive(const Job *job, const char *cursor, const char *end)
{
    g_autofree char *first = read_string(&cursor, end);
    g_autofree char *second = read_string(&cursor, end);
    if (!first)
        return FALSE;
    g_autofree char *name = second && *second != '/' && *first ? g_build_filename(first, second, NULL)
                                                               : g_strdup(second ? second : first);
    return reach_has_file(job, paths_resolve(job->paths, name));
}

gboolean reach_has_assembly(const Job *job, const char *path)
{
    static const char directive[] = "\t.file";
    if (reach_has_file(job, job->map->source ? job->map->source : ""))
        return TRUE;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    const char *cursor = file ? g_mapped_file_get_contents(file) : NULL;
    if (!cursor)
        return FALSE;
    const char *end = cursor + g_mapped_file_get_length(file);
    while ((cursor = memmem(cursor, (size_t)(end - cursor), directive, sizeof directive - 1))) {
        const char *line_end = memchr(cursor, '\n', (size_t)(end - cursor));
        if (!line_end)
            break;
        if (wants_directive(job, cursor, line_end))
            return TRUE;
        cursor = line_end;
    }
    return FALSE;
}

gboolean reach_has_headers(const Job *job, const char *path)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return TRUE;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *name = g_strcompress(*line);
        if (*name && reach_has_file(job, paths_resolve(job->paths, name)))
            return TRUE;
    }
    return FALSE;
}

static gboolean names_main_source(const PaRange *range)
{
    const char *dot = strrchr(range->file, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot + 1 : "", -1);
    return words_match(extension,
                       LIST("c", "cc", "cpp", "cxx", "c++", "f", "for", "f77", "f90", "f95", "f03", "f08"));
}

/* Unity builds include sources, and generated or preprocessed files name theirs in line markers. */
static gboolean mentions_range(const Job *job, const char *text, gsize size)
{
    g_autofree char *folder = g_path_get_dirname(job->map->source);
    g_autoptr(GRegex) directive = g_regex_new("^[ \t]*(?:#|include)[^\"'<\n]*[\"'<]([^\"'>\n]+)",
                                              G_REGEX_MULTILINE | G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(directive, text, (gssize)size, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *beside = g_canonicalize_filename(name, folder);
        if (reach_has_file(job, beside) || reach_has_file(job, paths_resolve(job->paths, name)))
            return TRUE;
    }
    return FALSE;
}

gboolean reach_is_likely(const Job *job)
{
    const PaMap *map = job->map;
    if (reach_has_file(job, map->source) || !g_file_test(map->source, G_FILE_TEST_IS_REGULAR))
        return TRUE;
    for (guint i = 0; i < map->ranges->len; i++)
        if (!names_main_source(PA_AT(map->ranges, PaRange, i)))
            return TRUE;
    g_autofree char *text = NULL;
    gsize size = 0;
    return !g_file_get_contents(map->source, &text, &size, NULL) || mentions_range(job, text, size);
}
