#include "input/tables.h"

#include "format/files.h"
#include "input/installed.h"
#include "input/names.h"
#include "input/sources.h"
#include "input/usage.h"

#include <string.h>

static const struct {
    const char *vendor;
    guint family, first_model, last_model;
    const char *table;
} processors[] = {
    {"AuthenticAMD", 25, 0, 15, "zen3"},
    {"AuthenticAMD", 25, 32, 95, "zen3"},
    {"AuthenticAMD", 25, 16, 31, "zen4"},
    {"AuthenticAMD", 25, 96, 127, "zen4"},
    {"AuthenticAMD", 25, 160, 175, "zen4"},
    {"AuthenticAMD", 26, 0, 255, "zen4"},            /* Zen 5: the nearest */
    {"GenuineIntel", 6, 173, 174, "sapphirerapids"}, /* Granite Rapids: the nearest */
    {"GenuineIntel", 6, 85, 85, "skylake-sp"},
    {"GenuineIntel", 6, 106, 108, "icelake"},
    {"GenuineIntel", 6, 125, 126, "icelake"},
    {"GenuineIntel", 6, 143, 143, "sapphirerapids"},
    {"GenuineIntel", 6, 207, 207, "sapphirerapids"},
};

const char *tables_for_processor(const char *vendor, guint family, guint model)
{
    for (guint i = 0; i < G_N_ELEMENTS(processors); i++)
        if (g_strcmp0(vendor, processors[i].vendor) == 0 && family == processors[i].family &&
            model >= processors[i].first_model && model <= processors[i].last_model)
            return processors[i].table;
    return "generic";
}

const PaProcess *tables_main_process(const GArray *processes)
{
    g_autoptr(GHashTable) times = g_hash_table_new(NULL, NULL);
    const PaProcess *main_process = NULL;
    gsize longest = 0;
    for (guint i = 0; i < processes->len; i++) {
        const PaProcess *process = PA_AT(processes, PaProcess, i);
        gsize ns = GPOINTER_TO_SIZE(g_hash_table_lookup(times, process->processor)) + process->ns;
        g_hash_table_insert(times, (gpointer)process->processor, GSIZE_TO_POINTER(ns));
        main_process = ns >= longest ? process : main_process;
        longest = MAX(longest, ns);
    }
    return main_process;
}

static char *installed_names(const char *folder)
{
    g_autoptr(GPtrArray) names = names_in_folder(folder);
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (g_str_has_suffix(name, ".csv"))
            g_string_append_printf(list, "%s%.*s", list->len ? ", " : "", (int)(strrchr(name, '.') - name),
                                   name);
    }
    return g_string_free(list->len ? list : g_string_append(list, "it is empty"), FALSE);
}

static char *find_file(const char *name, GError **error)
{
    g_autofree char *folder = installed_path("tables");
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autofree char *path = g_strdup_printf("%s/%s.csv", folder, lower);
    if (!strchr(name, '/') && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&path);
    if (g_file_test(name, G_FILE_TEST_EXISTS))
        return g_strdup(name);
    g_autofree char *names = installed_names(folder);
    g_set_error(error, INPUT_ERROR, 0, "the table '%s' is no file, and none of those in %s: %s", name, folder,
                names);
    return NULL;
}

static gboolean read_table(ProfileTable *table, GError **error)
{
    g_autofree char *path = find_file(table->name, error);
    g_autofree char *text = path ? files_read_table(path, error) : NULL;
    if (!text)
        return FALSE;
    sources_split_lines(table->lines, text, strlen(text));
    return TRUE;
}

/* Of the units that name a table, that which ran last. */
static const PaMap *map_with_table(const Profile *profile)
{
    g_autoptr(Usage) usage = NULL;
    gint found = -1;
    for (gint m = 0; m < (gint)profile->maps->len; m++) {
        if (!*PA_AT(profile->maps, PaMap, m)->table)
            continue;
        usage = usage ? usage : usage_new(profile);
        if (!usage->maps[m].stale && (found < 0 || usage->maps[m].last > usage->maps[found].last))
            found = m;
    }
    return found < 0 ? NULL : PA_AT(profile->maps, PaMap, found);
}

/* A table that was forced sorts first. */
static const ProfileTable *find_stored(const Profile *profile, const char *name, gboolean keep)
{
    for (guint i = 0; i < profile->tables->len; i++) {
        const ProfileTable *table = PA_AT(profile->tables, ProfileTable, i);
        if (table->forced || (keep && profile->tables->len == 1) || g_str_equal(table->name, name))
            return table;
    }
    return NULL;
}

static const char *default_name(const Profile *profile, const PaMap *map)
{
    const PaProcess *process = tables_main_process(profile->processes);
    if (map)
        return map->table;
    return process ? tables_for_processor(process->vendor, process->family, process->model) : "generic";
}

static gboolean fill_table(ProfileTable *table, const Profile *profile, gboolean keep, GError **error)
{
    const PaMap *map = map_with_table(profile);
    table->name = g_intern_string(default_name(profile, map));
    const ProfileTable *stored = find_stored(profile, table->name, keep);
    if (stored) {
        record_clear(&profile_table_type, table);
        record_copy(&profile_table_type, table, stored);
    } else if (map && *map->table_text) {
        sources_split_lines(table->lines, map->table_text, strlen(map->table_text));
    } else {
        return read_table(table, error);
    }
    return TRUE;
}

gboolean tables_choose(Profile *profile, const char *option, gboolean keep, GError **error)
{
    ProfileTable table;
    record_init(&profile_table_type, &table);
    table.name = g_intern_string(option);
    table.forced = option != NULL;
    gboolean done = option ? read_table(&table, error) : fill_table(&table, profile, keep, error);
    for (guint i = 0; i < profile->tables->len; i++)
        record_clear(&profile_table_type, PA_AT(profile->tables, ProfileTable, i));
    g_array_set_size(profile->tables, 0);
    g_array_append_val(profile->tables, table);
    for (guint m = 0; m < profile->maps->len; m++) /* one copy of the text is enough */
        PA_AT(profile->maps, PaMap, m)->table_text = g_intern_static_string("");
    return done;
}
