/* Where indirect jumps go: through a jump table, to a label whose address was taken, or to another function.
 */
#ifndef PA_CODE_INDIRECT_H
#define PA_CODE_INDIRECT_H

#include "code/layout.h"

/* Needs the graph of the direct edges. Marks the other jumps as tail calls. Returns whether it added an edge.
 */
gboolean indirect_add_edges(CodeFunction *function);

#endif
