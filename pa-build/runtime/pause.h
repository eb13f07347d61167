/* Pauses. Probes cannot be stopped, so what they count meanwhile is noted and taken off by the reader. The
 * clock that all threads read stands still. */
#ifndef PA_RUNTIME_PAUSE_H
#define PA_RUNTIME_PAUSE_H

#include "runtime/sys.h"

#define PA_PAUSED (UINT64_C(1) << 63)

/* With PA_PAUSED, where the clock stands; else the ticks of all pauses so far. It differs after each pause.
 */
extern uint64_t pa_pause_state;

static inline bool pa_pause_is_on(void)
{
    return __atomic_load_n(&pa_pause_state, __ATOMIC_RELAXED) & PA_PAUSED;
}

/* What the profile's clock shows at a value of the time stamp counter. */
static inline uint64_t pa_pause_clock(uint64_t ticks)
{
    uint64_t state = __atomic_load_n(&pa_pause_state, __ATOMIC_RELAXED);
    return state & PA_PAUSED ? state & ~PA_PAUSED : ticks - state;
}

#endif
