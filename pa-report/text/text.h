/* Users' text made safe to show: valid UTF-8 of bounded length, on one line, with no character that a
 * terminal would obey or that XML forbids. Widths are terminal columns. */
#ifndef PA_TEXT_TEXT_H
#define PA_TEXT_TEXT_H

#include <glib.h>

enum {
    TEXT_NAME_LIMIT = 72,   /* a name or path in a table or sentence */
    TEXT_LINE_LIMIT = 400,  /* a line of source */
    TEXT_PROSE_LIMIT = 2000 /* anything else */
};

/* Appends `text` with tabs expanded, cut at `limit` columns with "…". Returns the columns appended. */
guint text_append(GString *out, const char *text, guint limit);

/* A copy of at most `limit` columns. It loses its middle, since both ends of a path or a C++ name matter. */
char *text_shorten(const char *text, guint limit);

void text_pad(GString *out, guint columns);

/* Ends the line, without trailing spaces. */
void text_end_line(GString *out);

/* Appends `text` broken at spaces and ends the line. The first line goes on from column `indent`, and the
 * others are indented to it. */
void text_wrap(GString *out, const char *text, guint indent);

#endif
