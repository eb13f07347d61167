#include "input/sources.h"

#include "input/root.h"
#include "model/clean.h"
#include "model/progress.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 4096 }; /* no output shows more of one */

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static GBytes *read_checked(const char *path, const PaFile *file)
{
    g_autoptr(GBytes) text = map_read_source(path);
    return text && map_hash_source(text) == file->hash ? g_steal_pointer(&text) : NULL;
}

/* Looks for each tail of the file's path under `root`, the longest first. `*cut` is where that tail starts.
 */
static GBytes *read_moved(const char *root, const PaFile *file, const char **cut)
{
    for (*cut = strchr(file->path, '/'); *cut; *cut = strchr(*cut + 1, '/')) {
        g_autofree char *path = g_build_filename(root, *cut, NULL);
        GBytes *text = read_checked(path, file);
        if (text)
            return text;
    }
    return NULL;
}

static gboolean built_under(const Profile *profile, const char *root)
{
    for (guint m = 0; m < profile->maps->len; m++) {
        const GArray *files = PA_AT(profile->maps, PaMap, m)->files;
        for (guint f = 0; f < files->len; f++)
            if (root_strip(root, PA_AT(files, PaFile, f)->path))
                return TRUE;
    }
    return FALSE;
}

static char *find_old_root(const Profile *profile, const char *root)
{
    for (guint m = 0; m < profile->maps->len; m++) {
        const GArray *files = PA_AT(profile->maps, PaMap, m)->files;
        for (guint f = 0; f < files->len; f++) {
            const PaFile *file = PA_AT(files, PaFile, f);
            const char *cut = NULL;
            g_autoptr(GBytes) text = read_moved(root, file, &cut);
            if (text)
                return g_strndup(file->path, MAX(cut - file->path, 1));
        }
    }
    return NULL;
}

gboolean sources_set_root(Profile *profile, const char *root, GError **error)
{
    g_autofree char *typed = g_canonicalize_filename(root, NULL);
    g_autofree char *real = realpath(root, NULL);
    int code = errno;
    g_autofree char *old = NULL;
    if (real && built_under(profile, real)) {
        old = g_steal_pointer(&real);
    } else if (built_under(profile, typed)) {
        old = g_steal_pointer(&typed);
    } else if (!real) {
        g_set_error(error, INPUT_ERROR, 0, "--source-root %s: %s", root, g_strerror(code));
        return FALSE;
    } else if (!(old = find_old_root(profile, real))) {
        profile_add_note(profile, root, "this source root holds none of the files that were compiled");
        return TRUE;
    }
    ProfileLine line = {g_intern_string(old)};
    g_array_set_size(profile->roots, 0);
    g_array_append_val(profile->roots, line);
    return TRUE;
}

static void add_line(GArray *lines, const char *start, const char *end)
{
    g_autofree char *text = clean_text(start, end - start);
    if (strlen(text) > LONGEST_LINE)
        *g_utf8_find_prev_char(text, text + LONGEST_LINE + 1) = '\0';
    ProfileLine line = {record_keep(text)};
    g_array_append_val(lines, line);
}

/* GCC and Clang end a line at LF, CRLF or a lone CR. */
void sources_split_lines(GArray *lines, const char *text, gsize size)
{
    const char *next = text;
    const char *end = size ? next + size : next;
    if (size >= strlen(BYTE_ORDER_MARK) && memcmp(next, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        next += strlen(BYTE_ORDER_MARK);
    while (next < end) {
        const char *start = next;
        while (next < end && *next != '\n' && *next != '\r')
            next++;
        add_line(lines, start, next);
        next += next + 1 < end && next[0] == '\r' && next[1] == '\n' ? 2 : 1;
    }
}

static ProfileSource read_source(const PaFile *file, const char *root)
{
    ProfileSource source;
    record_init(&profile_source_type, &source);
    source.path = file->path;
    source.hash = file->hash;
    const char *cut = NULL;
    g_autoptr(GBytes) text = read_checked(file->path, file);
    if (!text)
        text = read_moved(root ? root : ".", file, &cut);
    if (text) {
        source.state = SOURCE_KEPT;
        sources_split_lines(source.lines, g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    } else if (*file->hash && g_file_test(file->path, G_FILE_TEST_IS_REGULAR)) {
        source.state = SOURCE_CHANGED;
    }
    return source;
}

static void want(gboolean *wanted, gint file)
{
    if (file >= 0)
        wanted[file] = TRUE;
}

static gboolean *find_wanted(const PaMap *map)
{
    gboolean *wanted = g_new0(gboolean, map->files->len);
    for (guint f = 0; f < map->functions->len; f++) {
        const GArray *instructions = PA_AT(map->functions, PaFunction, f)->instructions;
        for (guint i = 0; i < instructions->len; i++)
            want(wanted, PA_AT(instructions, PaInstruction, i)->file);
    }
    for (guint p = 0; p < map->parts->len; p++) {
        const PaPart *part = PA_AT(map->parts, PaPart, p);
        if (PA_AT(map->functions, PaFunction, part->function)->instructions->len)
            want(wanted, part->loop < 0 ? part->file : PA_AT(map->loops, PaLoop, part->loop)->file);
    }
    for (guint l = 0; l < map->loops->len; l++) {
        const PaLoop *loop = PA_AT(map->loops, PaLoop, l);
        if ((loop->flags & PA_LOOP_DELETED) && loop->file >= 0 &&
            PA_AT(map->files, PaFile, loop->file)->path == map->source)
            want(wanted, loop->file);
    }
    return wanted;
}

void sources_read(Profile *profile, const char *root)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(ProfileSource));
    for (guint m = 0; m < profile->maps->len; m++) {
        const PaMap *map = PA_AT(profile->maps, PaMap, m);
        g_autofree gboolean *wanted = find_wanted(map);
        progress_show("reading sources", m, profile->maps->len);
        for (guint f = 0; f < map->files->len; f++) {
            const PaFile *file = PA_AT(map->files, PaFile, f);
            const ProfileSource *known = profile_find_source(profile, file);
            if (!wanted[f] || (known && (!root || known->state == SOURCE_KEPT)) ||
                !g_hash_table_add(seen, g_strconcat(file->hash, file->path, NULL)))
                continue;
            ProfileSource source = read_source(file, root);
            g_array_append_val(found, source);
        }
    }
    g_array_append_vals(profile->sources, found->data, found->len);
    profile_settle(profile);
}

void sources_withhold(Profile *profile)
{
    for (guint i = 0; i < profile->sources->len; i++) {
        ProfileSource *source = PA_AT(profile->sources, ProfileSource, i);
        source->state = SOURCE_WITHHELD;
        g_array_set_size(source->lines, 0);
    }
}
