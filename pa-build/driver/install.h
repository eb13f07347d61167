/* The installed files, found from where this program lies, so that a prefix can be moved or linked to. */
#ifndef PA_DRIVER_INSTALL_H
#define PA_DRIVER_INSTALL_H

#include "driver/words.h"

/* Interned, absolute paths. */
const char *install_program(void);
const char *install_library_folder(void);

/* The names of the instruction time tables, sorted. */
Words *install_list_tables(void);

#endif
