/* The optimized code of a unit: functions of blocks of instructions, each with its origin in the source and
 * its line in the assembly text. Strings are interned. */
#ifndef PA_CODE_CODE_H
#define PA_CODE_CODE_H

#include "flow/dominators.h"
#include "flow/loops.h"
#include "format/map.h"
#include "object/origins.h"
#include "x86/insn.h"

typedef struct {
    X86Insn is;
    guint line, last_line; /* in the assembly text; a prefix can stand on a line of its own */
    guint fragment;
    guint length;
    guint block;
    gboolean opaque;    /* inline assembly or data: nothing may be put inside it */
    const char *callee; /* of a direct call or tail call, without "@PLT"; else NULL */
    gboolean tail_call; /* a jump that leaves the function */
    ObjectPlace place;
} CodeInsn;

typedef struct {
    guint first, count; /* its instructions. The entry, the hub and the sink of code/layout.h have none. */
    gboolean landing_pad;
} CodeBlock;

typedef struct {
    const char *symbol;
    const ObjectScope *scope; /* the function in the debug information, or NULL */
    GArray *insns;            /* CodeInsn, in order of the text; the cold half too */
    GArray *blocks; /* CodeBlock; block i is node i of the graph. Calls end no block, unless they can throw to
                       a pad. */
    FlowGraph *graph;
    FlowDominators *dominators;
    FlowLoops *loops;
    const char *refusal;       /* why it must stay without probes; or NULL */
    struct CodeLayout *layout; /* how it lies in the text: code/layout.h */
} CodeFunction;

#define CODE_INSN(function, index) PA_AT((function)->insns, CodeInsn, index)
#define CODE_BLOCK(function, index) PA_AT((function)->blocks, CodeBlock, index)

#endif
