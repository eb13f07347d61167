/* Splits a function into blocks, joins them by edges, and finds its object loops. */
#ifndef PA_CODE_BLOCKS_H
#define PA_CODE_BLOCKS_H

#include "code/callees.h"

/* Every way that control can take is an edge, or else the function is refused. */
void blocks_build(CodeFunction *function, const DeadEnds *ends);

#endif
