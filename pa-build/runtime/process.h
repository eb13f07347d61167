/* The process as a whole: its settings, the header of its file, and the rate of the clock. */
#ifndef PA_RUNTIME_PROCESS_H
#define PA_RUNTIME_PROCESS_H

#include "format/data.h"
#include "runtime/sys.h"

typedef struct {
    PaRunHeader *header; /* NULL until a thread is started */
    /* The kernel clears it in the child of a fork, also of one that runs no handlers. */
    const volatile bool *same_process;
    PaSampler sampler;
    bool ranges, counting; /* a module was built with ranges; events are read */
} PaProcessState;

extern PaProcessState pa_process;

/* Reads the settings once, and makes the file once in each process. To be called aside, under the threads'
 * lock. `linked` is as for pa_folder_choose. */
void pa_process_open(const char *linked);

/* In the child of a fork. */
void pa_process_forget(void);

/* The bytes that the timeline may take; 0 if there is none. */
size_t pa_process_trace_limit(void);

/* Measures the length of a tick again, over the longer time that has passed. */
void pa_process_calibrate(void);

void pa_process_lose(PaLoss loss);

#endif
