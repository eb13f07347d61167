/* Gathers the profile that a command line names, and makes its model. */
#ifndef PA_ASSEMBLE_LOAD_H
#define PA_ASSEMBLE_LOAD_H

#include "assemble/assemble.h"

/* All zeros are the defaults. */
typedef struct {
    char *table, *source_root, *release, *revision;
    char **notes;
    gboolean basis_given;
    Basis basis;
    gboolean from_trace, from_sums;
    gboolean no_source;
    gboolean repeats; /* each DATA is one repeat of the same work */
} LoadOptions;

/* `data` names data folders and archives, and ends with NULL. Fails if they hold no process. */
Profile *load_profile(const char *const *data, const LoadOptions *options, GError **error);

/* The profile of a binary, with no process in it. */
Profile *load_binary(const char *path, const LoadOptions *options, GError **error);

/* Fails with the reason if a model has nothing to report. `data` is what the user named. */
gboolean load_check_filled(const Model *model, const char *data, GError **error);

/* The model of one data folder or archive, with the defaults. */
Model *load_model(const char *data, GError **error);

#endif
