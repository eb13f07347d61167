#include "outline/llvm_metadata.h"

typedef struct {
    Span text;        /* after "!N = distinct " */
    const char *file; /* of a scope or a DIFile, once it is known */
} Node;

struct LlvmMetadata {
    GArray *nodes; /* Node, by number */
    Paths *paths;
};

LlvmMetadata *llvm_metadata_new(Span text, Paths *paths)
{
    LlvmMetadata *metadata = g_new0(LlvmMetadata, 1);
    const char *first = span_find(text, "\n!0 = ");

    metadata->nodes = g_array_new(FALSE, FALSE, sizeof(Node));
    metadata->paths = paths;
    text.at = first ? first + 1 : text.end;
    for (Span line; span_next_line(&text, &line);) {
        guint number = 0;
        if (!span_skip(&line, "!") || !span_take_number(&line, &number) || number != metadata->nodes->len)
            continue;
        span_skip(&line, " = ");
        span_skip(&line, "distinct ");
        Node node = {.text = line};
        g_array_append_val(metadata->nodes, node);
    }
    return metadata;
}

void llvm_metadata_free(LlvmMetadata *metadata)
{
    if (!metadata)
        return;
    g_array_unref(metadata->nodes);
    g_free(metadata);
}

char *llvm_metadata_take_name(Span *text)
{
    Span name = {text->at, text->at};

    if (!span_skip(text, "\"")) {
        while (name.end < text->end && (g_ascii_isalnum(*name.end) || strchr("-$._", *name.end)))
            name.end++;
        text->at = name.end;
        return span_copy(name);
    }
    GString *plain = g_string_new(NULL);
    while (text->at < text->end && !span_skip(text, "\"")) {
        if (span_length(*text) >= 3 && text->at[0] == '\\' && g_ascii_isxdigit(text->at[1])) {
            g_string_append_c(plain,
                              g_ascii_xdigit_value(text->at[1]) * 16 + g_ascii_xdigit_value(text->at[2]));
            text->at += 3;
        } else {
            g_string_append_c(plain, *text->at);
            text->at += span_starts(*text, "\\\\") ? 2 : 1;
        }
    }
    return g_string_free(plain, FALSE);
}

gboolean llvm_metadata_is_fortran(const LlvmMetadata *metadata)
{
    for (guint i = 0; i < metadata->nodes->len; i++) {
        Span text = g_array_index(metadata->nodes, Node, i).text;
        if (span_starts(text, "!DICompileUnit("))
            return span_find(text, "DW_LANG_Fortran") != NULL;
    }
    return FALSE;
}

static Node *get_node(const LlvmMetadata *metadata, guint number)
{
    return number < metadata->nodes->len ? &g_array_index(metadata->nodes, Node, number) : NULL;
}

static gboolean read_field(Span text, const char *field, guint *number)
{
    return span_skip_past(&text, field) && span_take_number(&text, number);
}

static const char *resolve_file(LlvmMetadata *metadata, guint number)
{
    Node *node = get_node(metadata, number);
    if (!node || node->file)
        return node ? node->file : NULL;

    Span text = node->text;
    if (!span_skip(&text, "!DIFile(filename: "))
        return NULL;
    g_autofree char *name = llvm_metadata_take_name(&text);
    g_autofree char *directory = span_skip(&text, ", directory: ") ? llvm_metadata_take_name(&text) : NULL;
    gboolean whole = g_path_is_absolute(name) || !directory || !*directory;
    g_autofree char *path = whole ? g_strdup(name) : g_build_filename(directory, name, NULL);
    node->file = paths_resolve(metadata->paths, path);
    return node->file;
}

static const char *file_of_scope(LlvmMetadata *metadata, guint number)
{
    Node *scope = get_node(metadata, number);
    guint file = 0;

    if (scope && !scope->file && read_field(scope->text, " file: !", &file))
        scope->file = resolve_file(metadata, file);
    return scope ? scope->file : NULL;
}

OutlinePlace llvm_metadata_place(LlvmMetadata *metadata, guint node)
{
    const Node *found = get_node(metadata, node);
    Span text = found ? found->text : (Span){"", ""};
    OutlinePlace place = {0};
    guint scope = node;

    if (span_skip(&text, "!DILocation(line: ")) {
        span_take_number(&text, &place.line);
        if (span_skip(&text, ", column: "))
            span_take_number(&text, &place.column);
        if (span_skip(&text, ", scope: !"))
            span_take_number(&text, &scope);
    } else if (span_starts(text, "!DISubprogram(")) {
        read_field(text, ", line: ", &place.line);
    }
    place.file = place.line ? file_of_scope(metadata, scope) : NULL;
    return place;
}

/* The node lists itself, its start, its end, and then its properties. */
void llvm_metadata_loop(LlvmMetadata *metadata, guint node, OutlinePlace *start, OutlinePlace *end)
{
    const Node *found = get_node(metadata, node);
    Span text = found ? found->text : (Span){"", ""};
    OutlinePlace *wanted[] = {start, end};

    for (guint i = 0; i < G_N_ELEMENTS(wanted); i++) {
        guint number = 0;
        gboolean listed = span_skip_past(&text, ", !") && span_take_number(&text, &number);
        *wanted[i] = listed ? llvm_metadata_place(metadata, number) : (OutlinePlace){0};
    }
}
