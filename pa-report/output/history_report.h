/* Writes a history: index.html with a chart for each hot loop, history.txt and history.csv. */
#ifndef PA_OUTPUT_HISTORY_REPORT_H
#define PA_OUTPUT_HISTORY_REPORT_H

#include "compare/history.h"

/* `templates` is the user's folder of them, or NULL. */
gboolean history_report_write(const History *history, const char *directory, const char *templates,
                              GError **error);

/* The hot loops, and each change in the compiler's decisions for them. */
char *history_report_summary(const History *history);

#endif
