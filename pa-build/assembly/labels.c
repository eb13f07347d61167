#include "assembly/labels.h"

#include <string.h>

gint labels_find(const Labels *labels, TextSlice name)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(labels->lines, &name)) - 1;
}

gint labels_next(const Labels *labels, TextSlice *rest)
{
    for (TextSlice token = text_next_token(rest); token.length; token = text_next_token(rest)) {
        gint line = token.start[-1] == '%' ? -1 : labels_find(labels, token);
        if (line >= 0)
            return line;
    }
    return -1;
}

static gboolean is_register(TextSlice token)
{
    static const char *const names[] = {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi",
                                        "r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (text_is(token, names[i]))
            return TRUE;
    return FALSE;
}

TextSlice labels_operand(const TextLine *line)
{
    TextSlice none = {line->arguments.start, 0}, rest = line->arguments;
    if (line->kind != TEXT_INSTRUCTION || !(text_starts(line->word, "j") || text_starts(line->word, "call")))
        return none;
    TextSlice token = text_next_token(&rest);
    if (text_has(line->arguments, "@GOTPCREL")) {
        while (token.length && !text_starts(rest, "@GOTPCREL"))
            token = text_next_token(&rest);
        return token;
    }
    gboolean plain = token.start == line->arguments.start && (!rest.length || text_is(rest, "@PLT"));
    return plain && !is_register(token) ? token : none;
}

guint labels_table_end(const Text *text, guint table)
{
    guint end = table + 1;
    while (end < text->lines->len && TEXT_LINE(text, end)->kind == TEXT_DATA)
        end++;
    return end;
}

gint labels_pad(const Labels *labels, guint line)
{
    guint low = 0, high = labels->call_sites->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        const LabelCallSite *site = &g_array_index(labels->call_sites, LabelCallSite, middle);
        if (line < site->first)
            high = middle;
        else if (line > site->last)
            low = middle + 1;
        else
            return (gint)site->pad;
    }
    return -1;
}

/* GCC names a jump table as it names a block, but puts it in a data section in the middle of its function. */
static gboolean is_table(const Labels *labels, const Text *text, guint index)
{
    const TextLine *line = TEXT_LINE(text, index);
    if (text_starts(line->word, ".LJTI"))
        return TRUE;
    if (labels->bodies[index] < 0 || line->word.length < 3 || !text_starts(line->word, ".L") ||
        !g_ascii_isdigit(line->word.start[2]) || labels_table_end(text, index) == index + 1)
        return FALSE;
    return text_starts(TEXT_LINE(text, index + 1)->arguments, ".L");
}

/* Reads one row of a call-site table at `index`: start - base, end - start, pad - base or 0, action. */
static gboolean take_call_site(Labels *labels, const Text *text, guint index)
{
    if (index + 2 >= text->lines->len)
        return FALSE;
    TextSlice start = TEXT_LINE(text, index)->arguments, size = TEXT_LINE(text, index + 1)->arguments,
              pad = TEXT_LINE(text, index + 2)->arguments;
    gint first = labels_next(labels, &start), last = labels_next(labels, &size);
    if (first < 0 || last < 0 || labels->bodies[first] < 0 || labels_next(labels, &size) != first)
        return FALSE;
    gint target = labels_next(labels, &pad);
    if (target >= 0) {
        LabelCallSite site = {(guint)first, (guint)last, (guint)target};
        g_array_append_val(labels->call_sites, site);
        labels->uses[target] |= LABEL_PAD;
    }
    return TRUE;
}

static void take_references(Labels *labels, const Text *text, guint index, LabelUse use)
{
    const TextLine *line = TEXT_LINE(text, index);
    TextSlice operand = labels_operand(line), rest = line->arguments;
    if (!operand.length && !text_has(rest, ".L"))
        return;
    for (gint label = labels_next(labels, &rest); label >= 0; label = labels_next(labels, &rest)) {
        gboolean local = text_starts(TEXT_LINE(text, label)->word, ".L") &&
                         !text_has(TEXT_LINE(text, label)->word, "$local");
        gboolean own = labels->bodies[label] == labels->bodies[index];
        if (!local)
            labels->uses[label] |= operand.length ? LABEL_CALLED : 0;
        else if (own && (operand.length || line->kind == TEXT_INLINE))
            labels->uses[label] |= LABEL_JUMPED;
        else
            labels->uses[label] |= use;
    }
}

/* `.set ALIAS,SYMBOL`. A call of the alias is a call of the function, unless that is an ifunc's resolver. */
static void take_alias(Labels *labels, const TextLine *line, GHashTable *indirect)
{
    TextSlice rest = line->arguments;
    TextSlice name = text_next_token(&rest);
    if (text_is(line->word, ".weak") && labels_find(labels, name) >= 0)
        labels->uses[labels_find(labels, name)] |= LABEL_IS_WEAK;
    if (text_is(line->word, ".type") && text_has(rest, "gnu_indirect_function"))
        g_hash_table_add(indirect, (gpointer)text_intern(name));
    gint target = text_is(line->word, ".set") ? labels_next(labels, &rest) : -1;
    if (target < 0)
        return;
    if (g_hash_table_contains(indirect, text_intern(name))) {
        labels->uses[target] |= LABEL_IS_RESOLVER;
        return;
    }
    TextSlice *key = g_memdup2(&name, sizeof name);
    g_ptr_array_add(labels->aliases, key);
    g_hash_table_insert(labels->lines, key, GINT_TO_POINTER(target + 1));
}

static void find_definitions(Labels *labels, const Text *text)
{
    for (guint i = 0; i < text->lines->len; i++) {
        TextLine *line = TEXT_LINE(text, i);
        if (line->kind == TEXT_LABEL && line->use == TEXT_IN_PROGRAM && !text_starts(line->word, ".LVL"))
            g_hash_table_insert(labels->lines, &line->word, GUINT_TO_POINTER(i + 1));
    }
    g_autoptr(GHashTable) indirect = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < text->lines->len; i++)
        if (TEXT_LINE(text, i)->kind == TEXT_SYMBOL)
            take_alias(labels, TEXT_LINE(text, i), indirect);
}

static void find_references(Labels *labels, const Text *text)
{
    guint table_end = 0;
    for (guint i = 0; i < text->lines->len; i++) {
        const TextLine *line = TEXT_LINE(text, i);
        if (line->use == TEXT_IN_EXCEPTIONS && line->kind == TEXT_DATA && take_call_site(labels, text, i)) {
            i += 2;
        } else if (line->use != TEXT_IN_PROGRAM) {
            continue;
        } else if (line->kind == TEXT_LABEL && is_table(labels, text, i)) {
            labels->uses[i] |= LABEL_IS_TABLE;
            table_end = labels_table_end(text, i);
        } else if (line->kind == TEXT_INSTRUCTION || line->kind == TEXT_INLINE || line->kind == TEXT_DATA) {
            take_references(labels, text, i, i < table_end ? LABEL_IN_TABLE : LABEL_TAKEN);
        }
    }
}

static gint compare_call_sites(gconstpointer one, gconstpointer other)
{
    const LabelCallSite *a = one, *b = other;
    return (a->first > b->first) - (a->first < b->first);
}

Labels *labels_new(const Text *text, const GArray *bodies)
{
    Labels *labels = g_new0(Labels, 1);
    labels->lines = g_hash_table_new(text_hash, text_equal);
    labels->uses = g_new0(guint8, text->lines->len + 1);
    labels->bodies = g_new(gint, text->lines->len + 1);
    labels->call_sites = g_array_new(FALSE, FALSE, sizeof(LabelCallSite));
    labels->aliases = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < text->lines->len; i++)
        labels->bodies[i] = -1;
    for (guint b = 0; b < bodies->len; b++) {
        const Body *body = &g_array_index(bodies, Body, b);
        for (guint i = body->first; i <= body->last; i++)
            labels->bodies[i] = (gint)b;
    }
    find_definitions(labels, text);
    find_references(labels, text);
    g_array_sort(labels->call_sites, compare_call_sites);
    return labels;
}

void labels_free(Labels *labels)
{
    g_hash_table_unref(labels->lines);
    g_ptr_array_unref(labels->aliases);
    g_array_unref(labels->call_sites);
    g_free(labels->uses);
    g_free(labels->bodies);
    g_free(labels);
}
