/* Joins the compiler's remarks with the source loops: first as evidence on what the code is, and at the end
 * as the remarks and flags of the map, beside what only the code shows. */
#ifndef PA_ORIGIN_VERDICTS_H
#define PA_ORIGIN_VERDICTS_H

#include "origin/sources.h"

/* Sets `said` in the source loops. `remarks` holds Remark, and may be NULL. */
void verdicts_read(Sources *sources, const GArray *remarks, gboolean llvm);

/* Sets the flags and lines of the loops that are in the map, and adds their remarks. */
void verdicts_write(PaMap *map, Sources *sources, const GArray *remarks);

#endif
