/* Writes the parts of a survey out as the function's regions. */
#ifndef PA_ORIGIN_REGIONS_H
#define PA_ORIGIN_REGIONS_H

#include "origin/survey.h"

/* Part: those that are left, each before the parts inside it, and siblings in order of execution. */
GPtrArray *regions_order(Survey *survey);

/* Takes the marks, shares and ways out of the survey, and enters the loops of the parts into the map. */
Regions *regions_write(Survey *survey, const GPtrArray *order);

#endif
