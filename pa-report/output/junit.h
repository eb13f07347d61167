/* junit.xml: a test case for each rule that holds, and for each breach. A waived breach is a skipped case. */
#ifndef PA_OUTPUT_JUNIT_H
#define PA_OUTPUT_JUNIT_H

#include "output/diff_tables.h"

gboolean junit_write(const Diff *diff, const char *directory, GError **error);

#endif
