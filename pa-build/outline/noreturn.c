#include "outline/noreturn.h"

#include "outline/llvm_metadata.h"

/* The interned function that a statement calls by an unqualified name, or NULL. */
static const char *find_callee(Span statement)
{
    Span rest = statement;

    while (rest.at < rest.end && (g_ascii_isalnum(*rest.at) || *rest.at == '_'))
        rest.at++;
    g_autofree char *name = span_copy((Span){statement.at, rest.at});
    return *name && span_starts(rest, " (") ? g_intern_string(name) : NULL;
}

static guint count_uses(Span dump, const char *name)
{
    g_autofree char *call = g_strconcat(" ", name, " (", NULL);
    guint count = 0;

    while (span_skip_past(&dump, call))
        count++;
    return count;
}

/* The dump has names as in the source. So a name counts only if each of its uses ends such a block: that
 * rules out overloads, and functions of this unit, which link-time optimization might confuse with another's.
 */
void noreturn_from_gcc(Outline *outline, Span dump, const GArray *ends, gboolean fortran)
{
    enum { MOST_NAMES = 64 }; /* each costs a pass over the dump */
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (guint i = 0; i < ends->len; i++) {
        char *name = (char *)find_callee(g_array_index(ends, Span, i));
        if (!name || g_str_has_prefix(name, "__builtin_") ||
            (fortran && !g_str_has_prefix(name, "_gfortran_")))
            continue;
        if (g_hash_table_insert(counts, name,
                                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, name)) + 1)))
            g_ptr_array_add(names, name);
    }
    for (guint i = 0; i < MIN(names->len, MOST_NAMES); i++)
        if (count_uses(dump, names->pdata[i]) ==
            GPOINTER_TO_UINT(g_hash_table_lookup(counts, names->pdata[i])))
            g_array_append_val(outline->noreturn, names->pdata[i]);
}

void noreturn_from_llvm(Outline *outline, Span module)
{
    g_autoptr(GHashTable) groups = g_hash_table_new(NULL, NULL);
    Span text = module;
    guint group = 0;

    while (span_skip_past(&text, "\nattributes #")) {
        Span rest = text;
        Span line = {0};
        if (span_next_line(&rest, &line) && span_take_number(&line, &group) && span_find(line, " noreturn "))
            g_hash_table_add(groups, GUINT_TO_POINTER(group + 1));
    }
    while (g_hash_table_size(groups) > 0 && span_skip_past(&module, "\ndeclare ")) {
        Span rest = module;
        Span line = {0};
        if (!span_next_line(&rest, &line) || !span_skip_past(&line, " @"))
            continue;
        g_autofree char *name = llvm_metadata_take_name(&line);
        if (span_skip_past(&line, " #") && span_take_number(&line, &group) &&
            g_hash_table_contains(groups, GUINT_TO_POINTER(group + 1))) {
            const char *symbol = g_intern_string(name + (*name == '\1'));
            g_array_append_val(outline->noreturn, symbol);
        }
    }
}
