/* Named scopes, groups and pauses for programs that are built with pa-build. In any other build all of this
 * compiles, needs no library, and does nothing. The header may be copied into a project.
 *
 *     PA_SCOPE("name");       measures from here to the end of the block
 *     pa_start("name");       the same, up to
 *     pa_stop("name");        which may stand in another function of the same thread
 *     pa_pause();             leaves what all threads do out of the profile, up to
 *     pa_resume();
 *     pa_disable("group");    switches off the scopes named "group" and "group/...", up to
 *     pa_enable("group");
 */
#ifndef PA_PROFILING_H
#define PA_PROFILING_H

#include <stddef.h>

#if defined __GNUC__ && defined __linux__ && defined __x86_64__

#ifdef __cplusplus
extern "C" {
#endif

/* The runtime's. A length is that of the text, or -1 if the text ends with a NUL. */
#define PA_WEAK_ __attribute__((weak, visibility("default"), nothrow))
PA_WEAK_ unsigned pa_scope_open(const char *name, ptrdiff_t length, const void *frame);
PA_WEAK_ void pa_scope_close(unsigned token, const void *frame);
PA_WEAK_ void pa_scope_close_named(const char *name, ptrdiff_t length);
PA_WEAK_ void pa_scope_switch(const char *group, ptrdiff_t length, int on);
PA_WEAK_ void pa_measure(int on);

#ifdef __cplusplus
}
#endif

#define PA_INLINE_ static __inline__ __attribute__((always_inline, unused))

struct PaScope_ {
    unsigned token;
    const void *frame;
};

PA_INLINE_ struct PaScope_ pa_open_(const char *name, const void *frame)
{
    struct PaScope_ scope = {0, NULL};
    scope.frame = frame;
    if (pa_scope_open)
        scope.token = pa_scope_open(name, -1, frame);
    return scope;
}

PA_INLINE_ void pa_close_(const struct PaScope_ *scope)
{
    if (scope->token)
        pa_scope_close(scope->token, scope->frame);
}

#define PA_PASTE_(a, b) a##b
#define PA_JOIN_(a, b) PA_PASTE_(a, b)

/* The frame's address lets the runtime end a scope that longjmp has left. */
#define PA_SCOPE(name)                                                                                       \
    struct PaScope_ PA_JOIN_(pa_scope_, __COUNTER__) __attribute__((cleanup(pa_close_), unused)) =           \
        pa_open_(name, __builtin_dwarf_cfa())

#define PA_CALL_(function, arguments) ((function) ? (void)(function)arguments : (void)0) /* NOLINT */

#else

#define PA_INLINE_ static inline
#define PA_SCOPE(name) ((void)(name))
#define PA_CALL_(function, arguments) ((void)0)

#endif

PA_INLINE_ void pa_start(const char *name)
{
    (void)name;
    PA_CALL_(pa_scope_open, (name, -1, NULL));
}

PA_INLINE_ void pa_stop(const char *name)
{
    (void)name;
    PA_CALL_(pa_scope_close_named, (name, -1));
}

PA_INLINE_ void pa_enable(const char *group)
{
    (void)group;
    PA_CALL_(pa_scope_switch, (group, -1, 1));
}

PA_INLINE_ void pa_disable(const char *group)
{
    (void)group;
    PA_CALL_(pa_scope_switch, (group, -1, 0));
}

PA_INLINE_ void pa_pause(void)
{
    PA_CALL_(pa_measure, (0));
}

PA_INLINE_ void pa_resume(void)
{
    PA_CALL_(pa_measure, (1));
}

#endif
