#include "outline/counts.h"

/* Larger constants may be negative numbers of an unsigned type. */
enum { LARGEST = 999999999 };

typedef enum { LESS, AT_LEAST, GREATER, AT_MOST, EQUAL, UNEQUAL, RELATIONS } Relation; /* in opposite pairs */

/* The loop goes on while `name` stands in that relation to `bound`. */
typedef struct {
    Span name;
    Relation relation;
    gint64 bound;
} Test;

/* What a line does to the counter. */
typedef enum { LEAVES_ALONE, SETS, ADDS, SPOILS } Effect;
typedef Effect Judge(Span line, Span before, Span name, gint64 *constant);

static gboolean take_constant(Span *text, gint64 *constant)
{
    gboolean negative = span_skip(text, "-");
    guint number = 0;
    if (!span_take_number(text, &number) || (text->at < text->end && !strchr(";),", *text->at)))
        return FALSE;
    *constant = negative ? -(gint64)number : number;
    return number <= LARGEST;
}

static gboolean take_span(Span *text, Span word)
{
    gboolean found = span_length(*text) >= span_length(word) && !memcmp(text->at, word.at, span_length(word));
    text->at += found ? span_length(word) : 0;
    return found;
}

/* Takes the text before `end`, and moves past that. */
static gboolean take_until(Span *text, const char *end, Span *word)
{
    *word = (Span){text->at, span_find(*text, end)};
    return word->end && span_skip_past(text, end);
}

/* The one block that enters a loop, and the one that closes it; FALSE unless only the header leaves. */
static gboolean find_ends(const Draft *draft, guint loop, guint *entry, guint *latch)
{
    const FlowLoop *flow = &draft->loops->loops[loop];
    const FlowList *before = &draft->graph->predecessors[flow->header];
    if (before->count != 2 || flow->irreducible)
        return FALSE;
    gboolean first_closes = loops_contain(draft->loops, loop, before->nodes[0]);
    *entry = before->nodes[first_closes];
    *latch = before->nodes[!first_closes];
    for (guint i = 0; i < flow->nodes.count; i++) {
        const FlowList *after = &draft->graph->successors[flow->nodes.nodes[i]];
        for (guint k = 0; flow->nodes.nodes[i] != flow->header && k < after->count; k++)
            if (!loops_contain(draft->loops, loop, after->nodes[k]))
                return FALSE;
    }
    return *latch != flow->header && draft->loops->innermost[*latch] == (gint)loop;
}

/* The last effect of a block on the counter. Counts them all. */
static Effect judge_block(Span text, Judge *judge, Span name, gint64 *constant, guint *count)
{
    Effect last = LEAVES_ALONE;
    for (Span line, before = {text.at, text.at}; span_next_line(&text, &line); before = line) {
        Effect effect = judge(line, before, name, constant);
        *count += effect != LEAVES_ALONE;
        last = effect ? effect : last;
    }
    return last;
}

static guint count_passes(gint64 start, gint64 step, const Test *test)
{
    gint64 distance = step > 0 ? test->bound - start : start - test->bound, size = ABS(step);
    if (!step || distance < 0)
        return 0;
    if (test->relation == UNEQUAL)
        return distance % size ? 0 : (guint)(distance / size);
    if (test->relation == (step > 0 ? AT_MOST : AT_LEAST))
        return (guint)(distance / size + 1);
    return test->relation == (step > 0 ? LESS : GREATER) ? (guint)((distance + size - 1) / size) : 0;
}

static guint count_loop(const Draft *draft, guint loop, const Test *test, Judge *judge)
{
    const FlowList *nodes = &draft->loops->loops[loop].nodes;
    guint entry = 0, latch = 0, before = 0, inside = 0;
    gint64 start = 0, step = 0;
    if (!find_ends(draft, loop, &entry, &latch) ||
        judge_block(draft_block(draft, entry)->text, judge, test->name, &start, &before) != SETS)
        return 0;
    for (guint i = 0; i < nodes->count; i++) {
        Span text = draft_block(draft, nodes->nodes[i])->text;
        Effect wanted = nodes->nodes[i] == latch ? ADDS : LEAVES_ALONE;
        if (judge_block(text, judge, test->name, &step, &inside) != wanted)
            return 0;
    }
    return inside == 1 ? count_passes(start, step, test) : 0;
}

/* A statement without its indent and position. */
static Span gcc_statement(Span line)
{
    span_skip_blanks(&line);
    if (span_starts(line, "["))
        span_skip_past(&line, "] ");
    return line;
}

/* A variable whose address is taken is copied before each use, so it never stands in a test. */
static Effect judge_gcc(Span line, G_GNUC_UNUSED Span before, Span name, gint64 *constant)
{
    Span text = gcc_statement(line);
    if (span_starts(text, "__asm__"))
        return SPOILS;
    if (!take_span(&text, name) || !span_skip(&text, " = "))
        return LEAVES_ALONE;
    Effect effect = take_span(&text, name) && span_skip(&text, " + ") ? ADDS : SETS;
    return take_constant(&text, constant) ? effect : SPOILS;
}

static gboolean read_gcc_comparison(Span text, Test *test)
{
    static const char *const signs[RELATIONS] = {"< ", ">= ", "> ", "<= ", "== ", "!= "};
    if (!take_until(&text, " ", &test->name))
        return FALSE;
    for (test->relation = LESS; test->relation < RELATIONS; test->relation++)
        if (span_skip(&text, signs[test->relation]))
            return take_constant(&text, &test->bound);
    return FALSE;
}

/* The header is "if (i <= 9)", or Fortran's "D.1 = i > 9; if (D.1 != 0)". The next line has the way to go. */
guint counts_from_gcc(const Draft *draft, guint loop)
{
    Span text = draft_block(draft, draft->loops->loops[loop].header)->text, line = {0}, flag = {0};
    Test test = {0};
    guint target = 0;
    gboolean compared = FALSE;
    while (span_next_line(&text, &line) && (line = gcc_statement(line), !span_skip(&line, "if ("))) {
        if (span_starts(line, "# DEBUG") || !span_find(line, " = "))
            continue;
        if (compared || !take_until(&line, " = ", &flag) || !(compared = read_gcc_comparison(line, &test)))
            return 0;
    }
    if (compared ? !take_span(&line, flag) || !span_starts(line, " != 0)")
                 : !line.at || !read_gcc_comparison(line, &test))
        return 0;
    if (!span_skip_past(&text, "goto <bb ") || !span_take_number(&text, &target) ||
        target >= draft->blocks->len)
        return 0;
    test.relation ^= !loops_contain(draft->loops, loop, target);
    return count_loop(draft, loop, &test, judge_gcc);
}

/* Whether a line has the value `name`, and not just a longer name. */
static gboolean mentions(Span line, Span name)
{
    while (span_skip_past(&line, " %"))
        if (take_span(&line, name) && (line.at == line.end || strchr(",) ", *line.at)))
            return TRUE;
    return FALSE;
}

/* The counter lives in memory. Its step is "%inc = add nsw i32 %1, 1", and on the next line the store. */
static Effect judge_llvm(Span line, Span before, Span name, gint64 *constant)
{
    Span value = {0};
    if (!mentions(line, name) || span_find(line, " = load ") || span_find(line, "@llvm.lifetime."))
        return LEAVES_ALONE;
    if (!span_skip(&line, "  store i32 ") && !span_skip(&line, "  store i64 "))
        return SPOILS;
    if (take_constant(&line, constant))
        return SETS;
    span_skip_blanks(&before);
    gboolean steps = take_until(&line, ",", &value) && take_span(&before, value) &&
                     (span_starts(value, "%inc") || span_starts(value, "%dec")) &&
                     span_skip(&before, " = add ") && span_skip_past(&before, ", ");
    return steps && take_constant(&before, constant) ? ADDS : SPOILS;
}

/* The header is a load of the counter, "%cmp = icmp slt i32 %0, 10", and a branch to the body if that holds.
 */
guint counts_from_llvm(const Draft *draft, guint loop)
{
    static const char *const words[RELATIONS] = {"lt i", "ge i", "gt i", "le i", "eq i", "ne i"};
    Span text = draft_block(draft, draft->loops->loops[loop].header)->text, load, comparison, branch;
    Test test = {0};
    if (!span_next_line(&text, &load) || !span_next_line(&text, &comparison) ||
        !span_next_line(&text, &branch) || !span_skip_past(&load, " = load i") ||
        !span_skip_past(&load, " %") || !take_until(&load, ",", &test.name) ||
        !span_skip_past(&comparison, " = icmp ") || !span_skip_past(&branch, "br i1 %cmp") ||
        !span_skip_past(&branch, "label %") || !span_starts(branch, "for.body"))
        return 0;
    if (!span_skip(&comparison, "s"))
        span_skip(&comparison, "u");
    while (test.relation < RELATIONS && !span_starts(comparison, words[test.relation]))
        test.relation++;
    return span_skip_past(&comparison, ", ") && take_constant(&comparison, &test.bound)
               ? count_loop(draft, loop, &test, judge_llvm)
               : 0;
}

gboolean counts_always_entered(const Draft *draft, const FlowDominators *dominators, guint loop)
{
    gint around = draft->loops->loops[loop].parent;
    guint entry = 0, latch = 0;
    return around >= 0 && find_ends(draft, (guint)around, &entry, &latch) &&
           dominators_cover(dominators, draft->loops->loops[loop].header, latch);
}
