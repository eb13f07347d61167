/* Symbols, as the source names them. */
#ifndef PA_OUTLINE_NAMES_H
#define PA_OUTLINE_NAMES_H

#include <glib.h>

#define NAMES_LAMBDA "{lambda}"

/* The interned name: qualified, without template arguments, parameters or a suffix such as ".part.0". A
 * lambda is "f::{lambda}". `fortran` lets it drop an external procedure's underscore; a main program stays
 * "MAIN__". */
const char *names_from_symbol(const char *symbol, gboolean fortran);

/* The interned Fortran module that a symbol belongs to, or "". */
const char *names_module(const char *symbol);

#endif
