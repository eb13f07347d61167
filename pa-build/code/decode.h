/* Learns what each line of a function assembles to, from a trial object with a label on each line of code. */
#ifndef PA_CODE_DECODE_H
#define PA_CODE_DECODE_H

#include "code/layout.h"

/* The text of the trial object. */
GString *decode_label_text(const Text *text, const GArray *bodies);

/* Fills in the instructions of each CodeFunction. Returns the scopes that their places point to. */
GPtrArray *decode_functions(GPtrArray *functions, const Text *text, const ObjectImage *trial, Paths *paths);

#endif
