#include "format/map.h"

#include "format/probe.h"

#include <string.h>

enum { MAP_ALIGNMENT = 8 };

PaMap *map_new(void)
{
    PaMap *map = g_new(PaMap, 1);
    record_init(&map_type, map);
    return map;
}

void map_free(PaMap *map)
{
    if (map)
        record_clear(&map_type, map);
    g_free(map);
}

GBytes *map_read_source(const char *path)
{
    char *text = NULL;
    gsize size = 0;
    /* To read a pipe or a terminal would block, or take input from someone else. */
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, &size, NULL))
        return NULL;
    return g_bytes_new_take(text, size);
}

const char *map_hash_source(GBytes *text)
{
    g_autofree char *hash = text ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, text) : NULL;
    return g_intern_string(hash ? hash : "");
}

PaMap *map_new_scope(guint64 id, const char *name)
{
    PaMap *map = map_new();
    map->id = id;
    PaFunction function = {
        .symbol = g_intern_string(""), .name = g_intern_string(name), .file = -1, .part_count = 1};
    PaPart part = {.parent = -1,
                   .loop = -1,
                   .kind = PA_PART_FUNCTION,
                   .twin = -1,
                   .probed = TRUE,
                   .callee = function.symbol,
                   .file = -1};
    function.instructions = g_array_new(FALSE, TRUE, sizeof(PaInstruction));
    part.shares = g_array_new(FALSE, TRUE, sizeof(PaShare));
    g_array_append_val(map->functions, function);
    g_array_append_val(map->parts, part);
    return map;
}

gint map_add_file(PaMap *map, const char *path)
{
    path = g_intern_string(path);
    for (guint i = 0; i < map->files->len; i++)
        if (PA_AT(map->files, PaFile, i)->path == path)
            return (gint)i;
    g_autoptr(GBytes) text = map_read_source(path);
    PaFile file = {path, map_hash_source(text)};
    g_array_append_val(map->files, file);
    return (gint)map->files->len - 1;
}

void map_add_note(PaMap *map, const char *subject, const char *reason)
{
    PaNote note = {g_intern_string(subject ? subject : ""), g_intern_string(reason)};
    g_array_append_val(map->notes, note);
}

gboolean map_is_from_llvm(const PaMap *map)
{
    return map->compiler && (strstr(map->compiler, "clang") || strstr(map->compiler, "flang"));
}

GBytes *map_encode(const PaMap *map)
{
    static const guint8 padding[MAP_ALIGNMENT];
    PaMapHeader header = {
        .magic = PA_MAP_MAGIC,
        .version = PA_MAP_VERSION,
        .flags =
            (map->ranges->len ? PA_MAP_HAS_RANGES : 0) | (map->with_functions ? PA_MAP_HAS_FUNCTIONS : 0),
        .id = map->id,
        .directory = map->data_dir && *map->data_dir ? strlen(map->data_dir) + 1 : 0,
    };
    GByteArray *out = g_byte_array_set_size(g_byte_array_new(), sizeof header);
    if (header.directory)
        g_byte_array_append(out, (const guint8 *)map->data_dir, header.directory);
    record_encode(&map_type, map, out);
    g_byte_array_append(out, padding, -out->len % MAP_ALIGNMENT);
    header.size = out->len;
    memcpy(out->data, &header, sizeof header);
    return g_byte_array_free_to_bytes(out);
}

static gboolean damaged(GError **error, const char *cause)
{
    g_set_error(error, RECORD_ERROR, RECORD_ERROR_DAMAGED, "damaged map: %s", cause);
    return FALSE;
}

static gboolean function_holds(const PaFunction *function, gint part)
{
    return part >= 0 && (guint)part >= function->first_part &&
           (guint)part - function->first_part < function->part_count;
}

static gboolean check_function(const PaMap *map, guint index, GError **error)
{
    const PaFunction *function = PA_AT(map->functions, PaFunction, index);
    if ((guint64)function->first_part + function->part_count > map->parts->len)
        return damaged(error, "a function has parts that are not there");
    for (guint i = 0; i < function->part_count; i++)
        if (PA_AT(map->parts, PaPart, function->first_part + i)->function != (gint)index)
            return damaged(error, "a function has the part of another");
    for (guint i = 0; function->instructions && i < function->instructions->len; i++)
        if (!function_holds(function, PA_AT(function->instructions, PaInstruction, i)->part))
            return damaged(error, "an instruction lies in no part of its function");
    return TRUE;
}

static gboolean check_part(const PaMap *map, gint index, GError **error)
{
    const PaPart *part = PA_AT(map->parts, PaPart, index);
    const PaFunction *function =
        part->function < 0 ? NULL : PA_AT(map->functions, PaFunction, part->function);
    if (!function || !function_holds(function, index))
        return damaged(error, "a part lies in no function");
    if (part->parent >= index || (part->parent >= 0 && !function_holds(function, part->parent)))
        return damaged(error, "a part does not follow its parent");
    if (part->twin >= 0 && (ABS(part->twin - index) != 1 || !function_holds(function, part->twin)))
        return damaged(error, "a part does not stand beside its twin");
    if (part->range > map->ranges->len)
        return damaged(error, "a part belongs to a range that is not there");
    for (guint i = 0; part->shares && i < part->shares->len; i++)
        if (PA_AT(part->shares, PaShare, i)->loop < 0)
            return damaged(error, "a share has no loop");
    return TRUE;
}

gboolean map_check(const PaMap *map, GError **error)
{
    if (!record_check(&map_type, map, error))
        return FALSE;
    for (gint i = 0; i < (gint)map->loops->len; i++)
        if (PA_AT(map->loops, PaLoop, i)->parent >= i)
            return damaged(error, "a loop does not follow its parent");
    for (guint i = 0; i < map->functions->len; i++)
        if (!check_function(map, i, error))
            return FALSE;
    for (gint i = 0; i < (gint)map->parts->len; i++)
        if (!check_part(map, i, error))
            return FALSE;
    return TRUE;
}

static gboolean read_header(PaMapHeader *header, const guint8 *bytes, gsize size, GError **error)
{
    if (size < sizeof *header)
        return damaged(error, "its header is cut short");
    memcpy(header, bytes, sizeof *header);
    if (memcmp(header->magic, PA_MAP_MAGIC, sizeof header->magic) != 0)
        return damaged(error, "it does not start as a map does");
    if (header->version != PA_MAP_VERSION) {
        g_set_error(error, RECORD_ERROR, RECORD_ERROR_VERSION,
                    "the map has version %u, and this release reads version %d", header->version,
                    PA_MAP_VERSION);
        return FALSE;
    }
    if (header->size > size || header->size < sizeof *header + header->directory)
        return damaged(error, "it is cut short");
    return TRUE;
}

static gboolean decode_body(const PaMapHeader *header, const guint8 *bytes, GPtrArray *maps, GError **error)
{
    gsize body = sizeof *header + header->directory;
    g_autoptr(PaMap) map = g_new(PaMap, 1);
    if (!record_decode(&map_type, map, bytes + body, header->size - body, error) || !map_check(map, error))
        return FALSE;
    if (map->id != header->id)
        return damaged(error, "its header is that of another map");
    g_ptr_array_add(maps, g_steal_pointer(&map));
    return TRUE;
}

gboolean map_decode_new(GBytes *section, GHashTable *known, GArray *ids, GPtrArray *maps, GError **error)
{
    gsize size = 0;
    const guint8 *bytes = g_bytes_get_data(section, &size);
    for (gsize at = 0; at < size;) {
        if (bytes[at] == 0) { /* a linker may pad between the sections that it joins */
            at++;
            continue;
        }
        PaMapHeader header;
        if (!read_header(&header, bytes + at, size - at, error))
            return FALSE;
        if (!(known && g_hash_table_contains(known, &header.id)) &&
            !decode_body(&header, bytes + at, maps, error))
            return FALSE;
        if (ids)
            g_array_append_val(ids, header.id);
        at += header.size;
    }
    return TRUE;
}

gboolean map_decode_all(GBytes *section, GPtrArray *maps, GError **error)
{
    return map_decode_new(section, NULL, NULL, maps, error);
}
