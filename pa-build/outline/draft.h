/* One function as a front end gave it: blocks with their positions, and edges. Its reader fills it in and
 * says what each loop is in the source; the rest is the same for all compilers. */
#ifndef PA_OUTLINE_DRAFT_H
#define PA_OUTLINE_DRAFT_H

#include "flow/dominators.h"
#include "flow/loops.h"
#include "outline/outline.h"
#include "outline/span.h"

typedef struct {
    guint first, count; /* its run of the draft's places */
    Span text;          /* its lines, after the one that opens it */
    guint kind;         /* the reader's own */
    guint detail;       /* the reader's own */
    gboolean labelled;  /* it has a label of the source */
    gboolean condition; /* it is part of the test before its loop's body */
} DraftBlock;

/* What the reader knows of a loop. */
typedef struct {
    OutlinePlace name;           /* its position; no file if it is no source loop */
    guint first_line, last_line; /* where it is known to begin and end; or 0, and its places tell */
    guint reaches;               /* a line that lies in it, if not in its cycle; or 0 */
    OutlinePlace control; /* a position outside its blocks that its control code will get; or no file */
    guint count;          /* as in OutlineLoop */
} DraftLoop;

typedef struct {
    GArray *blocks; /* DraftBlock, in the order of the text; the first is the entry */
    GArray *places; /* OutlinePlace */
    GArray *edges;  /* FlowEdge */
    FlowGraph *graph;
    FlowLoops *loops;
} Draft;

void draft_init(Draft *draft);
void draft_clear(Draft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

/* Empties it for the next function. */
void draft_reset(Draft *draft);

/* A new, empty block. Places and lines go to the last one. The pointer lasts until the next block is added.
 */
DraftBlock *draft_add_block(Draft *draft);
void draft_add_place(Draft *draft, const OutlinePlace *place);
void draft_add_line(Draft *draft, Span line);
void draft_add_edge(Draft *draft, guint from, guint to);

DraftBlock *draft_block(const Draft *draft, guint block);

/* The first or last place of a block, or NULL. */
const OutlinePlace *draft_first_place(const Draft *draft, guint block);
const OutlinePlace *draft_last_place(const Draft *draft, guint block);

/* Sets `graph` and `loops` from the edges, and returns the number of loops. */
guint draft_find_loops(Draft *draft);

/* The blocks of a loop that lie in no loop inside it, in the order of the text: a new GArray of guint. */
GArray *draft_own_blocks(const Draft *draft, guint loop);

/* The earliest place in those blocks, in the file of the first; or NULL. */
const OutlinePlace *draft_earliest_place(const Draft *draft, const GArray *blocks);

/* Widens a routine's lines to the places in its file. */
void draft_span_routine(const Draft *draft, OutlineRoutine *routine);

/* `described` has an element for each loop. */
void draft_add_to_outline(const Draft *draft, const DraftLoop *described, gint routine, Outline *outline);

#endif
