#include "driver/reach.h"

#include "object/origins.h"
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

gboolean reach_has_object(const Job *job, const char *path)
{
    g_autoptr(ObjectImage) image = image_open(path, NULL);
    if (image && !image_has_code(image))
        return FALSE;
    g_autoptr(GPtrArray) files = image ? origins_list_files(image) : NULL;
    for (guint i = 0; files && i < files->len; i++)
        if (reach_has_file(job, paths_resolve(job->paths, files->pdata[i])))
            return TRUE;
    return !files;
}

gboolean reach_is_main_source(const char *path)
{
    const char *dot = strrchr(path, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot + 1 : "", -1);
    return words_match(extension,
                       LIST("c", "cc", "cpp", "cxx", "c++", "f", "for", "f77", "f90", "f95", "f03", "f08"));
}

/* The file that a directive names, be it an #include, a line marker or Fortran's `include`; or NULL. */
static char *read_named_file(const char *line)
{
    line += strspn(line, " \t");
    if (*line != '#' && g_ascii_strncasecmp(line, "include", strlen("include")) != 0)
        return NULL;
    const char *quote = line + strcspn(line, "\"'<\n");
    return *quote && *quote != '\n' ? g_strndup(quote + 1, strcspn(quote + 1, "\"'>\n")) : NULL;
}

typedef struct {
    const Job *job;
    Words *waiting;   /* the files to read */
    GHashTable *seen; /* those that have been among them */
} Search;

static gboolean visit(Search *search, const char *folder, const char *name)
{
    g_autofree char *beside = g_canonicalize_filename(name, folder);
    const char *path =
        paths_resolve(search->job->paths, g_file_test(beside, G_FILE_TEST_EXISTS) ? beside : name);
    if (!g_hash_table_add(search->seen, (gpointer)path))
        return FALSE;
    words_add(search->waiting, LIST(path));
    return reach_has_file(search->job, path);
}

static gboolean visit_named_files(Search *search, const char *path)
{
    g_autofree char *text = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
        return FALSE;
    g_autofree char *folder = g_path_get_dirname(path);
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        g_autofree char *name = read_named_file(line);
        if (name && visit(search, folder, name))
            return TRUE;
    }
    return FALSE;
}

static gboolean may_name_header(const GArray *ranges)
{
    for (guint i = 0; i < ranges->len; i++)
        if (!reach_is_main_source(PA_AT(ranges, PaRange, i)->file))
            return TRUE;
    return FALSE;
}

/* Unity builds include sources, and generated or preprocessed files name theirs in line markers, so the
 * source is always read. Headers are followed through the -I folders, whatever condition they stand under. */
gboolean reach_is_likely(const Job *job, const Words *command)
{
    const char *source = job->map->source;
    if (reach_has_file(job, source) || !g_file_test(source, G_FILE_TEST_IS_REGULAR))
        return TRUE;
    g_autoptr(Words) waiting = words_new(NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Search search = {job, waiting, seen};
    const char *forced = words_value(command, "-include ");
    if ((forced && visit(&search, job->map->directory, forced)) || visit_named_files(&search, source))
        return TRUE;
    gboolean deep = may_name_header(job->map->ranges);
    for (guint i = 0; deep && i < waiting->len; i++)
        if (visit_named_files(&search, WORD(waiting, i)))
            return TRUE;
    return FALSE;
}
