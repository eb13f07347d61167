/* Why a loop was not vectorized, in plain words, and what to try. */
#ifndef PA_ANALYSIS_REMEDIES_H
#define PA_ANALYSIS_REMEDIES_H

#include "model/model.h"

typedef struct {
    char *reason, *remedy; /* the caller frees them */
    const ModelFile *file; /* with `line`: what blocks it; NULL if that is not known */
    guint line;
} Obstacle;

Obstacle remedies_find(const ModelLoop *loop);

/* A remark's message without the compiler's "not vectorized: " and full stop. The caller frees it. */
char *remedies_trim(const char *message);

#endif
