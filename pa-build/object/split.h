/* Lets libdw read the half of the debug information that -gsplit-dwarf sets apart, where the inline chains
 * are. */
#ifndef PA_OBJECT_SPLIT_H
#define PA_OBJECT_SPLIT_H

#include "object/image.h"

#include <elfutils/libdw.h>

/* Finds the split unit of a skeleton. Writes a file beside the object. */
gboolean split_find_unit(const ObjectImage *image, Dwarf_Die *skeleton, Dwarf_Die *unit);

#endif
