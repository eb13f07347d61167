/* Each thread's memory: its zones, which grow into the process's file, and its private state. */
#ifndef PA_RUNTIME_THREAD_H
#define PA_RUNTIME_THREAD_H

#include "format/data.h"
#include "runtime/eventset.h"
#include "runtime/layout.h"
#include "runtime/perf.h"
#include "runtime/sys.h"

#include <signal.h>

enum {
    PA_DUMMY_SIZE = PA_MAX_RECORDS * PA_RECORD_SIZE, /* what probes reach while their function's word is 0 */
    PA_RECORDS_SIZE = 32 << 20,
    PA_SKIPS_SIZE = PA_RECORDS_SIZE / PA_RECORD_SIZE * sizeof(PaSkip),
    PA_CELLS_SIZE = 16 << 20,
    PA_MAX_ENTRIES = 1024,
    PA_BUCKETS = 8192,
    PA_MAX_LINKS = 1 << 17,
};

/* A timed entry that is running. */
typedef struct {
    uint64_t frame;        /* its canonical frame address; 0 for a scope that outlives its frame */
    uint64_t start, ticks; /* the profile's clock, and the counter, which runs on in a pause */
    uint64_t pauses;       /* pa_pause_state when its events were read */
    uint64_t outer_mark;
    uint32_t slot, node;
    uint16_t depth;
    bool scope;
    bool outermost; /* of its part */
    bool glance;    /* the part is short, and is only being looked at */
    bool counted;   /* its events were read at the start */
} PaEntry;

/* What pa_call needs to count a call, found by where the call comes from and where it arrives. */
typedef struct {
    uint64_t from, to;
    uint64_t *calls; /* NULL: the tail jump `from` does not lead here */
    PaRecord *record;
} PaLink;

typedef struct PaThreadState {
    PaThreadHeader *header;
    PaCell *cells;
    PaRecord *records;
    PaSkip *skips;
    PaRunSlice *slices;
    uint32_t grown[PA_ZONES]; /* a bit for each chunk that may be used */
    uint32_t depth;           /* of `entries` */
    uint64_t began;           /* the clock at its start */
    uint64_t spent;           /* ticks in the runtime that count against the budget */
    uint64_t next_chores;
    long tid; /* once it has ended */
    struct PaThreadState *next, *next_ended;
    size_t size;
    struct {
        long timer; /* + 1 */
        void *perf;
        uint64_t cpu_ns, wall_ns;
        long sleeps;
        unsigned epoch;
        bool first;  /* the timer has not sent a sample yet */
        int shallow; /* samples until the whole stack is read again */
    } sampler;
    struct {
        int state;
        PaEventSet set;
        PaPerfGroup group;
    } counters;
    uint32_t link_count, link_capacity;
    uint64_t kept[PA_RECORDS_SIZE / PA_PAGE / 64]; /* a bit for each page of records that is in the file */
    uint32_t buckets[PA_BUCKETS];
    PaEntry entries[PA_MAX_ENTRIES];
    long long readings[PA_MAX_ENTRIES][PA_MAX_EVENTS];
    PaLink links[PA_MAX_LINKS];
} PaThreadState;

typedef struct {
    PaThreadWords words;
    PaLink *links;
    uint64_t link_mask;                          /* in bytes */
    uint64_t tail_frame, tail_from, tail_target; /* the last tail jump */
    PaThreadState *state;                        /* NULL until the thread is started */
    PaThreadState *space;                        /* outlives `state` across a fork */
    uintptr_t busy; /* the program's stack pointer while the runtime is at work in this thread */
    bool aside, refused;
    bool exposed; /* a filter keeps signals from being blocked while it is aside */
    bool early;   /* this only stands in, until the loader has set up the thread-local storage */
} PaLocal;

_Static_assert(offsetof(PaLocal, words.frame) == PA_LOCAL_FRAME &&
                   offsetof(PaLocal, links) == PA_LOCAL_LINKS &&
                   offsetof(PaLocal, link_mask) == PA_LOCAL_LINK_MASK &&
                   offsetof(PaLocal, tail_frame) == PA_LOCAL_TAIL_FRAME &&
                   offsetof(PaLocal, tail_from) == PA_LOCAL_TAIL_FROM &&
                   offsetof(PaLocal, tail_target) == PA_LOCAL_TAIL_TARGET,
               "stubs.S knows PaLocal");

extern PA_EXPORT _Thread_local PaLocal pa_thread __attribute__((tls_model("initial-exec")));

/* Makes pa_thread fit for probes, unless the loader has done so. */
void pa_thread_stand_in(void);

/* Runs `work` with all signals blocked, on a roomy stack, and with the vector and x87 state saved: the only
 * way into libc, a lock or the file. Returns false, without running it, if the thread can get no memory. */
bool pa_thread_aside(void (*work)(void *), void *argument);

/* The same for a signal handler, where the kernel has done the blocking and saving. */
void pa_thread_aside_in_handler(void (*work)(void *), void *argument);

/* Gives the calling thread its zones, new or those of a thread that has ended. To be called aside. */
PaThreadState *pa_thread_open(void);

/* For a thread that has no alternate signal stack of its own. */
stack_t pa_thread_signal_stack(PaThreadState *thread);

/* Offers a thread's zones to others, once the kernel has let go of it. To be called aside. */
void pa_thread_close(PaThreadState *thread);

/* Makes the bytes before `end` usable, from `start` on. */
void pa_thread_grow(PaThreadState *thread, PaZone zone, uint64_t start, uint64_t end);

/* Calls `visit` for each thread's state. To be called aside, under the lock. */
void pa_thread_each(void (*visit)(PaThreadState *));
void pa_thread_lock(void);
void pa_thread_unlock(void);

/* In the child of a fork: lets go of the parent's file. The next probe starts the thread anew. */
void pa_thread_forget_all(void);

/* Whether code with this stack pointer has interrupted the runtime. A handler that left it by longjmp has not
 * cleared `busy`, which shows when the stack is no deeper than it was then. */
bool pa_thread_is_busy(uintptr_t stack);

/* Whether two stack addresses of the calling thread differ in being on its alternate signal stack. */
bool pa_thread_on_other_stack(uintptr_t a, uintptr_t b);

#endif
