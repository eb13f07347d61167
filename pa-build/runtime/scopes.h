/* Named scopes and their groups: what include/pa-profiling.h calls. A scope is a function with one record,
 * whose map id is a hash of its name. Every entry of it is timed. */
#ifndef PA_RUNTIME_SCOPES_H
#define PA_RUNTIME_SCOPES_H

/* Reads PA_GROUPS. To be called aside, once. */
void pa_scopes_configure(void);

#endif
