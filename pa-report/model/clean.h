/* Turns bytes from users' files and names into text that any output can hold. */
#ifndef PA_MODEL_CLEAN_H
#define PA_MODEL_CLEAN_H

#include <glib.h>

/* Whether `text` is UTF-8 that XML can hold, with no control character other than tab. */
gboolean clean_already(const char *text, gsize length);

/* A clean copy of one line or name. Bytes that are not UTF-8 are read as Latin-1; a control character becomes
 * a space. */
char *clean_text(const char *text, gsize length);

#endif
