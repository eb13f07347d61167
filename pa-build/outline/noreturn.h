/* The functions that the front end knows never to return. A wrong entry would hide a live register from the
 * probes, so what is in doubt is left out. */
#ifndef PA_OUTLINE_NORETURN_H
#define PA_OUTLINE_NORETURN_H

#include "outline/outline.h"
#include "outline/span.h"

/* `ends` holds Span: the last statement of each block of GCC's `dump` that has no successor. */
void noreturn_from_gcc(Outline *outline, Span dump, const GArray *ends, gboolean fortran);

void noreturn_from_llvm(Outline *outline, Span module);

#endif
