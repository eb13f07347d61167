/* Finds the set-up code of each loop: its guards, its hoisted code, and whatever else of it lies in none of
 * its parts. No probe counts that code, but its time is the loop's. */
#ifndef PA_ORIGIN_SETUP_H
#define PA_ORIGIN_SETUP_H

#include "origin/survey.h"

typedef struct {
    const Instance *instance; /* NULL if the instruction is no set-up */
    RegionSet regions;
} Setup;

/* What each instruction serves; the caller frees it. The parts of `order` must have their indexes. */
Setup *setup_find(const Survey *survey, const GPtrArray *order);

#endif
