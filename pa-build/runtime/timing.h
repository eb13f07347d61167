/* Chooses which entries to time, and keeps the clock. That is always charged to the innermost timed entry, or
 * to the runtime itself. The caller has set pa_thread.busy. */
#ifndef PA_RUNTIME_TIMING_H
#define PA_RUNTIME_TIMING_H

#include "runtime/thread.h"

/* Where a probe stands. */
typedef struct {
    uint64_t frame; /* the canonical frame address */
    uint64_t mark;  /* the value of the frame register */
    uint32_t slot;
    uint16_t record, depth;
} PaSpot;

/* Charge the program up to now, and the runtime from then to the call of pa_timing_resume. */
void pa_timing_pause(PaThreadState *thread);
void pa_timing_resume(PaThreadState *thread);
void pa_timing_resume_after_sample(PaThreadState *thread);

/* Whether the runtime has taken less than its share of the thread's time. */
bool pa_timing_within_budget(const PaThreadState *thread);

/* The node of the innermost timed entry that is more than a glance. */
uint32_t pa_timing_holder(const PaThreadState *thread);

/* Ends the entries of frames below `spot`, and those of its frame that are at `depth` or deeper. */
void pa_timing_unwind(PaThreadState *thread, const PaSpot *spot, unsigned depth);

/* Ends the entries of frames below an address. */
void pa_timing_unwind_below(PaThreadState *thread, uint64_t frame);

/* Ends the entries of a frame whose function returns. */
void pa_timing_return(PaThreadState *thread, uint64_t frame);

/* These return false if the entry is not timed, or not open. `frame` is as in PaEntry. */
bool pa_timing_open_scope(PaThreadState *thread, uint32_t slot, uint32_t node, uint64_t frame);
bool pa_timing_close_scope(PaThreadState *thread, uint32_t slot, uint64_t frame);

/* Times an entry whose countdown ran out, and sets the next countdown. `node` may be 0: then it is not timed.
 */
void pa_timing_enter(PaThreadState *thread, const PaSpot *spot, uint32_t node);

void pa_timing_leave(PaThreadState *thread, const PaSpot *spot);

/* Starts to time an entry of a PA_EXIT_MARK part that is under way, as element `position` of the stack. */
void pa_timing_adopt(PaThreadState *thread, uint32_t position, uint64_t frame, uint32_t slot);

/* Makes the part's next entry take the slow path. */
void pa_timing_look_again(PaThreadState *thread, uint32_t slot);

#endif
