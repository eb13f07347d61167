/* How a function lies in the assembly text: what a pass needs to know to put code on one of its edges. */
#ifndef PA_CODE_LAYOUT_H
#define PA_CODE_LAYOUT_H

#include "assembly/cfi.h"
#include "assembly/labels.h"
#include "code/code.h"

typedef enum {
    CODE_EDGE_FALLS,
    CODE_EDGE_JUMPS,    /* by the operand of the block's last instruction */
    CODE_EDGE_TABLE,    /* by the entries of a jump table that no other jump uses */
    CODE_EDGE_SHARED,   /* by those of a table that several jumps use */
    CODE_EDGE_INDIRECT, /* from a computed goto to the hub */
    CODE_EDGE_THROWS,
    CODE_EDGE_FIXED, /* cannot be redirected: from the hub, an asm goto or another function */
} CodeEdgeKind;

typedef struct {
    guint from, to;
    CodeEdgeKind kind;
    guint table; /* the line of the label of its jump table */
} CodeEdge;

typedef struct CodeLayout {
    const Text *text;
    const Labels *labels;
    const Body *body;
    Cfi *cfi;
    GArray *edges;     /* CodeEdge, by `from`. Two blocks can be joined in several ways. */
    guint *first_edge; /* by block, and one more */
    gint hub;          /* the block that every computed goto passes; or -1 */
    gint sink;         /* where conditional tail calls and jumps to unreachable code go; or -1 */
    X86Set *written;   /* by object loop: the registers that it may change */
    X86Set *named;     /* by object loop: those that its instructions read or write, callees apart */
    gboolean *calls;   /* by object loop: whether it has a call */
} CodeLayout;

#define CODE_EDGE(function, index) PA_AT((function)->layout->edges, CodeEdge, index)
#define CODE_LINE(function, insn) TEXT_LINE((function)->layout->text, (insn)->line)

/* The last instruction of a block, or NULL. */
const CodeInsn *layout_last_insn(const CodeFunction *function, guint block);

/* The line of the label that an instruction jumps to or calls; -1 if the unit has none. */
gint layout_target(const CodeFunction *function, const CodeInsn *insn);

/* The block that a label of this function leads to. -1 if it is the function's own name, or another's label.
 */
gint layout_block_at(const CodeFunction *function, guint label);

/* The line before which to put code that must run when control falls out of an instruction (or, for NULL,
 * into the function), and not when it jumps to the next. It is past the directives that describe the
 * instruction. */
guint layout_line_after(const CodeFunction *function, const CodeInsn *insn);

/* Whether the stack is as the function found it, just before a line. */
gboolean layout_is_frameless(const CodeFunction *function, guint line);

void layout_free(CodeLayout *layout);

#endif
