/* Enters a function and its parts in the map. */
#ifndef PA_UNIT_ENTRY_H
#define PA_UNIT_ENTRY_H

#include "origin/origin.h"

/* Makes the function itself region 0, around the others, if the map's options or ranges ask for that. */
void entry_add_function_part(PaMap *map, const CodeFunction *function, Regions *regions);

/* Takes the shares of the regions. */
void entry_record(PaMap *map, const CodeFunction *function, Regions *regions);

#endif
