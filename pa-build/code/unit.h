/* Reads the functions of a unit from its assembly text. */
#ifndef PA_CODE_UNIT_H
#define PA_CODE_UNIT_H

#include "code/layout.h"
#include "outline/outline.h"

typedef struct {
    Text *text;
    GArray *bodies; /* Body */
    Labels *labels;
    GPtrArray *functions; /* CodeFunction, one for each body */
    GPtrArray *scopes;
} CodeUnit;

/* Reads the text only. */
CodeUnit *code_unit_read(const char *path, GError **error);
void code_unit_free(CodeUnit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CodeUnit, code_unit_free)

/* Makes the functions, given the object that decode_label_text() assembles to. `outline` may be NULL. */
void code_unit_analyse(CodeUnit *unit, const ObjectImage *trial, Paths *paths, const Outline *outline);

#endif
