#include "driver/parcel.h"

#include <string.h>

/* A parcel is MARK, a letter for its kind, a GVariant in base64, and ';'. */
#define MARK "<pa-parcel-1>"
enum { KIND_COMPILE = 'C', KIND_REFUSAL = 'R', KIND_UNREACHED = 'U' };

/* Settings, map, outline (if any) and remarks; source and reason. */
#define COMPILE_TYPE "(aayaymayay)"
#define REFUSAL_TYPE "(^ay^ay)"

static GString *wrap(char kind, GVariant *floating)
{
    g_autoptr(GVariant) value = g_variant_ref_sink(floating);
    g_autofree char *digits = g_base64_encode(g_variant_get_data(value), g_variant_get_size(value));
    GString *text = g_string_new(NULL);
    g_string_printf(text, MARK "%c%s;", kind, digits);
    return text;
}

/* The next parcel of a kind, from `*cursor` on; or NULL. */
static GVariant *unwrap(const char **cursor, char kind, const char *type)
{
    for (const char *start; (start = strstr(*cursor, MARK));) {
        start += strlen(MARK);
        *cursor = strchr(start, ';');
        if (*start++ != kind)
            continue;
        gsize size = 0;
        char *data = g_strndup(start, (gsize)(*cursor - start));
        if (*cursor - start > 1)
            g_base64_decode_inplace(data, &size);
        return g_variant_ref_sink(
            g_variant_new_from_data(G_VARIANT_TYPE(type), data, size, FALSE, g_free, data));
    }
    return NULL;
}

/* Takes `bytes`. */
static GVariant *new_bytes_value(GBytes *bytes)
{
    GVariant *value = g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, TRUE);
    g_bytes_unref(bytes);
    return value;
}

GString *parcel_pack(const Job *job, const char *remarks)
{
    char *text = NULL;
    gsize size = 0;
    if (remarks)
        g_file_get_contents(remarks, &text, &size, NULL);
    GVariant *outline = job->outline ? new_bytes_value(outline_encode(job->outline)) : NULL;
    GVariant *fields[] = {
        g_variant_new_bytestring_array(WORDS_VECTOR(job->settings), -1),
        new_bytes_value(map_encode(job->map)),
        g_variant_new_maybe(G_VARIANT_TYPE_BYTESTRING, outline),
        new_bytes_value(g_bytes_new_take(text, size)),
    };
    return wrap(KIND_COMPILE, g_variant_new_tuple(fields, G_N_ELEMENTS(fields)));
}

GString *parcel_pack_refusal(const Job *job, const char *reason)
{
    g_autofree char *name = g_path_get_basename(job_name(job));
    return wrap(KIND_REFUSAL, g_variant_new(REFUSAL_TYPE, name, reason));
}

GString *parcel_pack_unreached(const Job *job)
{
    GVariant *map = new_bytes_value(map_encode(job->map));
    return wrap(KIND_UNREACHED, g_variant_new_tuple(&map, 1));
}

gboolean parcel_add_to_object(const GString *parcels, const char *path, GError **error)
{
    return files_write(path, parcels->str, parcels->len, TRUE, error);
}

gboolean parcel_add_to_assembly(const GString *parcels, const char *path, GError **error)
{
    g_autofree char *text = g_strdup_printf("\n\t.pushsection " PARCEL_SECTION
                                            ",\"e\",@progbits\n\t.ascii \"%s\"\n\t.popsection\n",
                                            parcels->str);
    return files_write(path, text, strlen(text), TRUE, error);
}

gboolean parcel_add_to_bitcode(const GString *parcels, const char *path, GError **error)
{
    /* The bit fields of a block's header at the top level: ENTER_SUBBLOCK in two bits, an id that LLVM does
     * not use in eight, the width of the block's abbreviations in four. Its length in words follows. */
    enum { ENTER_SUBBLOCK = 1, UNUSED_ID = 113, WIDTH = 2 };
    gsize length = parcels->len / sizeof(guint32) + 2;
    g_autofree guint32 *block = g_new0(guint32, 2 + length);
    block[0] = GUINT32_TO_LE(ENTER_SUBBLOCK | UNUSED_ID << 2 | WIDTH << 10);
    block[1] = GUINT32_TO_LE((guint32)length);
    /* The first word of the contents stays 0, END_BLOCK, for tools that look inside. */
    memcpy(block + 3, parcels->str, parcels->len);
    return files_write(path, (const char *)block, (2 + length) * sizeof(guint32), TRUE, error);
}

gboolean parcel_gather(GString *parcels, const char *bytes, gsize size)
{
    gsize before = parcels->len;
    const char *end = bytes + size;
    for (const char *start; (start = memmem(bytes, (size_t)(end - bytes), MARK, strlen(MARK)));) {
        const char *digits = bytes = start + strlen(MARK);
        while (bytes < end && (g_ascii_isalnum(*bytes) || *bytes == '+' || *bytes == '/' || *bytes == '='))
            bytes++;
        if (bytes > digits && bytes < end && *bytes == ';')
            g_string_append_len(parcels, start, bytes + 1 - start);
    }
    return parcels->len > before;
}

void parcel_unpack_refusals(const GString *parcels, PaMap *map)
{
    const char *cursor = parcels->str;
    for (GVariant *value; (value = unwrap(&cursor, KIND_REFUSAL, "(ayay)")); g_variant_unref(value)) {
        g_autofree char *name = NULL;
        g_autofree char *reason = NULL;
        g_variant_get(value, REFUSAL_TYPE, &name, &reason);
        g_autofree char *note = g_strconcat("compiled without probes: ", reason, NULL);
        map_add_note(map, name, note);
    }
}

static gboolean is_empty(const char *text)
{
    return !text || !*text;
}

static void adopt_map(Job *job, const PaMap *compiled, gboolean first)
{
    PaMap *map = job->map;
    if (is_empty(map->ranges_file) && !is_empty(compiled->ranges_file)) {
        map->ranges_file = compiled->ranges_file;
        g_array_append_vals(map->ranges, compiled->ranges->data, compiled->ranges->len);
    }
    if (is_empty(map->table)) {
        map->table = compiled->table;
        map->table_text = compiled->table_text;
    }
    if (first)
        map->flags = compiled->flags;
    map->with_functions |= compiled->with_functions;
    g_autofree char *name = g_path_get_basename(compiled->source);
    for (guint i = 0; i < compiled->notes->len; i++)
        map_add_note(map, name, PA_AT(compiled->notes, PaNote, i)->reason);
}

static GBytes *get_bytes(GVariant *parent, gsize index)
{
    g_autoptr(GVariant) child = g_variant_get_child_value(parent, index);
    gsize size = g_variant_get_size(child);
    return g_bytes_new(g_variant_get_data(child), size); /* a copy, for its alignment */
}

static PaMap *decode_map(GBytes *bytes, GError **error)
{
    g_autoptr(GPtrArray) maps = g_ptr_array_new_with_free_func((GDestroyNotify)map_free);
    if (!map_decode_all(bytes, maps, error))
        return NULL;
    if (maps->len == 1)
        return g_ptr_array_steal_index(maps, 0);
    g_set_error_literal(error, DRIVER_ERROR, 1, "it holds no map");
    return NULL;
}

gboolean parcel_unpack_unreached(const GString *parcels, Job *job)
{
    const char *cursor = parcels->str;
    g_autoptr(GVariant) parcel = unwrap(&cursor, KIND_UNREACHED, "(ay)");
    g_autoptr(GBytes) encoded = parcel ? get_bytes(parcel, 0) : NULL;
    g_autoptr(PaMap) compiled = encoded ? decode_map(encoded, NULL) : NULL;
    if (compiled)
        adopt_map(job, compiled, FALSE);
    return compiled != NULL;
}

/* The remarks name files as that compile did, from its folder and with its prefix maps. */
static gboolean adopt_remarks(Job *job, const PaMap *compiled, const Words *settings, GBytes *text,
                              GError **error)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(text, &size);
    if (!size)
        return TRUE;
    const char *path = session_file(job->session, ".remarks");
    if (!files_write(path, data, size, FALSE, error))
        return FALSE;
    g_autoptr(Paths) paths = paths_new(compiled->directory);
    g_autoptr(Words) unused = words_new(LIST(""));
    Job compile = *job;
    compile.paths = paths;
    compile.settings = unused;
    job_add_settings(&compile, settings);
    job_read_remarks(&compile, path);
    return TRUE;
}

/* `seen` holds the settings adopted so far: most compiles of a program share theirs. */
static gboolean adopt(Job *job, GVariant *parcel, GHashTable *seen, GError **error)
{
    g_autoptr(GBytes) encoded = get_bytes(parcel, 1);
    g_autoptr(PaMap) compiled = decode_map(encoded, error);
    if (!compiled)
        return FALSE;
    adopt_map(job, compiled, g_hash_table_size(seen) == 0);

    g_autofree const char **vector = NULL;
    g_variant_get_child(parcel, 0, "^a&ay", &vector);
    g_autoptr(Words) settings = words_new(vector);
    words_add(settings, LIST("-I", compiled->directory));
    if (g_hash_table_add(seen, words_quote(settings)))
        job_add_settings(job, settings);

    g_autoptr(GVariant) maybe = g_variant_get_child_value(parcel, 2);
    if (g_variant_n_children(maybe)) {
        g_autoptr(GBytes) outline = get_bytes(maybe, 0);
        if (!job->outline)
            job->outline = outline_new();
        if (!outline_decode(job->outline, outline, error))
            return FALSE;
    }
    g_autoptr(GBytes) remarks = get_bytes(parcel, 3);
    return adopt_remarks(job, compiled, settings, remarks, error);
}

gboolean parcel_unpack(const GString *parcels, Job *job, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *cursor = parcels->str;;) {
        g_autoptr(GVariant) parcel = unwrap(&cursor, KIND_COMPILE, COMPILE_TYPE);
        if (!parcel)
            break;
        if (!adopt(job, parcel, seen, error)) {
            g_prefix_error(error,
                           "an object was compiled by another version of pa-build; compile it again: ");
            return FALSE;
        }
    }
    if (!g_hash_table_size(seen))
        job_read_outline(job, NULL);
    return TRUE;
}
