/* Strings in fixed buffers, and the environment, without libc. What does not fit is cut off. */
#ifndef PA_RUNTIME_TEXT_H
#define PA_RUNTIME_TEXT_H

#include "runtime/sys.h"

size_t pa_text_length(const char *text);
bool pa_text_equal(const char *a, const char *b);

void pa_text_append(char *buffer, size_t size, const char *text);
void pa_text_append_number(char *buffer, size_t size, uint64_t number, unsigned base, unsigned digits);

/* The value of a string of decimal digits, or -1. */
long pa_text_number(const char *text);

/* NULL if the variable is unset or empty, or the program is set-uid. */
const char *pa_text_variable(const char *name);

#endif
