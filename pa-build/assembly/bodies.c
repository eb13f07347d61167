#include "assembly/bodies.h"

typedef struct {
    GArray *bodies;
    TextSlice announced; /* the symbol of the last `.type SYMBOL,@function` */
    Body body;           /* the open one, if it has a symbol */
    TextSlice name;
    BodyFragment fragment;
    gboolean in_fragment, sized;
} Finder;

static void clear_body(gpointer body)
{
    g_array_unref(((Body *)body)->fragments);
}

static void follow_outside(Finder *finder, const TextLine *line, guint index)
{
    TextSlice rest = line->arguments;
    if (line->kind == TEXT_SYMBOL && text_is(line->word, ".type") && text_has(rest, "function")) {
        finder->announced = text_next_token(&rest);
    } else if (line->kind == TEXT_LABEL && finder->announced.length &&
               text_equal(&line->word, &finder->announced)) {
        finder->name = line->word;
        finder->sized = FALSE;
        finder->body = (Body){text_intern(line->word), index, index,
                              g_array_new(FALSE, FALSE, sizeof(BodyFragment)), FALSE};
    }
}

/* GCC writes .size after the last .cfi_endproc, and Clang before it. */
static void follow_inside(Finder *finder, const TextLine *line, guint index)
{
    TextSlice rest = line->arguments;
    if (line->kind == TEXT_CFI && text_is(line->word, ".cfi_startproc")) {
        finder->fragment = (BodyFragment){index, index, line->section};
        finder->in_fragment = TRUE;
    } else if (line->kind == TEXT_CFI && finder->in_fragment && text_is(line->word, ".cfi_endproc")) {
        finder->fragment.last = index;
        finder->in_fragment = FALSE;
        g_array_append_val(finder->body.fragments, finder->fragment);
    } else if (line->kind == TEXT_LABEL && !finder->in_fragment && finder->body.fragments->len) {
        /* GCC names its cold half inside the fragment. */
        finder->body.scattered |= text_starts(line->word, finder->body.symbol);
    } else if (line->kind == TEXT_SYMBOL && text_is(line->word, ".size")) {
        TextSlice symbol = text_next_token(&rest);
        finder->sized |= text_equal(&symbol, &finder->name);
    }
    if (finder->sized && !finder->in_fragment) {
        finder->body.last = index;
        g_array_append_val(finder->bodies, finder->body);
        finder->body.symbol = NULL;
    }
}

GArray *bodies_find(const Text *text)
{
    Finder finder = {.bodies = g_array_new(FALSE, FALSE, sizeof(Body))};
    g_array_set_clear_func(finder.bodies, clear_body);
    for (guint i = 0; i < text->lines->len; i++) {
        if (finder.body.symbol)
            follow_inside(&finder, TEXT_LINE(text, i), i);
        else
            follow_outside(&finder, TEXT_LINE(text, i), i);
    }
    if (finder.body.symbol)
        clear_body(&finder.body);
    return finder.bodies;
}

gboolean bodies_is_code(const BodyFragment *fragment, const TextLine *line)
{
    return line->section == fragment->section &&
           (line->kind == TEXT_INSTRUCTION || line->kind == TEXT_INLINE || line->kind == TEXT_DATA ||
            line->kind == TEXT_ALIGN);
}
