/* The product's own data files. They are found from the executable, so an install may be moved. */
#ifndef PA_INPUT_INSTALLED_H
#define PA_INPUT_INSTALLED_H

/* The path of `name` in PREFIX/share/pa-profiling; the caller frees it. */
char *installed_path(const char *name);

#endif
