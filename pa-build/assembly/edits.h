/* Changes to assembly text. Every line that is not replaced comes out byte for byte. */
#ifndef PA_ASSEMBLY_EDITS_H
#define PA_ASSEMBLY_EDITS_H

#include "assembly/text.h"

typedef struct Edits Edits;

Edits *edits_new(const Text *text);
void edits_free(Edits *edits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edits, edits_free)

/* Puts AT&T text before a line, or at the end for the number of lines, after what was put there already. */
void edits_insert(Edits *edits, guint line, const char *code);

/* Writes `with` in place of a piece of a line. A line is changed once at most. */
void edits_replace(Edits *edits, guint line, TextSlice piece, const char *with);

GString *edits_apply(const Edits *edits);

#endif
