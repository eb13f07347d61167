#include "input/binary.h"

#include "format/probe.h"
#include "input/profile.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

static gboolean read_object(Elf *elf, GPtrArray *maps, GError **error)
{
    size_t names = 0;
    if (elf_kind(elf) != ELF_K_ELF || elf_getshdrstrndx(elf, &names) != 0)
        return TRUE;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) ||
            g_strcmp0(elf_strptr(elf, names, header.sh_name), PA_MAP_SECTION) != 0)
            continue;
        const Elf_Data *data = elf_rawdata(section, NULL);
        g_autoptr(GBytes) bytes = data && data->d_buf ? g_bytes_new_static(data->d_buf, data->d_size) : NULL;
        if (bytes && !map_decode_all(bytes, maps, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_members(int file, Elf *library, GPtrArray *maps, GError **error)
{
    gboolean done = TRUE;
    Elf *member = NULL;
    for (Elf_Cmd next = ELF_C_READ_MMAP; done && (member = elf_begin(file, next, library));) {
        done = read_object(member, maps, error);
        next = elf_next(member);
        elf_end(member);
    }
    return done;
}

static gboolean read_file(int file, GPtrArray *maps, GError **error)
{
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    Elf_Kind kind = elf_kind(elf);
    guint before = maps->len;
    gboolean done = kind == ELF_K_AR ? read_members(file, elf, maps, error) : read_object(elf, maps, error);
    elf_end(elf);
    if (done && maps->len == before)
        g_set_error_literal(error, INPUT_ERROR, 0,
                            kind == ELF_K_NONE ? "not a program, library or object file"
                                               : "it has no map: build it with pa-build");
    return done && maps->len > before;
}

gboolean binary_read_maps(const char *path, GPtrArray *maps, GError **error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        g_set_error(error, INPUT_ERROR, 0, "%s: %s", path, g_strerror(errno));
        return FALSE;
    }
    gboolean done = read_file(file, maps, error);
    close(file);
    if (!done)
        g_prefix_error(error, "%s: ", path);
    return done;
}
