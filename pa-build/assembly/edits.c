#include "assembly/edits.h"

typedef struct {
    GString *before;
    TextSlice piece;
    char *with;
} Edit;

struct Edits {
    const Text *text;
    Edit **by_line;
};

Edits *edits_new(const Text *text)
{
    Edits *edits = g_new(Edits, 1);
    *edits = (Edits){text, g_new0(Edit *, text->lines->len + 1)};
    return edits;
}

void edits_free(Edits *edits)
{
    for (guint i = 0; i <= edits->text->lines->len; i++) {
        if (!edits->by_line[i])
            continue;
        g_string_free(edits->by_line[i]->before, TRUE);
        g_free(edits->by_line[i]->with);
        g_free(edits->by_line[i]);
    }
    g_free(edits->by_line);
    g_free(edits);
}

static Edit *edit_at(Edits *edits, guint line)
{
    if (!edits->by_line[line]) {
        edits->by_line[line] = g_new0(Edit, 1);
        edits->by_line[line]->before = g_string_new(NULL);
    }
    return edits->by_line[line];
}

void edits_insert(Edits *edits, guint line, const char *code)
{
    g_string_append(edit_at(edits, line)->before, code);
}

void edits_replace(Edits *edits, guint line, TextSlice piece, const char *with)
{
    Edit *edit = edit_at(edits, line);
    g_assert(!edit->with);
    edit->piece = piece;
    edit->with = g_strdup(with);
}

static void append_inserted(GString *out, const Text *text, const Edit *edit)
{
    if (!edit || !edit->before->len)
        return;
    if (out->len && out->str[out->len - 1] != '\n')
        g_string_append_c(out, '\n');
    if (text->intel)
        g_string_append(out, "\t.att_syntax\n");
    g_string_append_len(out, edit->before->str, (gssize)edit->before->len);
    if (text->intel)
        g_string_append(out, "\t.intel_syntax noprefix\n");
}

GString *edits_apply(const Edits *edits)
{
    const Text *text = edits->text;
    GString *out = g_string_sized_new(g_mapped_file_get_length(text->file) * 3 / 2);
    for (guint i = 0; i < text->lines->len; i++) {
        const Edit *edit = edits->by_line[i];
        TextSlice rest = TEXT_LINE(text, i)->whole;
        append_inserted(out, text, edit);
        if (edit && edit->with) {
            gsize kept = (gsize)(edit->piece.start - rest.start), skipped = kept + edit->piece.length;
            g_string_append_len(out, rest.start, (gssize)kept);
            g_string_append(out, edit->with);
            rest = (TextSlice){rest.start + skipped, rest.length - skipped};
        }
        g_string_append_len(out, rest.start, (gssize)rest.length);
    }
    append_inserted(out, text, edits->by_line[text->lines->len]);
    return out;
}
