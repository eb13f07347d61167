/* Computes a profile from the timeline, in the place of the sums that the program kept. */
#ifndef PA_INPUT_DATA_REPLAY_H
#define PA_INPUT_DATA_REPLAY_H

#include "format/run.h"

/* Rebuilds each thread's entries and times from its slices. An entry with no slice is left out, and its time
 * stays with what was around it. Slices have no trips or callers, so the timed trips and the arcs are kept.
 */
void data_replay(PaProcess *process);

#endif
