#include "patch/tables.h"

#include "format/probe.h"

typedef struct {
    GString *spans;
    guint span_count;
    gboolean in_gap;
} Fragment;

struct Tables {
    guint function, count;
    Fragment *fragments;
};

Tables *tables_new(guint function, guint fragments)
{
    Tables *tables = g_new(Tables, 1);
    *tables = (Tables){function, fragments, g_new(Fragment, fragments)};
    for (guint i = 0; i < fragments; i++)
        tables->fragments[i] = (Fragment){g_string_new(NULL), 0, FALSE};
    return tables;
}

void tables_free(Tables *tables)
{
    for (guint i = 0; i < tables->count; i++)
        g_string_free(tables->fragments[i].spans, TRUE);
    g_free(tables->fragments);
    g_free(tables);
}

void tables_cut(Tables *tables, GString *code, guint fragment, TablesSpan span)
{
    Fragment *open = &tables->fragments[fragment];
    gboolean gap = span.record < 0 && !span.serves.members;
    if (gap && open->in_gap)
        return;
    char name[32];
    g_snprintf(name, sizeof name, ".Lpa%u_%u_", tables->function, fragment);
    g_string_append_printf(code, "%s%u:\n", name, open->span_count);
    g_string_append_printf(open->spans, "\t.long %s%u-%s0,%d\n\t.short %d,%d,%d,%d\n", name, open->span_count,
                           name, span.instruction, span.record < 0 ? PA_NO_RECORD : span.record,
                           span.twin | span.joins << 8, span.serves.first, span.serves.members);
    open->span_count++;
    open->in_gap = gap;
}

void tables_end(GString *code, const Tables *tables, guint fragment)
{
    g_string_append_printf(code, ".Lpa%u_%u_end:\n", tables->function, fragment);
}

/* Each function has a section of its own, so that --gc-sections can drop it with the function. Its word is in
 * no group: a word that is left over costs eight bytes. */
void tables_write(const Tables *tables, GString *code, guint records, const char *sites)
{
    guint f = tables->function;
    g_string_append_printf(code,
                           "\t.local .Lpa%u_word\n\t.comm .Lpa%u_word,8,8\n"
                           "\t.pushsection .rodata.pa.%u,\"a?\",@progbits\n\t.balign 4\n"
                           ".Lpa%u_code:\n\t.long .Lpa%u_word-.\n\t.long " TABLES_MAP_LABEL
                           "-.\n\t.long %u,%u,%u\n",
                           f, f, f, f, f, f, records, tables->count);
    for (guint i = 0; i < tables->count; i++)
        g_string_append_printf(code,
                               "\t.long .Lpa%u_%u_0-.\n\t.long .Lpa%u_%u_end-.Lpa%u_%u_0\n\t.long "
                               ".Lpa%u_spans%u-.\n\t.long %u\n",
                               f, i, f, i, f, i, f, i, tables->fragments[i].span_count);
    for (guint i = 0; i < tables->count; i++)
        g_string_append_printf(code, ".Lpa%u_spans%u:\n%s", f, i, tables->fragments[i].spans->str);
    g_string_append(code, sites);
    g_string_append(code, "\t.popsection\n");
}
