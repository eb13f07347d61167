/* What the compiler said of loops, in one vocabulary, without duplicates and noise. Strings are interned.
 *
 * kind            done                                                 amount
 * vectorization   the loop, or with `epilogue` its remainder           vector bits from GCC; Clang gives
 * `width` slp             statements side by side were vectorized (GCC)        vector bits interleaving
 * Clang's vectorizer unrolled a scalar loop            copies of the body unrolling       by a factor, or
 * with `complete` away                 copies of the body; if complete, the iterations as said, which GCC may
 * give less 1 unroll-and-jam                                                       the factor peeling first
 * iterations were taken out                      their number, if said distribution loops and library calls
 * made, if said idiom           replaced by memset or the like (Clang) splitting, versioning, unswitching,
 * interchange, fusion, flattening, polyhedral, deletion
 *
 * Only vectorization is ever missed. It has a remark for each reason, with one of these causes:
 *
 * dependence      an iteration needs what an earlier one wrote, or may
 * aliasing        arrays may overlap, and that cannot be checked at run time, or only at too great a cost
 * call            a call, inline assembly, or a volatile or atomic access
 * math-errno      a call of sqrt or the like, which is kept so that it can set errno
 * control-flow    a branch or switch that cannot become a mask. GCC says the same of an early exit, and of
 *                 arithmetic under a condition that may trap, which -fno-trapping-math cures
 * early-exit      more than one way out
 * trip-count      the number of iterations is not known on entry
 * few-trips       too few iterations
 * reduction       a floating-point sum or product may not be reordered
 * recurrence      a value is carried from one iteration to the next, or used after the loop
 * access-pattern  strided, indirect or unaligned memory access
 * unsupported     an operation or type that the target has no vector form of
 * cost            possible, but thought no faster
 * outer-loop      it has loops inside
 * disabled        by a pragma, or because the code is optimized for size
 * other           none of these; see the message */
#ifndef PA_REMARKS_REMARKS_H
#define PA_REMARKS_REMARKS_H

#include "format/map.h"
#include "outline/paths.h"

#define REMARKS_ERROR (g_quark_from_static_string("pa-remarks-error"))

/* What to ask of the compilers. The first takes "=FILE". */
#define REMARKS_GCC_OPTION "-fopt-info-loop-vec-optimized-missed-internals"
#define REMARKS_LLVM_PASSES                                                                                  \
    "loop-(vectorize|unroll|distribute|interchange|idiom|delete|fusion|flatten|versioning)"

typedef struct {
    PaRemark said;    /* its `file`, `loop` and `function` are not set yet */
    const char *file; /* where it stands */
    /* The position of the loop that it is about, or of a statement in it. The reason for a miss can stand
     * elsewhere. */
    const char *loop_file;
    guint loop_line, loop_column;
    const char *symbol; /* Clang: the function that holds this copy of the loop; else "". Remarks that differ
                           in nothing else are both kept. */
    guint width,
        interleave; /* of vectorization: elements in a vector, and vectors in a trip; 0 if not said */
    gboolean complete, epilogue;
} Remark;

/* Append to `remarks`, a GArray of Remark. A missing file means that the compiler had nothing to say. */
gboolean remarks_read_gcc(GArray *remarks, const char *path, Paths *paths, GError **error);
gboolean remarks_read_llvm(GArray *remarks, const char *path, Paths *paths, GError **error);

#endif
