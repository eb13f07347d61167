/* The copy of the front end's module that Clang's -fembed-bitcode leaves in assembly text. */
#ifndef PA_ASSEMBLY_BITCODE_H
#define PA_ASSEMBLY_BITCODE_H

#include <glib.h>

/* Takes the copy out of `text`, which is then as it would be without the option. Returns its bytes, or NULL
 * if there is none. */
GString *bitcode_take(GString *text);

#endif
