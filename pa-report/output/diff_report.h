/* Writes a comparison: diff.txt, index.html and junit.xml. */
#ifndef PA_OUTPUT_DIFF_REPORT_H
#define PA_OUTPUT_DIFF_REPORT_H

#include "output/diff_tables.h"

/* `templates` is the user's folder of them, or NULL. */
gboolean diff_report_write(const Diff *diff, const char *directory, const char *templates, GError **error);

/* The text with only the head of each list, for a terminal. */
char *diff_report_summary(const Diff *diff);

#endif
