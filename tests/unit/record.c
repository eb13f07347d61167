#include "format/probe.h"
#include "tests/harness/fixture.h"
#include "tests/harness/unit.h"

#include <string.h>

static gsize size_of(const RecordField *field)
{
    gboolean wide = field->kind == RECORD_U64 || field->kind == RECORD_STRING || field->kind == RECORD_LIST;
    return wide ? sizeof(guint64) : sizeof(guint);
}

/* A member without a row would be lost in silence. Only one that fills padding can hide from this. */
static void check_covered(const RecordType *type)
{
    g_autofree gboolean *covered = g_new0(gboolean, type->size + sizeof(guint64));
    gsize alignment = sizeof(guint);
    for (const RecordField *field = type->fields; field < type->fields + type->field_count; field++) {
        for (gsize i = 0; i < size_of(field); i++)
            covered[field->offset + i] = TRUE;
        alignment = MAX(alignment, size_of(field));
        if (field->kind == RECORD_LIST)
            check_covered(field->element);
    }
    for (gsize at = 0; at < type->size; at += alignment) {
        if (!covered[at])
            g_printerr("# no row for the member at offset %zu of a %s\n", at, type->name);
        CU_ASSERT(covered[at]);
    }
}

static void every_member_has_a_row(void)
{
    check_covered(&profile_type);
}

static PaMap *sample_map(Profile *profile)
{
    PaMap *map = fixture_unit(profile, G_MAXUINT64, "/src/caf\xe9.c");
    map->data_dir = g_intern_string("/data");
    gint outer = fixture_loop(map, 0, 3, 9, -1), inner = fixture_loop(map, 0, 4, 5, outer);
    fixture_function(map, "f", 0);
    fixture_share(map, fixture_part(map, inner, fixture_part(map, outer, -1)),
                  (PaShare){outer, PA_SHARE_UNROLLED, 300});
    fixture_range(map, PA_MODE_MOD, TRUE);
    map_add_note(map, NULL, "a note");
    return map;
}

static void maps_come_back_from_a_padded_section(void)
{
    g_autoptr(Profile) profile = fixture_profile("");
    g_autoptr(GBytes) bytes = map_encode(sample_map(profile));
    gsize size = 0;
    const PaMapHeader *header = g_bytes_get_data(bytes, &size);
    CU_ASSERT(header->size == size && size % 8 == 0 && header->flags == PA_MAP_HAS_RANGES);
    CU_ASSERT_STRING_EQUAL((const char *)(header + 1), "/data");

    guint8 *twice = g_malloc0(2 * size + 8);
    memcpy(twice, header, size);
    memcpy(twice + size + 8, header, size);
    g_autoptr(GBytes) section = g_bytes_new_take(twice, 2 * size + 8);
    g_autoptr(GPtrArray) maps = g_ptr_array_new_with_free_func((GDestroyNotify)map_free);
    CU_ASSERT_FATAL(map_decode_all(section, maps, NULL) && maps->len == 2);
    const PaMap *map = maps->pdata[1];
    CU_ASSERT(map->id == G_MAXUINT64 && map->source == g_intern_string("/src/caf\xe9.c"));
    CU_ASSERT_EQUAL(PA_AT(map->parts, PaPart, 0)->parent, -1);
    CU_ASSERT_EQUAL(PA_AT(PA_AT(map->parts, PaPart, 1)->shares, PaShare, 0)->factor, 300);
    g_autoptr(GBytes) again = map_encode(map);
    CU_ASSERT(g_bytes_equal(bytes, again));

    g_autoptr(GHashTable) known = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_hash_table_add(known, (gpointer)&map->id);
    CU_ASSERT(map_decode_new(section, known, ids, maps, NULL) && maps->len == 2 && ids->len == 2);
}

/* Either a map that passed its checks, or an error. */
static gboolean decodes(const guint8 *data, gsize size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(GPtrArray) maps = g_ptr_array_new_with_free_func((GDestroyNotify)map_free);
    g_autoptr(GError) error = NULL;
    gboolean done = map_decode_all(bytes, maps, &error);
    CU_ASSERT(done == (error == NULL));
    return done;
}

static void damage_is_survived(void)
{
    static const guint8 values[] = {0, 1, 0x7f, 0x80, 0xff};
    g_autoptr(Profile) profile = fixture_profile("");
    gsize size = 0;
    g_autofree guint8 *data = g_bytes_unref_to_data(map_encode(sample_map(profile)), &size);
    guint refused = 0;
    for (gsize at = 1; at < size; at++) {
        CU_ASSERT_FALSE(decodes(data, at));
        guint8 old = data[at];
        for (guint v = 0; v < G_N_ELEMENTS(values); v++) {
            data[at] = values[v];
            refused += !decodes(data, size);
        }
        data[at] = old;
    }
    CU_ASSERT(refused > size);
}

static void wrong_links_are_refused(void)
{
    for (guint fault = 0; fault < 5; fault++) {
        g_autoptr(Profile) profile = fixture_profile("");
        PaMap *map = sample_map(profile);
        PaPart *part = PA_AT(map->parts, PaPart, 0);
        CU_ASSERT(map_check(map, NULL));
        part->loop = fault == 0 ? 2 : part->loop;
        part->parent = fault == 1 ? 1 : part->parent;
        part->role = fault == 2 ? PA_ROLE_FALLBACK + 1 : part->role;
        part->range = fault == 3 ? 2 : part->range;
        PA_AT(map->functions, PaFunction, 0)->part_count += fault == 4;
        CU_ASSERT_FALSE(map_check(map, NULL));
    }
}

UNIT_TESTS(UNIT_TEST(every_member_has_a_row), UNIT_TEST(maps_come_back_from_a_padded_section),
           UNIT_TEST(damage_is_survived), UNIT_TEST(wrong_links_are_refused));
