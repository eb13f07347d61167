/* Whether two releases were measured alike. */
#ifndef PA_COMPARE_CONDITIONS_H
#define PA_COMPARE_CONDITIONS_H

#include "model/model.h"

/* A sentence for each difference that bears on the figures. The list owns them. */
GPtrArray *conditions_compare(const Model *old, const Model *new);

#endif
