/* The C and C++ front ends put the test of `for` and `while` after the body and jump to it. gfortran puts it
 * first. Empty blocks are gone by the time of the dump, so a loop that begins another's body shares its
 * header. */
#include "outline/gcc_loops.h"

#include "outline/counts.h"

typedef struct {
    Draft *draft;
    Keywords *keywords;
    gboolean fortran;
    guint written; /* the blocks from here on were added to part shared headers */
    guint *seen;   /* by block: the last header that it was reached from, plus 1 */
} Function;

static gboolean same_place(const OutlinePlace *a, const OutlinePlace *b)
{
    return a && b && a->file && b->file && outline_compare_places(a, b) == 0;
}

/* The `while` or `for` in whose test a block ends; no file if it does not. */
static OutlinePlace test_of(const Function *function, guint block)
{
    return keywords_find_test(function->keywords, draft_last_place(function->draft, block),
                              function->fortran);
}

static gboolean is_test(const Draft *draft, guint block)
{
    return draft_block(draft, block)->kind == GCC_BLOCK_TEST && draft_block(draft, block)->count > 0;
}

static gboolean is_exit_test(const Draft *draft, guint loop, guint block)
{
    const FlowList *successors = &draft->graph->successors[block];

    for (guint i = 0; i < successors->count; i++)
        if (!loops_contain(draft->loops, loop, successors->nodes[i]))
            return is_test(draft, block);
    return FALSE;
}

/* Marks what a header reaches within its loop without going back to the blocks before it, which are the body
 * of a `for` or `while`. That body's exception handlers stand at the end of the function, and stay unmarked
 * too. */
static void mark_blocks_after(const Function *function, guint loop)
{
    const Draft *draft = function->draft;
    guint header = draft->loops->loops[loop].header;
    g_autoptr(GArray) work = g_array_new(FALSE, FALSE, sizeof(guint));

    function->seen[header] = header + 1;
    g_array_append_val(work, header);
    for (guint i = 0; i < work->len; i++) {
        const FlowList *successors = &draft->graph->successors[g_array_index(work, guint, i)];
        for (guint j = 0; j < successors->count; j++) {
            guint next = successors->nodes[j];
            if (next > header && function->seen[next] != header + 1 &&
                loops_contain(draft->loops, loop, next)) {
                function->seen[next] = header + 1;
                g_array_append_val(work, next);
            }
        }
    }
}

/* The block after the `do while` that a header is the test of, or 0. */
static guint end_of_do_while(const Function *function, guint header)
{
    const FlowList *successors = &function->draft->graph->successors[header];

    if (!function->fortran || successors->count != 2 || !test_of(function, header).file)
        return 0;

    /* Without optimization the way out passes a block of its own. */
    guint end = successors->nodes[0];
    const FlowList *onward = &function->draft->graph->successors[end];
    if (end < successors->nodes[1] && end > header && onward->count == 1)
        end = onward->nodes[0];
    return end > header ? end : 0;
}

static guint count_latches(const Draft *draft, guint loop)
{
    const FlowList *from = &draft->graph->predecessors[draft->loops->loops[loop].header];
    guint count = 0;

    for (guint i = 0; i < from->count; i++)
        count += loops_contain(draft->loops, loop, from->nodes[i]);
    return count;
}

/* Adds the edges into a header that has several latches, with a header of its own for each source loop that
 * they close. Predecessors are in the order of the text. */
static void part_header(const Function *function, guint loop)
{
    Draft *draft = function->draft;
    guint header = draft->loops->loops[loop].header;
    const FlowList *from = &draft->graph->predecessors[header];
    guint end = end_of_do_while(function, header);
    guint target = header;
    gboolean closed = FALSE;
    OutlinePlace closer = {0};

    mark_blocks_after(function, loop);
    for (guint i = 0; i < from->count; i++) {
        guint latch = from->nodes[i];
        if (loops_contain(draft->loops, loop, latch) &&
            (function->seen[latch] != header + 1 || latch < end)) {
            function->seen[latch] = 0;
            draft_add_edge(draft, latch, header);
            closed = TRUE;
        }
    }
    for (guint i = 0; i < from->count; i++) {
        guint latch = from->nodes[i];
        if (function->seen[latch] != header + 1)
            continue;
        OutlinePlace test =
            !function->fortran && is_test(draft, latch) ? test_of(function, latch) : (OutlinePlace){0};
        if (closed && !same_place(&test, &closer)) {
            draft_add_block(draft);
            draft_add_edge(draft, draft->blocks->len - 1, target);
            target = draft->blocks->len - 1;
        }
        draft_add_edge(draft, latch, target);
        /* A `while` that ends the body jumps back when its test fails; that closes nothing. */
        closed = test.file && draft->graph->successors[latch].nodes[0] == header;
        closer = test;
    }
    for (guint i = 0; i < from->count; i++)
        if (!loops_contain(draft->loops, loop, from->nodes[i]))
            draft_add_edge(draft, from->nodes[i], target);
}

static void part_shared_headers(const Function *function)
{
    Draft *draft = function->draft;

    g_array_set_size(draft->edges, 0);
    for (guint block = 0; block < function->written; block++) {
        gint loop = draft->loops->innermost[block];
        const FlowList *from = &draft->graph->predecessors[block];
        /* The block that all computed gotos pass has no position, and heads one loop. */
        if (loop >= 0 && draft->loops->loops[loop].header == block && draft_block(draft, block)->count > 0 &&
            count_latches(draft, loop) > 1) {
            part_header(function, loop);
            continue;
        }
        for (guint i = 0; i < from->count; i++)
            draft_add_edge(draft, from->nodes[i], block);
    }
    if (draft->blocks->len > function->written)
        draft_find_loops(draft);
}

/* The last line of the ways out that stand between a loop's own blocks, up to `end`. They are written in the
 * loop but are not in its cycle. */
static guint last_line_of_exits(const Draft *draft, guint loop, const GArray *own, guint end,
                                const char *file)
{
    guint line = 0;

    for (guint i = 1; i < own->len && g_array_index(own, guint, i) <= end; i++) {
        for (guint block = g_array_index(own, guint, i) - 1; !loops_contain(draft->loops, loop, block);
             block--) {
            const OutlinePlace *last = draft_last_place(draft, block);
            if (last && last->file == file)
                line = MAX(line, last->line);
        }
    }
    return line;
}

/* Marks the blocks from the header to `last` as the test, and names the loop after it. */
static void take_test(const Function *function, guint header, guint last, DraftLoop *loop)
{
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(guint));
    OutlinePlace keyword = test_of(function, last);

    for (guint block = header; block <= last; block++) {
        draft_block(function->draft, block)->condition = TRUE;
        g_array_append_val(blocks, block);
    }
    loop->name = *draft_last_place(function->draft, last);
    const OutlinePlace *earliest = draft_earliest_place(function->draft, blocks);
    loop->first_line = earliest->file == loop->name.file ? earliest->line : loop->name.line;
    /* In `up ? i < n : i > 0`, each template instance keeps another test. */
    if (keyword.file) {
        loop->name = keyword;
        loop->first_line = keyword.line;
    }
}

/* A C `for` or `while`. A `goto` into a cycle gives the same graph, but its test is written after its body.
 */
static gboolean describe_test_below(const Function *function, guint index, const GArray *own, DraftLoop *loop)
{
    const Draft *draft = function->draft;
    guint header = draft->loops->loops[index].header;
    guint last = 0;

    for (guint i = 0; i < own->len && header < function->written; i++) {
        guint block = g_array_index(own, guint, i);
        const FlowList *successors = &draft->graph->successors[block];
        for (guint j = 0; block >= header && is_test(draft, block) && j < successors->count; j++)
            if (successors->nodes[j] < header && loops_contain(draft->loops, index, successors->nodes[j]) &&
                is_exit_test(draft, index, block) && !last)
                last = block;
    }
    if (!last)
        return FALSE;

    const OutlinePlace *test = draft_last_place(draft, last);
    const OutlinePlace *before = draft_first_place(draft, header - 1);
    if (before && before->file == test->file && before->line < test->line && !test_of(function, last).file &&
        !test_of(function, header - 1).file)
        return FALSE;
    take_test(function, header, last, loop);
    return TRUE;
}

/* A `while` with an empty body or with a declaration for its test, or Fortran's `do while`. */
static gboolean describe_test_above(const Function *function, guint index, DraftLoop *loop)
{
    const Draft *draft = function->draft;
    guint header = draft->loops->loops[index].header;
    OutlinePlace keyword =
        keywords_find_test(function->keywords, draft_first_place(draft, header), function->fortran);
    guint last = 0;

    for (guint block = header; block < function->written && loops_contain(draft->loops, index, block);
         block++) {
        OutlinePlace other = test_of(function, block);
        if (draft_block(draft, block)->count > 0 && !same_place(&keyword, &other))
            break;
        if (is_exit_test(draft, index, block))
            last = block;
    }
    if (last)
        take_test(function, header, last, loop);
    return last != 0;
}

/* A counted Fortran loop has its test and its step at one position. */
static gboolean describe_counted(const Function *function, guint index, const GArray *own, DraftLoop *loop)
{
    const Draft *draft = function->draft;
    guint header = draft->loops->loops[index].header;
    guint latch = g_array_index(own, guint, own->len - 1);
    const OutlinePlace *test = draft_last_place(draft, header);

    if (latch == header || is_test(draft, latch) || !is_exit_test(draft, index, header) ||
        !same_place(test, draft_last_place(draft, latch)) ||
        draft_first_place(draft, header)->line != test->line)
        return FALSE;
    /* An implied do first looks at the status of its statement, which has another position. */
    gboolean two = draft_block(draft, header)->count > 1 && is_exit_test(draft, index, header + 1) &&
                   same_place(test, draft_last_place(draft, header + 1));
    take_test(function, header, header + two, loop);
    /* `do concurrent` and `forall` stand at their last statement. */
    loop->first_line = 0;
    return TRUE;
}

/* Until it is outlined, such a loop has no test, and the line of its `for` has no code. */
static gboolean describe_directed(const Function *function, guint index, DraftLoop *loop)
{
    const Draft *draft = function->draft;
    guint header = draft->loops->loops[index].header;
    const FlowList *from = &draft->graph->predecessors[header];

    for (guint i = 0; i < from->count; i++) {
        const DraftBlock *block = draft_block(draft, from->nodes[i]);
        if (block->kind != GCC_BLOCK_DIRECTIVE || !block->count ||
            loops_contain(draft->loops, index, from->nodes[i]))
            continue;
        loop->name = loop->control = *draft_last_place(draft, from->nodes[i]);
        loop->first_line = keywords_find_directed_loop(function->keywords, &loop->name);
        return TRUE;
    }
    return FALSE;
}

/* Any other cycle is named after its last way out, which template instances share more surely than
 * statements. */
static void describe_plain(const Draft *draft, guint index, const GArray *own, DraftLoop *loop)
{
    const OutlinePlace *name = draft_earliest_place(draft, own);

    for (guint i = 0; i < own->len; i++) {
        const OutlinePlace *test = draft_last_place(draft, g_array_index(own, guint, i));
        if (is_exit_test(draft, index, g_array_index(own, guint, i)) && test->file == name->file)
            name = test;
    }
    if (name)
        loop->name = *name;
}

static DraftLoop describe(const Function *function, guint index)
{
    const Draft *draft = function->draft;
    g_autoptr(GArray) own = draft_own_blocks(draft, index);
    guint header = draft->loops->loops[index].header;
    guint last = g_array_index(own, guint, own->len - 1);
    DraftLoop loop = {0};

    if (describe_directed(function, index, &loop))
        return loop;
    if (!function->fortran && describe_test_below(function, index, own, &loop))
        loop.reaches = last_line_of_exits(draft, index, own, header, loop.name.file);
    else if (function->fortran && describe_counted(function, index, own, &loop))
        loop.reaches = last_line_of_exits(draft, index, own, last, loop.name.file);
    else if (!describe_test_above(function, index, &loop))
        describe_plain(draft, index, own, &loop);
    loop.count = draft_block(draft, header)->condition ? counts_from_gcc(draft, index) : 0;
    return loop;
}

/* Drops the cycles that the source does not have. */
static void drop_dispatch_edges(Draft *draft)
{
    guint kept = 0;

    for (guint i = 0; i < draft->edges->len; i++) {
        FlowEdge edge = g_array_index(draft->edges, FlowEdge, i);
        guint kind = edge.to < draft->blocks->len ? draft_block(draft, edge.to)->kind : GCC_BLOCK_PLAIN;
        if (kind != GCC_BLOCK_ABNORMAL && (kind != GCC_BLOCK_SECTIONS || edge.from < edge.to))
            g_array_index(draft->edges, FlowEdge, kept++) = edge;
    }
    g_array_set_size(draft->edges, kept);
}

void gcc_loops_add(Draft *draft, Keywords *keywords, gint routine, Outline *outline)
{
    drop_dispatch_edges(draft);
    if (draft_find_loops(draft) == 0)
        return;

    g_autofree guint *seen = g_new0(guint, draft->blocks->len);
    gboolean fortran = g_array_index(outline->routines, OutlineRoutine, routine).fortran;
    Function function = {draft, keywords, fortran, draft->blocks->len, seen};
    part_shared_headers(&function);

    g_autofree DraftLoop *described = g_new0(DraftLoop, draft->loops->count);
    for (guint i = 0; i < draft->loops->count; i++)
        described[i] = describe(&function, i);
    draft_add_to_outline(draft, described, routine, outline);
}
