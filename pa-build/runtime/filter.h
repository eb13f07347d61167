/* The program's seccomp filters. One may kill the process for a system call that the program never makes, so
 * the runtime asks them before each of its own. They count for all threads. */
#ifndef PA_RUNTIME_FILTER_H
#define PA_RUNTIME_FILTER_H

#include <linux/filter.h>
#include <stdbool.h>

/* Returns a handle for pa_filter_drop. The kernel need not have checked the filter yet. */
unsigned pa_filter_add(const struct sock_fprog *filter);
void pa_filter_drop(unsigned handle);

bool pa_filter_allows(long number, const long arguments[6]);

#endif
