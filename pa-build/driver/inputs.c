#include "driver/inputs.h"

#include "driver/parcel.h"
#include "format/probe.h"

#include <ar.h>
#include <gelf.h>
#include <string.h>

#define THIN_MAGIC "!<thin>\n"

static gboolean starts_with(GBytes *bytes, const char *magic)
{
    gsize size = 0;
    const void *data = g_bytes_get_data(bytes, &size);
    return size >= strlen(magic) && memcmp(data, magic, strlen(magic)) == 0;
}

static gboolean is_bitcode(GBytes *object)
{
    return starts_with(object, "BC\xc0\xde");
}

static gboolean is_relocatable(GBytes *bytes)
{
    gsize size = 0;
    const guint8 *data = g_bytes_get_data(bytes, &size);
    return size >= sizeof(Elf64_Ehdr) && starts_with(bytes, ELFMAG) &&
           data[offsetof(Elf64_Ehdr, e_type)] == ET_REL;
}

static GBytes *map_file(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

/* Takes `bytes`, which may be NULL. */
static void add_object(GPtrArray *objects, GBytes *bytes)
{
    if (bytes && (is_relocatable(bytes) || is_bitcode(bytes)))
        g_ptr_array_add(objects, bytes);
    else if (bytes)
        g_bytes_unref(bytes);
}

/* A thin archive's table of long names lists all its members, by their paths from the archive's folder. */
static void add_thin_members(GPtrArray *objects, const char *path, const char *table, gsize size)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *text = g_strndup(table, size);
    g_auto(GStrv) names = g_strsplit(text, "/\n", -1);
    for (char **name = names; *name; name++) {
        g_autofree char *member = **name == '/' ? g_strdup(*name) : g_build_filename(folder, *name, NULL);
        add_object(objects, map_file(member));
    }
}

/* libelf knows no thin archives, and Meson makes no others. */
static void add_members(GPtrArray *objects, const char *path, GBytes *archive)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(archive, &size);
    gboolean thin = starts_with(archive, THIN_MAGIC);
    for (gsize offset = SARMAG; offset + sizeof(struct ar_hdr) <= size;) {
        const struct ar_hdr *header = (const struct ar_hdr *)(data + offset);
        g_autofree char *digits = g_strndup(header->ar_size, sizeof header->ar_size);
        gsize length = g_ascii_strtoull(digits, NULL, 10);
        offset += sizeof *header;
        if (length > size - offset)
            return;
        if (thin && memcmp(header->ar_name, "// ", 3) == 0) {
            add_thin_members(objects, path, data + offset, length);
            return;
        }
        add_object(objects, g_bytes_new_from_bytes(archive, offset, length));
        offset += length + length % 2;
    }
}

GPtrArray *inputs_read_objects(const char *path, gboolean *thin)
{
    GPtrArray *objects = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GBytes) file = map_file(path);
    *thin = file && starts_with(file, THIN_MAGIC);
    if (*thin || (file && starts_with(file, ARMAG)))
        add_members(objects, path, file);
    else
        add_object(objects, g_steal_pointer(&file));
    return objects;
}

static void scan_sections(const Inputs *inputs, Input *input, const char *data, gsize size, GString *parcels)
{
    Elf *elf = elf_memory((char *)data, size);
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        const char *name = elf_strptr(elf, names, header.sh_name);
        input->has_code |= (header.sh_flags & SHF_EXECINSTR) && header.sh_size;
        input->has_bitcode |= inputs->takes_fat && g_strcmp0(name, ".llvm.lto") == 0;
        input->was_read |= g_strcmp0(name, PA_MAP_SECTION) == 0;
        input->has_map |= g_strcmp0(name, PA_MAP_SECTION) == 0 && header.sh_size;
        if (g_strcmp0(name, PARCEL_SECTION) == 0 && header.sh_offset <= size &&
            header.sh_size <= size - header.sh_offset)
            input->has_parcel |= parcel_gather(parcels, data + header.sh_offset, header.sh_size);
    }
    GElf_Ehdr top;
    size_t count = 0;
    if (gelf_getehdr(elf, &top) && elf_getshdrnum(elf, &count) == 0) {
        gsize end = top.e_shoff + count * top.e_shentsize;
        if (end < size)
            input->has_parcel |= parcel_gather(parcels, data + end, size - end);
    }
    elf_end(elf);
}

static void scan_object(const Inputs *inputs, Input *input, GBytes *object, GString *parcels)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(object, &size);
    if (is_bitcode(object)) {
        input->has_bitcode = TRUE;
        input->has_parcel |= parcel_gather(parcels, data, size);
    } else {
        scan_sections(inputs, input, data, size, parcels);
    }
}

gboolean inputs_is_bitcode(const Inputs *inputs, GBytes *object)
{
    Input alone = {0};
    g_autoptr(GString) parcels = g_string_new(NULL);
    scan_object(inputs, &alone, object, parcels);
    return alone.has_bitcode;
}

static gboolean scan_file(Inputs *inputs, Input *input)
{
    g_autoptr(GPtrArray) objects = inputs_read_objects(input->path, &input->thin);
    for (guint i = 0; i < objects->len; i++)
        scan_object(inputs, input, objects->pdata[i], inputs->parcels);
    return objects->len > 0;
}

/* The value of a one-letter option, joined or not. */
static const char *read_value(const Words *link, guint index, guint *width)
{
    *width = WORD(link, index)[2] || index + 1 == link->len ? 1 : 2;
    return *width == 1 ? WORD(link, index) + 2 : WORD(link, index + 1);
}

static Words *list_folders(const Words *link)
{
    Words *folders = words_new(NULL);
    for (guint i = 1, width = 0; i < link->len; i++)
        if (g_str_has_prefix(WORD(link, i), "-L"))
            words_add(folders, LIST(read_value(link, i, &width)));
    return folders;
}

static const char *find_library(const Words *folders, const char *name, gboolean only_static)
{
    const char *const suffixes[] = {".so", ".a"};
    for (guint i = 0; i < folders->len; i++) {
        for (size_t kind = only_static ? 1 : 0; kind < G_N_ELEMENTS(suffixes); kind++) {
            g_autofree char *path = *name == ':'
                                        ? g_strconcat(WORD(folders, i), "/", name + 1, NULL)
                                        : g_strconcat(WORD(folders, i), "/lib", name, suffixes[kind], NULL);
            if (g_file_test(path, G_FILE_TEST_EXISTS))
                return g_intern_string(path);
        }
    }
    return NULL;
}

/* `known` gives each path that was scanned its position in the list plus one, or 0 if it holds no object. */
static void add_input(Inputs *inputs, Input input, GHashTable *known)
{
    gpointer position = NULL;
    if (g_hash_table_lookup_extended(known, input.path, NULL, &position)) {
        if (!position)
            return;
        Input again = *PA_AT(inputs->files, Input, GPOINTER_TO_UINT(position) - 1);
        again.word = input.word;
        again.width = input.width;
        g_array_append_val(inputs->files, again);
        return;
    }
    if (scan_file(inputs, &input))
        position = GUINT_TO_POINTER(g_array_append_val(inputs->files, input)->len);
    g_hash_table_insert(known, (gpointer)input.path, position);
}

Inputs *inputs_scan(const Words *link)
{
    Inputs *inputs = g_new0(Inputs, 1);
    inputs->files = g_array_new(FALSE, FALSE, sizeof(Input));
    inputs->parcels = g_string_new(NULL);
    const char *plugin = words_value(link, "-plugin ");
    inputs->takes_fat = words_find(link, LIST("--fat-lto-objects")) || (plugin && strstr(plugin, "LLVMgold"));
    g_autoptr(Words) folders = list_folders(link);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    gboolean only_static = FALSE;
    elf_version(EV_CURRENT);
    for (guint i = 1; i < link->len;) {
        const char *word = WORD(link, i);
        Input input = {.word = i, .width = 1, .searched = g_str_has_prefix(word, "-l")};
        if (words_match(word, LIST("-static", "-Bstatic", "-dn", "-non_shared")))
            only_static = TRUE;
        else if (words_match(word, LIST("-Bdynamic", "-dy", "-call_shared")))
            only_static = FALSE;
        else if (words_match(word,
                             LIST("-o", "-soname", "-h", "-Map", "-R", "--just-symbols", "--out-implib")))
            input.width = 2;
        else if (input.searched)
            input.path = find_library(folders, read_value(link, i, &input.width), only_static);
        else if (*word != '-')
            input.path = word;
        if (input.path)
            add_input(inputs, input, known);
        i += input.width;
    }
    return inputs;
}

void inputs_free(Inputs *inputs)
{
    g_array_unref(inputs->files);
    g_string_free(inputs->parcels, TRUE);
    g_free(inputs);
}
