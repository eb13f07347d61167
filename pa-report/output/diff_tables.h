/* The words and tables of a comparison, which its text, its page and its JUnit file share. The caller frees
 * each result. */
#ifndef PA_OUTPUT_DIFF_TABLES_H
#define PA_OUTPUT_DIFF_TABLES_H

#include "compare/gate.h"
#include "text/table.h"

typedef struct {
    const Comparison *comparison;
    const Gate *gate;
    const char *old_name, *new_name;
} Diff;

typedef enum {
    DIFF_DECIDED,
    DIFF_SLOWER_VECTORS,
    DIFF_TIMES,
    DIFF_NEW,
    DIFF_REMOVED,
    DIFF_LIST_COUNT
} DiffList;

typedef struct {
    const char *id, *title;
} DiffHeading;

extern const DiffHeading diff_tables_headings[DIFF_LIST_COUNT];

/* The first `limit` loops of a list; `count` gets the number of them all. */
Table *diff_tables_list(const Diff *diff, DiffList list, guint limit, guint *count);

/* The two releases side by side. */
Table *diff_tables_releases(const Diff *diff);

/* Facts: how each rule fared; the first `limit` breaches; what the marks mean. */
Table *diff_tables_verdicts(const Diff *diff);
Table *diff_tables_breaches(const Diff *diff, guint limit);
Table *diff_tables_legend(void);

/* What was measured, and of a lost vectorization the compiler's reason. */
char *diff_tables_describe(const Breach *breach);

/* How the noise was judged. */
const char *diff_tables_noise(const Diff *diff);

#endif
