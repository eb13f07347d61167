/* libdwfl can relocate an object too, but it gives up on the undefined symbols that GCC's link-time optimizer
 * leaves in debug information. */
#include "object/image.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SECTION_SHIFT = 32 };

struct ObjectImage {
    char *path;
    int descriptor;
    Elf *elf;
    const Elf64_Sym *symbols;
    const Elf32_Word *far_sections; /* for objects of more than 65,279 sections */
    gsize symbol_count, names;
};

static gsize section_of(const ObjectImage *image, gsize symbol)
{
    Elf64_Section near = image->symbols[symbol].st_shndx;
    if (near == SHN_XINDEX && image->far_sections)
        return image->far_sections[symbol];
    return near < SHN_LORESERVE ? near : SHN_UNDEF;
}

static guint64 address_of(const ObjectImage *image, gsize symbol)
{
    return ((guint64)section_of(image, symbol) << SECTION_SHIFT) + image->symbols[symbol].st_value;
}

/* An offset into a debug section is the low half of an address. One into another file is made invalid. */
static void relocate(const ObjectImage *image, Elf_Scn *relocations, Elf_Data *target)
{
    const Elf_Data *data = elf_getdata(relocations, NULL);
    for (gsize i = 0; data && i < data->d_size / sizeof(Elf64_Rela); i++) {
        const Elf64_Rela *entry = (const Elf64_Rela *)data->d_buf + i;
        gsize symbol = ELF64_R_SYM(entry->r_info), type = ELF64_R_TYPE(entry->r_info);
        gsize size = type == R_X86_64_64 ? 8 : 4;
        if ((type != R_X86_64_64 && type != R_X86_64_32) || symbol >= image->symbol_count ||
            entry->r_offset + size > target->d_size)
            continue;
        gsize section = section_of(image, symbol);
        guint64 value = section ? address_of(image, symbol) + (guint64)entry->r_addend : G_MAXUINT32;
        if (size == 8 && section && !(elf64_getshdr(elf_getscn(image->elf, section))->sh_flags & SHF_ALLOC))
            value &= G_MAXUINT32;
        memcpy((char *)target->d_buf + entry->r_offset, &value, size);
    }
}

static void find_symbols(ObjectImage *image)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
        const Elf64_Shdr *header = elf64_getshdr(section);
        if (header->sh_type == SHT_SYMTAB) {
            const Elf_Data *data = elf_getdata(section, NULL);
            image->symbols = data->d_buf;
            image->symbol_count = data->d_size / sizeof(Elf64_Sym);
            image->names = header->sh_link;
        } else if (header->sh_type == SHT_SYMTAB_SHNDX) {
            image->far_sections = elf_getdata(section, NULL)->d_buf;
        }
    }
}

static void relocate_debug_sections(const ObjectImage *image)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
        const Elf64_Shdr *header = elf64_getshdr(section);
        Elf_Scn *target = header->sh_type == SHT_RELA ? elf_getscn(image->elf, header->sh_info) : NULL;
        if (!target || elf64_getshdr(target)->sh_flags & SHF_ALLOC)
            continue;
        if (elf64_getshdr(target)->sh_flags & SHF_COMPRESSED && elf_compress(target, 0, 0) < 0)
            continue;
        Elf_Data *data = elf_getdata(target, NULL);
        if (data && data->d_buf)
            relocate(image, section, data);
    }
}

ObjectImage *image_open(const char *path, GError **error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno), "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    elf_version(EV_CURRENT);
    g_autoptr(ObjectImage) image = g_new0(ObjectImage, 1);
    image->path = g_strdup(path);
    image->descriptor = descriptor;
    image->elf = elf_begin(descriptor, ELF_C_READ_MMAP_PRIVATE, NULL);
    const Elf64_Ehdr *header = image->elf ? elf64_getehdr(image->elf) : NULL;
    if (!header || header->e_machine != EM_X86_64) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "the assembler made no x86-64 ELF object");
        return NULL;
    }
    find_symbols(image);
    relocate_debug_sections(image);
    return g_steal_pointer(&image);
}

void image_free(ObjectImage *image)
{
    elf_end(image->elf);
    close(image->descriptor);
    g_free(image->path);
    g_free(image);
}

Elf *image_elf(const ObjectImage *image)
{
    return image->elf;
}

const char *image_path(const ObjectImage *image)
{
    return image->path;
}

gboolean image_has_code(const ObjectImage *image)
{
    size_t names = 0;
    elf_getshdrstrndx(image->elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
        const Elf64_Shdr *header = elf64_getshdr(section);
        const char *name = elf_strptr(image->elf, names, header->sh_name);
        if ((header->sh_flags & SHF_EXECINSTR && header->sh_size) ||
            (name && g_str_has_prefix(name, ".gnu.lto_")))
            return TRUE;
    }
    return FALSE;
}

void image_find_numbered(const ObjectImage *image, const char *prefix, guint64 *addresses, guint count)
{
    const Elf_Data *names = image->symbols ? elf_getdata(elf_getscn(image->elf, image->names), NULL) : NULL;
    gsize length = strlen(prefix);
    for (gsize i = 0; names && i < image->symbol_count; i++) {
        const char *name = (const char *)names->d_buf + image->symbols[i].st_name;
        if (strncmp(name, prefix, length) != 0)
            continue;
        unsigned long number = strtoul(name + length, NULL, 10);
        if (number < count)
            addresses[number] = address_of(image, i);
    }
}

const guint8 *image_bytes(const ObjectImage *image, guint64 address, gsize *size)
{
    Elf_Scn *section = elf_getscn(image->elf, address >> SECTION_SHIFT);
    const Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    gsize offset = address & G_MAXUINT32;
    if (!data || !data->d_buf || offset > data->d_size)
        return NULL;
    *size = data->d_size - offset;
    return (const guint8 *)data->d_buf + offset;
}
