/* The assembler leaves both halves in one object, but libdw reads the second only from the file that the
 * skeleton names, and only if that file has none of the first half's sections. So it gets a copy in which
 * those are renamed, and the skeleton, which is a private mapping, is made to name the copy. */
#include "object/split.h"

#include <dwarf.h>
#include <string.h>

#define COPY "d"

static gboolean write_copy(const ObjectImage *image)
{
    Elf *elf = image_elf(image);
    size_t size, names;
    const char *bytes = elf_rawfile(elf, &size);
    if (!bytes || elf_getshdrstrndx(elf, &names) != 0)
        return FALSE;
    g_autofree char *copy = g_memdup2(bytes, size);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        char *name =
            copy + elf64_getshdr(elf_getscn(elf, names))->sh_offset + elf64_getshdr(section)->sh_name;
        if (g_str_has_prefix(name, ".debug_") && !g_str_has_suffix(name, ".dwo"))
            name[1] = 'x';
    }
    g_autofree char *folder = g_path_get_dirname(image_path(image));
    g_autofree char *path = g_build_filename(folder, COPY, NULL);
    return g_file_set_contents_full(path, copy, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

gboolean split_find_unit(const ObjectImage *image, Dwarf_Die *skeleton, Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    unsigned field = dwarf_hasattr(skeleton, DW_AT_dwo_name) ? DW_AT_dwo_name : DW_AT_GNU_dwo_name;
    char *name = (char *)dwarf_formstring(dwarf_attr(skeleton, field, &attribute));
    if (!name || strlen(name) < strlen(COPY) || !write_copy(image))
        return FALSE;
    /* The name can stand inside the skeleton, so it keeps its length: "./" and more slashes go in front. */
    gsize padding = strlen(name) - strlen(COPY);
    memset(name, '/', padding);
    name[0] = '.';
    memcpy(name + padding, COPY, sizeof COPY);
    return dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, unit, NULL, NULL, NULL) == 0 && unit->cu;
}
