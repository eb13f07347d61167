/* One run of Clang's or Flang's compiler proper (-cc1, -fc1), with probes added. */
#ifndef PA_DRIVER_LLVM_H
#define PA_DRIVER_LLVM_H

#include "driver/job.h"

gboolean llvm_is_flang(const Words *step);

/* Asks for line tables with columns, unless the step has more. */
void llvm_add_line_tables(Words *step);

/* The command for Clang's own assembler that does what a -cc1 or -cc1as step would, without input or output.
 */
Words *llvm_new_assembler(const Words *step);

/* Runs a step that makes an object, assembly for a later step, or bitcode for the link-time optimizer.
 * `refusal` is why it can have no probes, or NULL. */
gboolean llvm_compile(Job *job, const Words *step, const char *refusal, GError **error);

#endif
