/* Where each function stands in the assembly text. */
#ifndef PA_ASSEMBLY_BODIES_H
#define PA_ASSEMBLY_BODIES_H

#include "assembly/text.h"

/* The lines from .cfi_startproc to .cfi_endproc. Those in another section, such as a jump table, are no code.
 */
typedef struct {
    guint first, last;
    const char *section;
} BodyFragment;

typedef struct {
    const char *symbol;
    guint first, last; /* from its label to its .size or last .cfi_endproc */
    GArray
        *fragments; /* BodyFragment: the function proper, then its cold half. Empty without CFI directives. */
    gboolean scattered; /* by Clang, whose jumps between the fragments look like tail calls */
} Body;

/* A GArray of Body, in order of the text. */
GArray *bodies_find(const Text *text);

/* Whether a line of a fragment takes up room in its code. */
gboolean bodies_is_code(const BodyFragment *fragment, const TextLine *line);

#endif
