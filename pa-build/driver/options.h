/* pa-build's own command line, and the files that it names. */
#ifndef PA_DRIVER_OPTIONS_H
#define PA_DRIVER_OPTIONS_H

#include "driver/words.h"
#include "format/map.h"

typedef struct {
    const char *ranges, *table, *data_dir; /* as typed; or NULL */
    gboolean functions, verbose, help, version;
    gboolean step;     /* GCC is calling: `command` is one of its steps */
    const char *cache; /* the ccache that stood before the compiler; or NULL */
    Words *command;    /* the compiler and its arguments, without -pa_range and without other wrappers */
} Options;

/* `arguments` starts after the program's name. */
Options *options_parse(const char *const *arguments, GError **error);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)

/* Adds the options that tell another pa-build the same, each as one word. */
void options_spell(const Options *options, Words *words);

/* Passes the options on to the steps that GCC will call, and marks the environment as inside pa-build. */
void options_export(const Options *options);

/* Whether a pa-build further out is already taking care of this command. */
gboolean options_are_exported(void);

/* A map that holds the ranges, the table and --functions. */
PaMap *options_new_map(const Options *options, GError **error);

#endif
