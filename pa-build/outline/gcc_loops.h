/* Tells which source loops the cycles of GCC's graph are. */
#ifndef PA_OUTLINE_GCC_LOOPS_H
#define PA_OUTLINE_GCC_LOOPS_H

#include "outline/draft.h"
#include "outline/keywords.h"

/* How a block ends: DraftBlock's `kind`. Its last place is that of this statement. */
typedef enum {
    GCC_BLOCK_PLAIN,
    GCC_BLOCK_TEST,
    GCC_BLOCK_DIRECTIVE, /* an OpenMP or OpenACC loop, whose header is the next block */
    GCC_BLOCK_ABNORMAL,  /* leads from each call back to each setjmp */
    GCC_BLOCK_SECTIONS,  /* picks the next OpenMP section */
} GccBlockKind;

/* Adds the loops of a draft, whose graph it may change. */
void gcc_loops_add(Draft *draft, Keywords *keywords, gint routine, Outline *outline);

#endif
