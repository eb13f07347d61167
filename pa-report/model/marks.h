/* The short marks that say what the compiler did to a source loop, and their legend. */
#ifndef PA_MODEL_MARKS_H
#define PA_MODEL_MARKS_H

#include "model/model.h"

typedef struct {
    const char *mark; /* its first character is what stands in ModelLoop.marks */
    const char *meaning;
    guint flag; /* the PaLoopFlag that it stands for, or 0 */
} Mark;

/* In the order in which marks are written; ends with a NULL mark. */
extern const Mark marks_legend[];

/* The marks of a loop whose state, flags, width and parts are set. The caller frees them. */
char *marks_of_loop(const ModelLoop *loop);

#endif
