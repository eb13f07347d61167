/* Finds the head of an object loop: the blocks from its header on that run before an iteration begins. A pass
 * that leaves from one of them is no trip. */
#ifndef PA_ORIGIN_HEADS_H
#define PA_ORIGIN_HEADS_H

#include "origin/survey.h"

/* Sets the marks of the object loops of a group whose roles are known. */
void heads_find(Survey *survey, Group *group);

#endif
