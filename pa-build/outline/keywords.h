/* Looks at the source text around a position, for the few things that GCC's graph does not show: `while (c);`
 * has the graph of `do ; while (c)`, and Fortran's `do while` that of `do` with an `exit`. It never finds a
 * loop, and a source that cannot be read only gives no answer. */
#ifndef PA_OUTLINE_KEYWORDS_H
#define PA_OUTLINE_KEYWORDS_H

#include "outline/outline.h"

typedef struct Keywords Keywords;

Keywords *keywords_new(void);
void keywords_free(Keywords *keywords);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Keywords, keywords_free)

/* The `while` or `for` whose parentheses hold `place`, or the Fortran `do while` whose statement does. Places
 * of one test give equal results. The file is NULL if there is none, or if `place` is NULL. */
OutlinePlace keywords_find_test(Keywords *keywords, const OutlinePlace *place, gboolean fortran);

/* The line of the `for` or `do` that follows an OpenMP directive, or 0. */
guint keywords_find_directed_loop(Keywords *keywords, const OutlinePlace *directive);

/* The interned name, in lower case, of the Fortran `program` statement at `place`; or NULL. Flang keeps it
 * nowhere else. */
const char *keywords_name_program(Keywords *keywords, const OutlinePlace *place);

#endif
