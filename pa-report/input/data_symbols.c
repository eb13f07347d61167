#include "input/data_symbols.h"

#include "format/map.h"

#include <fcntl.h>
#include <gelf.h>
#include <libiberty/demangle.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    guint64 start, size;
    const char *name;
} Symbol;

typedef struct {
    guint64 size, modified_ns;
    GArray *symbols; /* Symbol, by start */
    GStringChunk *names;
} File;

struct DataSymbols {
    GHashTable *files; /* by path */
};

static void file_free(gpointer data)
{
    File *file = data;
    g_array_unref(file->symbols);
    g_string_chunk_free(file->names);
    g_free(file);
}

DataSymbols *data_symbols_new(void)
{
    elf_version(EV_CURRENT);
    DataSymbols *symbols = g_new(DataSymbols, 1);
    symbols->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, file_free);
    return symbols;
}

void data_symbols_free(DataSymbols *symbols)
{
    g_hash_table_unref(symbols->files);
    g_free(symbols);
}

/* Of the aliases at one address, the shortest name comes last, and is the one that a search finds. */
static gint compare_symbols(gconstpointer a, gconstpointer b)
{
    const Symbol *left = a, *right = b;
    if (left->start != right->start)
        return left->start < right->start ? -1 : 1;
    gssize order = (gssize)strlen(right->name) - (gssize)strlen(left->name);
    return order ? (order < 0 ? -1 : 1) : strcmp(right->name, left->name);
}

static void read_table(File *file, Elf *elf, Elf_Scn *section)
{
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
        return;
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym entry;
    for (int i = 0; data && gelf_getsym(data, i, &entry); i++) {
        const char *name = elf_strptr(elf, header.sh_link, entry.st_name);
        if (!name || GELF_ST_TYPE(entry.st_info) != STT_FUNC || !entry.st_size)
            continue;
        Symbol symbol = {entry.st_value, entry.st_size, g_string_chunk_insert(file->names, name)};
        g_array_append_val(file->symbols, symbol);
    }
}

static File *read_file(const char *path)
{
    File *file = g_new0(File, 1);
    file->symbols = g_array_new(FALSE, FALSE, sizeof(Symbol));
    file->names = g_string_chunk_new(4096);
    struct stat status;
    int descriptor =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return file;
    file->size = status.st_size;
    file->modified_ns = (guint64)status.st_mtim.tv_sec * 1000000000 + (guint64)status.st_mtim.tv_nsec;
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));)
        read_table(file, elf, section);
    elf_end(elf);
    close(descriptor);
    g_array_sort(file->symbols, compare_symbols);
    return file;
}

const char *data_symbols_name(DataSymbols *symbols, const char *path, guint64 size, guint64 modified_ns,
                              guint64 address)
{
    File *file = g_hash_table_lookup(symbols->files, path);
    if (!file) {
        file = read_file(path);
        g_hash_table_insert(symbols->files, g_strdup(path), file);
    }
    guint low = 0, high = file->size == size && file->modified_ns == modified_ns ? file->symbols->len : 0;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (PA_AT(file->symbols, Symbol, middle)->start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const Symbol *symbol = low ? PA_AT(file->symbols, Symbol, low - 1) : NULL;
    if (!symbol || address - symbol->start >= symbol->size)
        return g_intern_static_string("");
    char *plain = cplus_demangle(symbol->name, DMGL_AUTO);
    const char *name = g_intern_string(plain ? plain : symbol->name);
    free(plain);
    return name;
}
