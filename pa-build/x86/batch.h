/* Gathers an inner loop's counts in two registers, so that its probes store nothing.
 *
 * `entries` has two fields of 16 bits: above, how many more entries may pass; below, how many have passed.
 * `sum` is what the record's sum lacks, with the record's top bit. A batch is added to the record and never
 * copied there, so a signal handler may run the same loop meanwhile. R must be in the register of the part's
 * `base`. */
#ifndef PA_X86_BATCH_H
#define PA_X86_BATCH_H

#include "x86/part.h"

/* Starts a batch that ends no later than the record's countdown. With `entered`, a timed entry may be
 * running. */
void batch_start(GString *code, const X86Part *part, gboolean entered);

/* Counts an entry, and sets the sign flag if the batch must end. */
void batch_count(GString *code, const X86Part *part);

/* Adds the batch to the record, and sets the sign flag if the countdown is over. */
void batch_end(GString *code, const X86Part *part);

/* The operand that an exit adds to, with a batch or without. */
char *batch_sum(const X86Part *part, gint base);

#endif
