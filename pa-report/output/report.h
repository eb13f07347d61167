/* All that people read of a model: the listings, the pages, and the files for other viewers. */
#ifndef PA_OUTPUT_REPORT_H
#define PA_OUTPUT_REPORT_H

#include "model/model.h"

/* Writes plain files into `directory`, which must exist. `templates` is the user's folder of them, or NULL.
 */
gboolean report_write(const Model *model, const char *directory, const char *templates, GError **error);

/* The text for the terminal: the hottest loops, and where the report is. The caller frees it. */
char *report_summary(const Model *model, const char *shown_directory);

#endif
