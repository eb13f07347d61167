/* The unwinding rules in force at each line of a function, so that code moved out of line can restate them.
 */
#ifndef PA_ASSEMBLY_CFI_H
#define PA_ASSEMBLY_CFI_H

#include "assembly/bodies.h"

/* DWARF's numbers: the general registers, the return address, and the vector registers that ms_abi saves. */
enum { CFI_RBP = 6, CFI_RSP = 7, CFI_REGISTERS = 33 };

typedef struct {
    gint base; /* the frame address is this register plus `offset`; -1 if `expression` gives it */
    gint offset;
    const char *expression; /* a directive */
    const char
        *rules[CFI_REGISTERS]; /* directives, with registers as numbers; NULL as at the function's start */
} CfiState;

typedef struct Cfi Cfi;

Cfi *cfi_new(const Text *text, const Body *body);
void cfi_free(Cfi *cfi);

/* The state just before a line of the function. */
const CfiState *cfi_at(const Cfi *cfi, guint line);

/* A bit for each general register, by its number in the encoding, that the function says it saves: anywhere,
 * or in one state. */
guint32 cfi_saved(const Cfi *cfi);
guint32 cfi_saved_in(const CfiState *state);

/* Whether the function finds its frame through %rbp anywhere. */
gboolean cfi_has_frame_pointer(const Cfi *cfi);

/* Appends the directives that turn one state into another. */
void cfi_restate(GString *out, const CfiState *from, const CfiState *to);

#endif
