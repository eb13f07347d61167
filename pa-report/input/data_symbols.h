/* Names code without probes from the symbols of its executable or library, if that is still the file that
 * ran. */
#ifndef PA_INPUT_DATA_SYMBOLS_H
#define PA_INPUT_DATA_SYMBOLS_H

#include <glib.h>

/* Keeps the symbols of each file that was asked about. */
typedef struct DataSymbols DataSymbols;

DataSymbols *data_symbols_new(void);
void data_symbols_free(DataSymbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DataSymbols, data_symbols_free)

/* The interned name of the function at an address of the file, or "". `size` and `modified_ns` are those that
 * the file had when it ran. */
const char *data_symbols_name(DataSymbols *symbols, const char *path, guint64 size, guint64 modified_ns,
                              guint64 address);

#endif
