/* Decodes the file of one process. It takes any bytes. */
#ifndef PA_INPUT_DATA_RUN_H
#define PA_INPUT_DATA_RUN_H

#include "format/run.h"
#include "input/data_symbols.h"

typedef struct {
    GHashTable *maps; /* PaMap, by a pointer to its id */
    GPtrArray *owner; /* of the maps; gets one for each new named scope */
    DataSymbols *symbols;
} DataContext;

/* Fills `process`, which needs no setting up, and after a failure no clearing. */
gboolean data_run_decode(GBytes *bytes, const DataContext *context, PaProcess *process, GError **error);

#endif
