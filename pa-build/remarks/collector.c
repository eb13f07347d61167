#include "remarks/collector.h"

#include "format/files.h"

#include <string.h>

gboolean collector_open(Collector *collector, GArray *remarks, const char *path, GError **error)
{
    g_autoptr(GError) failure = NULL;

    collector->remarks = remarks;
    collector->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    collector->file = files_map(path, &failure);
    if (collector->file || g_error_matches(failure, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

void collector_clear(Collector *collector)
{
    g_clear_pointer(&collector->seen, g_hash_table_unref);
    g_clear_pointer(&collector->file, g_mapped_file_unref);
}

Remark collector_start(const char *file, guint line, guint column)
{
    return (Remark){
        .said = {.file = -1, .line = line, .column = column, .loop = -1, .function = "", .cause = ""},
        .file = file,
        .loop_file = file,
        .loop_line = line,
        .loop_column = column,
        .symbol = "",
    };
}

void collector_add(Collector *collector, Remark remark)
{
    g_autofree char *message = g_utf8_make_valid(remark.said.message, -1);

    remark.said.function = g_intern_string(remark.said.function);
    remark.said.kind = g_intern_string(remark.said.kind);
    remark.said.message = g_intern_string(g_strstrip(g_strdelimit(message, "\n\t", ' ')));
    remark.said.cause = g_intern_string(remark.said.cause);
    remark.symbol = g_intern_string(remark.symbol);

    char *key = g_strdup_printf("%p %u:%u %p %u:%u %p %p", (void *)remark.file, remark.said.line,
                                remark.said.column, (void *)remark.loop_file, remark.loop_line,
                                remark.loop_column, (void *)remark.symbol, (void *)remark.said.message);
    if (g_hash_table_add(collector->seen, key))
        g_array_append_val(collector->remarks, remark);
}

const char *collector_classify(const CollectorRule *rules, const char *text)
{
    while (rules->phrase && !strstr(text, rules->phrase))
        rules++;
    return rules->word;
}
