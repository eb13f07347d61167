#include "assembly/locs.h"

GArray *locs_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Loc));
}

/* Compilers number the files in the order in which they declare them. */
static guint64 file_of(const Loc *loc)
{
    guint64 file = 0;
    for (gsize i = 0; i < loc->position.length && g_ascii_isdigit(loc->position.start[i]); i++)
        file = file * 10 + (guint)g_ascii_digit_value(loc->position.start[i]);
    return file;
}

void locs_add(Text *text, const TextLine *directive)
{
    GArray *locs = text->locs;
    TextSlice rest = directive->arguments;
    Loc loc = {text->lines->len,
               {rest.start, 0},
               !locs->len || g_array_index(locs, Loc, locs->len - 1).statement,
               FALSE,
               locs->len ? g_array_index(locs, Loc, locs->len - 1).files : 0};
    for (gsize i = 0; i < rest.length && (g_ascii_isdigit(rest.start[i]) || g_ascii_isspace(rest.start[i]));
         i++)
        loc.position.length++;
    rest = (TextSlice){rest.start + loc.position.length, rest.length - loc.position.length};
    if (text_has(rest, "is_stmt"))
        loc.statement = !text_has(rest, "is_stmt 0");
    loc.fixed = text_has(rest, "view 0");
    loc.files = MAX(loc.files, file_of(&loc));
    g_array_append_val(locs, loc);
}

const Loc *locs_at(const Text *text, guint line)
{
    const Loc *locs = (const Loc *)text->locs->data;
    guint low = 0, high = text->locs->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (locs[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low == 0 || (low < text->locs->len && locs[low].fixed) ? NULL : &locs[low - 1];
}

static void write_loc(GString *code, const Loc *loc, gboolean statement)
{
    g_string_append_len(g_string_append(code, "\t.loc "), loc->position.start, (gssize)loc->position.length);
    g_string_append(code, statement ? " is_stmt 1\n" : " is_stmt 0\n");
}

void locs_borrow(GString *code, const Loc *loc, const Loc *around)
{
    write_loc(code, file_of(loc) <= around->files ? loc : around, FALSE);
}

void locs_restore(GString *code, const Loc *loc)
{
    write_loc(code, loc, loc->statement);
}
