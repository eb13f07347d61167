/* The objects and archives on a linker's command line. */
#ifndef PA_DRIVER_INPUTS_H
#define PA_DRIVER_INPUTS_H

#include "driver/words.h"

typedef struct {
    const char *path;
    guint word, width;    /* where the command names it */
    gboolean thin;        /* an archive that only names its members */
    gboolean searched;    /* named with -l */
    gboolean has_bitcode; /* LLVM's */
    gboolean was_read;    /* by the wrapper, which may have found nothing to measure */
    gboolean has_map;
    gboolean has_parcel;
    gboolean has_code; /* machine code */
} Input;

typedef struct {
    GArray *files;      /* Input, in the order of the command; one that is named twice is there twice */
    GString *parcels;   /* of them all, each once */
    gboolean takes_fat; /* the linker prefers the bitcode inside an object to its machine code */
} Inputs;

Inputs *inputs_scan(const Words *link);
void inputs_free(Inputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inputs, inputs_free)

/* Whether the link takes this object as bitcode. */
gboolean inputs_is_bitcode(const Inputs *inputs, GBytes *object);

/* The objects (GBytes) of an archive, thin or not, or the one object that the file is. Empty for other files.
 */
GPtrArray *inputs_read_objects(const char *path, gboolean *thin);

#endif
