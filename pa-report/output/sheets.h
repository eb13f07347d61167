/* The CSV files. docs/reports.md lists their columns. */
#ifndef PA_OUTPUT_SHEETS_H
#define PA_OUTPUT_SHEETS_H

#include "model/model.h"

gboolean sheets_write(const Model *model, const char *directory, GError **error);

#endif
