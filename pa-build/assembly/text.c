#include "assembly/text.h"

#include "assembly/locs.h"
#include "format/files.h"

#include <string.h>

/* Sections are followed as the compiler sees them: an asm statement has to restore the one that it found. */
typedef struct {
    Text *text;
    const char *section;
    TextUse use;
    gboolean in_app;    /* between #APP and #NO_APP */
    gboolean in_inline; /* in the user's own text; GCC also writes directives between two asm statements */
} Reader;

gboolean text_is(TextSlice slice, const char *word)
{
    return slice.length == strlen(word) && text_starts(slice, word);
}

gboolean text_starts(TextSlice slice, const char *prefix)
{
    gsize length = strlen(prefix);
    return slice.length >= length && memcmp(slice.start, prefix, length) == 0;
}

gboolean text_has(TextSlice slice, const char *word)
{
    return slice.length && memmem(slice.start, slice.length, word, strlen(word));
}

const char *text_intern(TextSlice slice)
{
    g_autofree char *copy = g_strndup(slice.start, slice.length);
    return g_intern_string(copy);
}

guint text_hash(gconstpointer slice)
{
    const TextSlice *key = slice;
    guint hash = 5381;
    for (gsize i = 0; i < key->length; i++)
        hash = hash * 33 + (guchar)key->start[i];
    return hash;
}

gboolean text_equal(gconstpointer one, gconstpointer other)
{
    const TextSlice *a = one, *b = other;
    return a->length == b->length && memcmp(a->start, b->start, a->length) == 0;
}

static gboolean in_symbol(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '.' || c == '$' || (guchar)c >= 0x80;
}

static const char *skip_symbol(const char *at, const char *end)
{
    if (at < end && *at == '"') {
        for (at++; at < end && *at != '"'; at++)
            at += *at == '\\' && at + 1 < end;
        return MIN(at + 1, end);
    }
    while (at < end && in_symbol(*at))
        at++;
    return at;
}

TextSlice text_next_token(TextSlice *rest)
{
    const char *at = rest->start, *end = at + rest->length;
    while (at < end && *at != '"' && (!in_symbol(*at) || *at == '$'))
        at++;
    const char *after = skip_symbol(at, end);
    *rest = (TextSlice){after, (gsize)(end - after)};
    return (TextSlice){at, (gsize)(after - at)};
}

static TextSlice trim(const char *at, const char *end)
{
    while (at < end && g_ascii_isspace(*at))
        at++;
    while (at < end && g_ascii_isspace(end[-1]))
        end--;
    return (TextSlice){at, (gsize)(end - at)};
}

static TextKind directive_kind(TextSlice word)
{
    static const struct {
        const char *word;
        TextKind kind;
    } kinds[] = {
        {".loc", TEXT_NOTHING},  {".byte", TEXT_DATA},     {".long", TEXT_DATA},
        {".uleb128", TEXT_DATA}, {".quad", TEXT_DATA},     {".value", TEXT_DATA},
        {".short", TEXT_DATA},   {".sleb128", TEXT_DATA},  {".string", TEXT_DATA},
        {".ascii", TEXT_DATA},   {".asciz", TEXT_DATA},    {".zero", TEXT_DATA},
        {".word", TEXT_DATA},    {".p2align", TEXT_ALIGN}, {".align", TEXT_ALIGN},
        {".balign", TEXT_ALIGN}, {".text", TEXT_SECTION},  {".section", TEXT_SECTION},
        {".data", TEXT_SECTION}, {".bss", TEXT_SECTION},   {".type", TEXT_SYMBOL},
        {".size", TEXT_SYMBOL},  {".set", TEXT_SYMBOL},    {".previous", TEXT_SECTION},
        {".weak", TEXT_SYMBOL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (word.length > 1 && word.start[1] == kinds[i].word[1] && text_is(word, kinds[i].word))
            return kinds[i].kind;
    return text_starts(word, ".cfi_") ? TEXT_CFI : TEXT_NOTHING;
}

static void split(TextLine *line, TextSlice content)
{
    const char *end = content.start + content.length;
    const char *after = skip_symbol(content.start, end);
    line->word = (TextSlice){content.start, (gsize)(after - content.start)};
    if (after < end && *after == ':') {
        /* GCC puts a numbered label and an instruction on one line for -pg. */
        TextSlice rest = trim(after + 1, end);
        line->kind = rest.length && *rest.start != '#' ? TEXT_INSTRUCTION : TEXT_LABEL;
        line->arguments = rest;
        return;
    }
    const char *comment = memchr(after, '#', (gsize)(end - after));
    line->arguments = trim(after, comment ? comment : end);
    if (*content.start == '.')
        line->kind = directive_kind(line->word);
    else
        line->kind = text_starts(line->arguments, "=") ? TEXT_NOTHING : TEXT_INSTRUCTION;
}

static const char *previous_section(const Text *text)
{
    for (guint i = text->lines->len; i-- > 0;)
        if (TEXT_LINE(text, i)->kind == TEXT_SECTION)
            return TEXT_LINE(text, i)->section;
    return g_intern_static_string(".text");
}

/* These sections name labels of the code, but no jump goes by them. */
static gboolean only_describes(const char *section)
{
    static const char *const prefixes[] = {
        ".debug_",           ".zdebug_",     ".gnu.debuglto_", "__patchable_function_entries",
        "__mcount_loc",      "__return_loc", "__sancov_pcs",   ".stack_sizes",
        ".llvm_bb_addr_map", "xray_"};
    for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(section, prefixes[i]))
            return TRUE;
    return FALSE;
}

static void enter_section(Reader *reader, const TextLine *line)
{
    TextSlice rest = line->arguments;
    if (text_is(line->word, ".previous"))
        reader->section = previous_section(reader->text);
    else
        reader->section = text_intern(text_is(line->word, ".section") ? text_next_token(&rest) : line->word);
    if (only_describes(reader->section))
        reader->use = TEXT_IN_DEBUG;
    else if (g_str_has_prefix(reader->section, ".gcc_except_table"))
        reader->use = TEXT_IN_EXCEPTIONS;
    else
        reader->use = TEXT_IN_PROGRAM;
}

/* Whether the line belongs to an asm statement. GCC frames each with line markers; Clang has only #APP. */
static gboolean take_inline(Reader *reader, TextLine *line, TextSlice content)
{
    gboolean comment = content.length && *content.start == '#';
    if (reader->in_inline) {
        TextLine *open = TEXT_LINE(reader->text, reader->text->lines->len - 1);
        open->whole.length += line->whole.length;
        open->arguments = open->whole;
        if (comment && (text_is(content, "#NO_APP") || text_starts(content, "# End of file scope")))
            reader->in_app = reader->in_inline = FALSE;
        else if (comment && text_is(content, "# 0 \"\" 2"))
            reader->in_inline = FALSE;
        return TRUE;
    }
    if (!comment)
        return FALSE;
    if (text_is(content, "#NO_APP"))
        reader->in_app = FALSE;
    gboolean marker =
        reader->in_app && content.length > 3 &&
        text_is(trim(content.start + content.length - 3, content.start + content.length), "\" 1");
    if (!marker && !text_is(content, "#APP") && !text_starts(content, "# Start of file scope"))
        return FALSE;
    reader->in_app = reader->in_inline = TRUE;
    line->kind = TEXT_INLINE;
    g_array_append_val(reader->text->lines, *line);
    return TRUE;
}

static void take_line(Reader *reader, TextSlice whole)
{
    TextLine line = {.whole = whole, .section = reader->section, .use = reader->use};
    line.word.start = line.arguments.start = whole.start;
    TextSlice content = trim(whole.start, whole.start + whole.length);
    if (take_inline(reader, &line, content))
        return;
    if (content.length && *content.start != '#')
        split(&line, content);
    if (line.kind == TEXT_SECTION)
        enter_section(reader, &line);
    else if (line.kind == TEXT_NOTHING && text_is(line.word, ".intel_syntax"))
        reader->text->intel = TRUE;
    else if (line.kind == TEXT_NOTHING && text_is(line.word, ".loc"))
        locs_add(reader->text, &line);
    GArray *lines = reader->text->lines;
    /* Debug data is most of the text and nothing looks into it, so a run of it is kept as one line. */
    if (line.use == TEXT_IN_DEBUG && line.kind == TEXT_DATA && lines->len &&
        TEXT_LINE(reader->text, lines->len - 1)->kind == TEXT_DATA)
        TEXT_LINE(reader->text, lines->len - 1)->whole.length += whole.length;
    else
        g_array_append_val(lines, line);
}

Text *text_read(const char *path, GError **error)
{
    GMappedFile *file = files_map(path, error);
    if (!file)
        return NULL;
    Text *text = g_new0(Text, 1);
    text->file = file;
    text->lines = g_array_new(FALSE, FALSE, sizeof(TextLine));
    text->locs = locs_new();
    Reader reader = {.text = text, .section = g_intern_static_string(".text")};
    const char *at = g_mapped_file_get_contents(file);
    for (gsize left = g_mapped_file_get_length(file); left;) {
        const char *newline = memchr(at, '\n', left);
        gsize length = newline ? (gsize)(newline - at) + 1 : left;
        take_line(&reader, (TextSlice){at, length});
        at += length;
        left -= length;
    }
    return text;
}

void text_free(Text *text)
{
    g_array_unref(text->lines);
    g_array_unref(text->locs);
    g_mapped_file_unref(text->file);
    g_free(text);
}
