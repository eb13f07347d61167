/* Stands in for libc's sigaltstack, prctl and syscall. Through them a program can make a sample or a system
 * call of the runtime fatal, so the runtime must know beforehand. */
#ifndef PA_RUNTIME_WATCH_H
#define PA_RUNTIME_WATCH_H

/* As libc's syscall. The one in stubs.S leaves the calls that are watched to this. */
long pa_watch_call(long number, long a, long b, long c, long d, long e, long f);

/* Turns the kernel's result into libc's, and errno. */
long pa_watch_result(long result);

#endif
