/* pa-profiling.h for Fortran, which passes a string's length after the other arguments. The runtime has
 * these, and so has libpa-profiling.a, which a build without probes links in its place. */
#include "include/pa-profiling.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SUBROUTINE(declaration)                                                                              \
    __attribute__((weak, visibility("default"))) void declaration;                                           \
    void declaration
/* NOLINTEND(bugprone-macro-parentheses) */

SUBROUTINE(pa_start_(const char *name, size_t length))
{
    PA_CALL_(pa_scope_open, (name, (ptrdiff_t)length, NULL));
}

SUBROUTINE(pa_stop_(const char *name, size_t length))
{
    PA_CALL_(pa_scope_close_named, (name, (ptrdiff_t)length));
}

SUBROUTINE(pa_enable_(const char *group, size_t length))
{
    PA_CALL_(pa_scope_switch, (group, (ptrdiff_t)length, 1));
}

SUBROUTINE(pa_disable_(const char *group, size_t length))
{
    PA_CALL_(pa_scope_switch, (group, (ptrdiff_t)length, 0));
}

SUBROUTINE(pa_pause_(void))
{
    pa_pause();
}

SUBROUTINE(pa_resume_(void))
{
    pa_resume();
}
