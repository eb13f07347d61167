/* What the compiler said of loops, in one vocabulary, without duplicates and noise. Strings are interned. */
#ifndef PA_REMARKS_REMARKS_H
#define PA_REMARKS_REMARKS_H

#include "format/map.h"
#include "outline/paths.h"

typedef struct {
    PaRemark said;    /* its `file` and `loop` are not set yet */
    const char *file; /* where it stands */
    /* The position of the loop that it is about. The reason for a miss can stand elsewhere. */
    const char *loop_file;
    guint loop_line, loop_column;
} Remark;

/* Append to `remarks`, a GArray of Remark. A missing file means that the compiler had nothing to say. */
gboolean remarks_read_gcc(GArray *remarks, const char *path, Paths *paths, GError **error);
gboolean remarks_read_llvm(GArray *remarks, const char *path, Paths *paths, GError **error);

#endif
