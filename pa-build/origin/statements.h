/* Makes parts of the plain statements in ranges: stretches of code, each with one entry. */
#ifndef PA_ORIGIN_STATEMENTS_H
#define PA_ORIGIN_STATEMENTS_H

#include "origin/takes.h"

/* The parts of the loops must be settled. */
void statements_find(Survey *survey, Takes *takes);

#endif
