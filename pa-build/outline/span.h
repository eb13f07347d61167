/* Runs of bytes in a mapped file, and the few ways in which the readers of compilers' output take them apart.
 */
#ifndef PA_OUTLINE_SPAN_H
#define PA_OUTLINE_SPAN_H

#include <glib.h>
#include <string.h>

typedef struct {
    const char *at, *end;
} Span;

static inline Span span_of_file(GMappedFile *file)
{
    const char *text = g_mapped_file_get_contents(file);
    return text ? (Span){text, text + g_mapped_file_get_length(file)} : (Span){"", ""};
}

static inline gsize span_length(Span span)
{
    return span.end - span.at;
}

/* Takes the next line off `text`, without its newline. */
static inline gboolean span_next_line(Span *text, Span *line)
{
    if (text->at >= text->end)
        return FALSE;
    const char *newline = memchr(text->at, '\n', span_length(*text));
    *line = (Span){text->at, newline ? newline : text->end};
    text->at = newline ? newline + 1 : text->end;
    return TRUE;
}

static inline gboolean span_starts(Span span, const char *prefix)
{
    return span_length(span) >= strlen(prefix) && memcmp(span.at, prefix, strlen(prefix)) == 0;
}

static inline gboolean span_skip(Span *span, const char *prefix)
{
    gboolean found = span_starts(*span, prefix);
    span->at += found ? strlen(prefix) : 0;
    return found;
}

static inline void span_skip_blanks(Span *span)
{
    while (span->at < span->end && (*span->at == ' ' || *span->at == '\t'))
        span->at++;
}

/* Where `word` first stands, or NULL. */
static inline const char *span_find(Span span, const char *word)
{
    return memmem(span.at, span_length(span), word, strlen(word));
}

/* Moves past the first `word`, if there is one. */
static inline gboolean span_skip_past(Span *span, const char *word)
{
    const char *found = span_find(*span, word);
    if (found)
        span->at = found + strlen(word);
    return found != NULL;
}

/* Takes one to nine digits. */
static inline gboolean span_take_number(Span *span, guint *number)
{
    const char *start = span->at;
    for (*number = 0; span->at < span->end && span->at - start < 9 && g_ascii_isdigit(*span->at); span->at++)
        *number = *number * 10 + (*span->at - '0');
    return span->at > start;
}

static inline char *span_copy(Span span)
{
    return g_strndup(span.at, span_length(span));
}

#endif
