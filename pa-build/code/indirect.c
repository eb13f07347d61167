/* A jump finds its table in one of two ways. GCC writes the table right after the jump. Clang writes it after
 * the function and may load its address long before, so the address is followed through the registers. It is
 * the same on every path to the jump, so one walk of the graph is enough. */
#include "code/indirect.h"

typedef struct {
    guint block;
    guint tables[X86_REGISTERS]; /* the line of the table that each register derives from; or 0 */
} Visit;

typedef struct {
    CodeFunction *function;
    guint *tables;      /* by block: the table that its jump uses; or 0 */
    gboolean *seen;     /* by block */
    GArray *waiting;    /* Visit */
    GArray *taken;      /* guint: the blocks whose address is taken */
    gboolean has_table; /* some block is an entry of a table */
} Search;

static guint table_named(const CodeLayout *layout, const TextLine *line)
{
    TextSlice rest = line->arguments;
    for (gint label; text_has(rest, ".L") && (label = labels_next(layout->labels, &rest)) >= 0;)
        if (layout->labels->uses[label] & LABEL_IS_TABLE)
            return (guint)label;
    return 0;
}

static guint table_after(const CodeFunction *function, const CodeInsn *jump)
{
    const CodeLayout *layout = function->layout;
    for (guint line = jump->last_line + 1; line < layout->body->last; line++) {
        TextKind kind = TEXT_LINE(layout->text, line)->kind;
        if (layout->labels->uses[line] & LABEL_IS_TABLE)
            return text_starts(TEXT_LINE(layout->text, line)->word, ".LJTI") ? 0 : line;
        if (kind == TEXT_INSTRUCTION || kind == TEXT_INLINE)
            break;
    }
    return 0;
}

/* Runs a block. Returns the table that its last instruction derives from. */
static guint follow(const CodeFunction *function, Visit *visit)
{
    const CodeBlock *block = CODE_BLOCK(function, visit->block);
    guint table = 0;
    for (guint i = block->first; i < block->first + block->count; i++) {
        const CodeInsn *insn = CODE_INSN(function, i);
        table = table_named(function->layout, CODE_LINE(function, insn));
        for (gint reg = 0; !table && reg < X86_REGISTERS; reg++)
            table = insn->is.reads & X86_BIT(reg) && !insn->opaque && reg != X86_RSP ? visit->tables[reg] : 0;
        for (gint reg = 0; reg < X86_REGISTERS; reg++) {
            if (insn->is.flow == X86_CALLS && X86_CALLER_SAVED & X86_BIT(reg))
                visit->tables[reg] = 0;
            else if (insn->is.writes & X86_BIT(reg))
                visit->tables[reg] = table;
        }
    }
    return table;
}

static void reach(Search *search, Visit visit, gint block)
{
    if (block < 0 || search->seen[block])
        return;
    search->seen[block] = TRUE;
    visit.block = (guint)block;
    g_array_append_val(search->waiting, visit);
}

static gint entry_block(const CodeFunction *function, guint line)
{
    TextSlice rest = TEXT_LINE(function->layout->text, line)->arguments;
    gint label = labels_next(function->layout->labels, &rest);
    return label < 0 ? -1 : layout_block_at(function, (guint)label);
}

static void walk(Search *search, guint start)
{
    const CodeFunction *function = search->function;
    reach(search, (Visit){0}, (gint)start);
    while (search->waiting->len) {
        Visit visit = g_array_index(search->waiting, Visit, search->waiting->len - 1);
        g_array_set_size(search->waiting, search->waiting->len - 1);
        guint table = follow(function, &visit);
        FlowList next = function->graph->successors[visit.block];
        for (guint i = 0; i < next.count; i++)
            reach(search, visit, (gint)next.nodes[i]);
        const CodeInsn *jump = layout_last_insn(function, visit.block);
        if (!jump || jump->is.flow != X86_JUMPS_INDIRECTLY || jump->tail_call)
            continue;
        guint adjacent = table_after(function, jump);
        gboolean clangs = table && text_starts(TEXT_LINE(function->layout->text, table)->word, ".LJTI");
        table = search->tables[visit.block] = adjacent ? adjacent : clangs ? table : 0;
        for (guint line = table + 1, end = table ? labels_table_end(function->layout->text, table) : 0;
             line < end; line++)
            reach(search, visit, entry_block(function, line));
    }
}

static void add_table_edges(const Search *search, guint block, gboolean shared)
{
    CodeFunction *function = search->function;
    guint table = search->tables[block];
    g_autoptr(GHashTable) added = g_hash_table_new(NULL, NULL);
    for (guint line = table + 1, end = labels_table_end(function->layout->text, table); line < end; line++) {
        gint target = entry_block(function, line);
        CodeEdge edge = {block, (guint)target, shared ? CODE_EDGE_SHARED : CODE_EDGE_TABLE, table};
        if (target < 0)
            function->refusal = "one of its jump tables leads out of it";
        else if (g_hash_table_add(added, GINT_TO_POINTER(target)))
            g_array_append_val(function->layout->edges, edge);
    }
}

/* A jump with no table. A tail call leaves no frame behind, and does not end in the addition that a table of
 * offsets needs. */
static void add_other_jump(const Search *search, guint block, CodeInsn *jump)
{
    CodeFunction *function = search->function;
    gboolean frameless = layout_is_frameless(function, jump->line);
    gboolean adds = CODE_BLOCK(function, block)->count > 1 && jump[-1].is.sum.other != X86_NONE &&
                    jump->is.reads == X86_BIT(jump[-1].is.sum.target);
    gboolean stays = !frameless || adds;
    for (guint i = 0; i < search->taken->len && !stays; i++) {
        const CodeBlock *taken = CODE_BLOCK(function, g_array_index(search->taken, guint, i));
        stays = !taken->count || layout_is_frameless(function, CODE_INSN(function, taken->first)->line);
    }
    CodeEdge edge = {block, (guint)function->layout->hub, CODE_EDGE_INDIRECT, 0};
    if (stays && search->has_table && (adds || !search->taken->len))
        function->refusal = "the targets of one of its indirect jumps are not known";
    else if (stays && search->taken->len)
        g_array_append_val(function->layout->edges, edge);
    else
        jump->tail_call = frameless;
}

static void find_labels(Search *search)
{
    const CodeLayout *layout = search->function->layout;
    for (guint line = layout->body->first; line < layout->body->last; line++) {
        gint block = layout->labels->uses[line] & LABEL_TAKEN ? layout_block_at(search->function, line) : -1;
        if (block >= 0)
            g_array_append_val(search->taken, block);
        search->has_table |= (layout->labels->uses[line] & LABEL_IN_TABLE) != 0;
    }
}

static void add_edges(const Search *search)
{
    CodeFunction *function = search->function;
    CodeLayout *layout = function->layout;
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
    for (guint block = 0; block < function->blocks->len; block++)
        if (search->tables[block] && !g_hash_table_add(used, GUINT_TO_POINTER(search->tables[block])))
            g_hash_table_add(shared, GUINT_TO_POINTER(search->tables[block]));
    gboolean computed = FALSE;
    for (guint i = 0; i < function->insns->len; i++) {
        CodeInsn *jump = CODE_INSN(function, i);
        guint table = search->tables[jump->block], known = layout->edges->len;
        if (jump->is.flow != X86_JUMPS_INDIRECTLY || jump->tail_call)
            continue;
        if (table)
            add_table_edges(search, jump->block, g_hash_table_contains(shared, GUINT_TO_POINTER(table)));
        else
            add_other_jump(search, jump->block, jump);
        computed |= !table && layout->edges->len > known;
    }
    for (guint i = 0; computed && i < search->taken->len; i++) {
        CodeEdge edge = {(guint)layout->hub, g_array_index(search->taken, guint, i), CODE_EDGE_FIXED, 0};
        g_array_append_val(layout->edges, edge);
    }
}

gboolean indirect_add_edges(CodeFunction *function)
{
    guint count = function->blocks->len, known = function->layout->edges->len;
    g_autofree guint *tables = g_new0(guint, count);
    g_autofree gboolean *seen = g_new0(gboolean, count);
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(guint));
    Search search = {function, tables, seen, waiting, taken, FALSE};
    find_labels(&search);
    for (guint block = 0; search.has_table && block < count; block++)
        walk(&search, block);
    add_edges(&search);
    return function->layout->edges->len > known;
}
