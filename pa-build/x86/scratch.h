/* Lends a probe registers and flags at a point of the program, and gives them back as they were. */
#ifndef PA_X86_SCRATCH_H
#define PA_X86_SCRATCH_H

#include "x86/insn.h"

enum { SCRATCH_MOST = 2, X86_RED_ZONE = 128 };

typedef struct {
    GString *code;
    X86Set live;    /* the program's, and what other probes keep in registers */
    gint slot;      /* the offset from %rsp of SCRATCH_MOST free words of the red zone; 0 if there are none */
    gint frame;     /* X86_RSP or X86_RBP */
    gint cfa;       /* the frame address is `frame` plus this */
    gboolean moves; /* the unwinding rules count from %rsp, so they must follow it */
} X86Point;

typedef struct {
    const X86Point *point;
    gint registers[SCRATCH_MOST];
    guint count, taken;
    guint borrowed; /* how many of the last registers were live */
    gboolean flags;
    gint skip; /* how far %rsp has been moved down */
} X86Scratch;

/* Gets `count` registers that are not in `used`; with `flags`, also leave to change the flags. */
X86Scratch scratch_open(const X86Point *point, guint count, X86Set used, gboolean flags);
gint scratch_take(X86Scratch *scratch);
void scratch_close(X86Scratch *scratch);

/* Tells the unwinder that %rsp is `skip` bytes below the program's. */
void scratch_tell_skip(const X86Point *point, GString *code, gint skip);

#endif
