#include "object/origins.h"

#include "object/split.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

typedef struct {
    Paths *paths;
    GArray *queries;
    GPtrArray *scopes;
    Dwarf_Files *files;
    GHashTable *resolved; /* libdw's name of a file -> ours */
} Search;

static ObjectQuery *query_at(const Search *search, guint index)
{
    return &g_array_index(search->queries, ObjectQuery, index);
}

static guint first_query_from(const Search *search, guint64 address)
{
    guint low = 0, high = search->queries->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (query_at(search, middle)->address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const char *resolve(Search *search, const char *name)
{
    const char *path = name ? g_hash_table_lookup(search->resolved, name) : NULL;
    if (name && !path) {
        path = paths_resolve(search->paths, name);
        g_hash_table_insert(search->resolved, (gpointer)name, (gpointer)path);
    }
    return path;
}

/* Of several rows for one address, the last describes the instruction. */
static void find_lines(Search *search, Dwarf_Die *unit)
{
    Dwarf_Lines *lines;
    size_t count;
    if (dwarf_getsrclines(unit, &lines, &count) != 0)
        return;
    for (size_t i = 0; i + 1 < count; i++) {
        Dwarf_Line *row = dwarf_onesrcline(lines, i);
        Dwarf_Addr start, end;
        bool ends;
        int line, column;
        if (dwarf_lineaddr(row, &start) || dwarf_lineaddr(dwarf_onesrcline(lines, i + 1), &end) ||
            start == end || start >> 32 != end >> 32 || dwarf_lineendsequence(row, &ends) || ends ||
            dwarf_lineno(row, &line) || dwarf_linecol(row, &column))
            continue;
        const char *file = resolve(search, dwarf_linesrc(row, NULL, NULL));
        for (guint q = first_query_from(search, start);
             q < search->queries->len && query_at(search, q)->address < end; q++) {
            ObjectPlace *place = query_at(search, q)->place;
            *place = (ObjectPlace){file, (guint)line, (guint)column, place->scope};
        }
    }
}

static guint number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), &value) == 0 ? (guint)value : 0;
}

static const char *string_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return g_intern_string(dwarf_formstring(dwarf_attr_integrate(die, name, &attribute)));
}

static ObjectScope *new_scope(Search *search, Dwarf_Die *die, const ObjectScope *caller)
{
    ObjectScope *scope = g_new0(ObjectScope, 1);
    g_ptr_array_add(search->scopes, scope);
    const char *name = string_of(die, DW_AT_name), *symbol = string_of(die, DW_AT_linkage_name);
    symbol = symbol ? symbol : string_of(die, DW_AT_MIPS_linkage_name);
    scope->name = name ? name : g_intern_static_string("");
    scope->symbol = symbol ? symbol : scope->name;
    if (caller) {
        const char *file = dwarf_filesrc(search->files, number_of(die, DW_AT_call_file), NULL, NULL);
        scope->call = (ObjectPlace){resolve(search, file), number_of(die, DW_AT_call_line),
                                    number_of(die, DW_AT_call_column), caller};
    }
    return scope;
}

/* Gives the scope to its addresses. The scopes inside it come later and take theirs back. */
static const ObjectScope *paint(Search *search, Dwarf_Die *die, const ObjectScope *caller)
{
    const ObjectScope *scope = caller ? new_scope(search, die, caller) : NULL;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        scope = scope ? scope : new_scope(search, die, NULL);
        for (guint q = first_query_from(search, start);
             q < search->queries->len && query_at(search, q)->address < end; q++)
            query_at(search, q)->place->scope = scope;
    }
    return scope;
}

static void find_scopes(Search *search, Dwarf_Die *unit)
{
    typedef struct {
        Dwarf_Die die;
        const ObjectScope *scope;
    } Parent;
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(Parent));
    Parent parent = {*unit, NULL};
    g_array_append_val(waiting, parent);
    while (waiting->len) {
        parent = g_array_index(waiting, Parent, waiting->len - 1);
        g_array_set_size(waiting, waiting->len - 1);
        Dwarf_Die die;
        for (int end = dwarf_child(&parent.die, &die); !end; end = dwarf_siblingof(&die, &die)) {
            Parent child = {die, parent.scope};
            int tag = dwarf_tag(&die);
            if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
                child.scope = paint(search, &die, tag == DW_TAG_subprogram ? NULL : parent.scope);
            if (dwarf_haschildren(&die) > 0)
                g_array_append_val(waiting, child);
        }
    }
}

static gint compare_queries(gconstpointer one, gconstpointer other)
{
    const ObjectQuery *a = one, *b = other;
    return (a->address > b->address) - (a->address < b->address);
}

GPtrArray *origins_find(const ObjectImage *image, Paths *paths, GArray *queries)
{
    g_autoptr(GHashTable) resolved = g_hash_table_new(NULL, NULL);
    Search search = {paths, queries, g_ptr_array_new_with_free_func(g_free), NULL, resolved};
    g_array_sort(queries, compare_queries);
    Dwarf *dwarf = dwarf_begin_elf(image_elf(image), DWARF_C_READ, NULL);
    Dwarf_Die unit, split;
    uint8_t type;
    for (Dwarf_CU *at = NULL; dwarf && dwarf_get_units(dwarf, at, &at, NULL, &type, &unit, NULL) == 0;) {
        if ((type != DW_UT_compile && type != DW_UT_skeleton) ||
            dwarf_getsrcfiles(&unit, &search.files, NULL))
            continue;
        find_lines(&search, &unit);
        find_scopes(&search,
                    type == DW_UT_skeleton && split_find_unit(image, &unit, &split) ? &split : &unit);
    }
    dwarf_end(dwarf);
    return search.scopes;
}

GPtrArray *origins_list_files(const ObjectImage *image)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    Dwarf *dwarf = dwarf_begin_elf(image_elf(image), DWARF_C_READ, NULL);
    Dwarf_CU *unit = NULL;
    Dwarf_Files *files;
    size_t count;
    int end = -1;
    Dwarf_Off at = 0;
    while (dwarf && (end = dwarf_next_lines(dwarf, at, &at, &unit, &files, &count, NULL, NULL)) == 0)
        for (size_t i = 0; i < count; i++)
            g_ptr_array_add(names, g_strdup(dwarf_filesrc(files, i, NULL, NULL)));
    dwarf_end(dwarf);
    return end > 0 && names->len ? g_steal_pointer(&names) : NULL;
}
