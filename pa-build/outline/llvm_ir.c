/* Reads Clang's textual IR before any pass. Blocks keep the names that the front end gave them, and the
 * branch that closes a loop has an !llvm.loop with the loop's start and end. A cycle without one is a `goto`
 * loop. */
#include "outline/counts.h"
#include "outline/keywords.h"
#include "outline/llvm_metadata.h"
#include "outline/names.h"
#include "outline/noreturn.h"

#include "format/files.h"

/* DraftBlock's `kind`. Its `detail` is the number of its !llvm.loop, plus 1. */
typedef enum {
    BLOCK_PLAIN,
    BLOCK_TEST,
    BLOCK_BODY,
    BLOCK_DIRECTED_TEST,
    BLOCK_DISPATCH,
    BLOCK_RETRY,
    BLOCK_SECTION
} BlockKind;

typedef struct {
    guint from;
    char *label;
} Jump;

typedef struct {
    Outline *outline;
    LlvmMetadata *metadata;
    Draft *draft;
    GHashTable *labels; /* name -> block */
    GHashTable *locals; /* the names of the allocas */
    GArray *jumps;      /* Jump */
    gboolean has_complex, fortran;
} Reader;

static BlockKind classify(const char *label)
{
    static const struct {
        const char *stem;
        BlockKind kind;
    } kinds[] = {
        {"for.cond", BLOCK_TEST},
        {"while.cond", BLOCK_TEST},
        {"for.body", BLOCK_BODY},
        {"while.body", BLOCK_BODY},
        {"omp.inner.for.cond", BLOCK_DIRECTED_TEST},
        {"omp.inner.for.body", BLOCK_BODY},
        {"omp.dispatch.cond", BLOCK_DISPATCH},
        {"atomic_cont", BLOCK_RETRY},
        {"atomic_op", BLOCK_RETRY},
        {".omp.sections.case", BLOCK_SECTION},
    };

    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const char *rest = g_str_has_prefix(label, kinds[i].stem) ? label + strlen(kinds[i].stem) : NULL;
        if (rest && rest[strspn(rest, "0123456789")] == '\0')
            return kinds[i].kind;
    }
    return BLOCK_PLAIN;
}

/* Whether a load or store goes through an address that was computed: its operand before ", align". */
static gboolean is_indirect(const Reader *reader, Span line)
{
    const char *end = span_find(line, ", align ");
    const char *blank = end ? memrchr(line.at, ' ', end - line.at) : NULL;
    Span operand = {blank ? blank + 1 : line.end, blank ? end : line.end};

    if (!span_skip(&operand, "%"))
        return FALSE;
    g_autofree char *name = llvm_metadata_take_name(&operand);
    return !g_hash_table_contains(reader->locals, name);
}

static gboolean makes_no_code(Span line)
{
    return span_starts(line, "call void @llvm.lifetime.") || span_starts(line, "call void @llvm.dbg.") ||
           span_starts(line, "#dbg_");
}

static void read_instruction(Reader *reader, Span line)
{
    Draft *draft = reader->draft;
    Span result = line;
    OutlinePlace place = {0};
    guint node = 0;

    if (span_skip(&result, "%") && span_skip_past(&line, " = ") && span_starts(line, "alloca ")) {
        g_hash_table_add(reader->locals, llvm_metadata_take_name(&result));
        reader->has_complex |= span_find(line, "complex") || span_find(line, "{ double, double }") ||
                               span_find(line, "{ float, float }");
    }
    reader->has_complex |= result.at < line.at && span_find((Span){result.at, line.at}, ".realp");
    for (Span rest = line; span_skip_past(&rest, "label %");) {
        Jump jump = {draft->blocks->len - 1, llvm_metadata_take_name(&rest)};
        g_array_append_val(reader->jumps, jump);
    }

    Span rest = line;
    if (makes_no_code(line) || !span_skip_past(&rest, "!dbg !") || !span_take_number(&rest, &node))
        rest = line;
    else
        place = llvm_metadata_place(reader->metadata, node);
    if (span_starts(line, "br ") && span_skip_past(&rest, "!llvm.loop !") && span_take_number(&rest, &node))
        draft_block(draft, draft->blocks->len - 1)->detail = node + 1;
    place.loads = span_starts(line, "load ") && is_indirect(reader, line);
    place.stores = span_starts(line, "store ") && is_indirect(reader, line);
    if (place.file)
        draft_add_place(draft, &place);
}

/* Reads up to the closing brace. */
static void read_body(Reader *reader, Span *text)
{
    Draft *draft = reader->draft;

    draft_reset(draft);
    g_hash_table_remove_all(reader->labels);
    g_hash_table_remove_all(reader->locals);
    g_array_set_size(reader->jumps, 0);
    reader->has_complex = FALSE;
    for (Span line; span_next_line(text, &line) && !span_starts(line, "}");) {
        if (span_starts(line, " ")) {
            if (draft->blocks->len == 0)
                draft_add_block(draft);
            draft_add_line(draft, line);
            span_skip_blanks(&line);
            read_instruction(reader, line);
        } else if (span_length(line) > 0) {
            char *label = llvm_metadata_take_name(&line);
            DraftBlock *block = draft_add_block(draft);
            block->kind = classify(label);
            block->labelled = !strchr(label, '.'); /* a loop's own blocks all have a dot */
            g_hash_table_insert(reader->labels, label, GUINT_TO_POINTER(draft->blocks->len - 1));
        }
    }
    for (guint i = 0; i < reader->jumps->len; i++) {
        const Jump *jump = &g_array_index(reader->jumps, Jump, i);
        gpointer to = NULL;
        if (g_hash_table_lookup_extended(reader->labels, jump->label, NULL, &to))
            draft_add_edge(draft, jump->from, GPOINTER_TO_UINT(to));
    }
}

/* The test runs from the header to the loop's body block. `for (;;)` has no such block, and `while (1)` no
 * choice. */
static void mark_test(const Draft *draft, guint index, const GArray *own)
{
    guint header = draft->loops->loops[index].header;
    guint kind = draft_block(draft, header)->kind;
    gboolean chooses = FALSE;

    for (guint i = 0; i < own->len && (kind == BLOCK_TEST || kind == BLOCK_DIRECTED_TEST); i++) {
        guint block = g_array_index(own, guint, i);
        if (block > header && draft_block(draft, block)->kind == BLOCK_BODY) {
            for (guint test = header; chooses && test < block; test++)
                draft_block(draft, test)->condition = loops_contain(draft->loops, index, test);
            return;
        }
        chooses |= block >= header && draft->graph->successors[block].count > 1;
    }
}

/* The !llvm.loop of an OpenMP loop spans the directive. The `for` is the first line after it that the test
 * has. */
static void describe_directed(const Draft *draft, guint header, DraftLoop *loop)
{
    const OutlinePlace *test = draft_first_place(draft, header);

    loop->control = loop->name;
    loop->last_line = 0;
    if (test && test->file == loop->name.file)
        loop->first_line = MAX(loop->first_line, test->line);
}

static DraftLoop describe(const Reader *reader, guint index)
{
    const Draft *draft = reader->draft;
    g_autoptr(GArray) own = draft_own_blocks(draft, index);
    guint header = draft->loops->loops[index].header;
    DraftLoop loop = {0};
    OutlinePlace end = {0};

    for (guint i = 0; i < own->len; i++) {
        const DraftBlock *block = draft_block(draft, g_array_index(own, guint, i));
        if (block->kind == BLOCK_DISPATCH || block->kind == BLOCK_SECTION ||
            (block->kind == BLOCK_RETRY && own->len == 1))
            return (DraftLoop){0};
        if (block->detail)
            llvm_metadata_loop(reader->metadata, block->detail - 1, &loop.name, &end);
    }
    if (!loop.name.file) {
        const OutlinePlace *earliest = draft_earliest_place(draft, own);
        return earliest ? (DraftLoop){.name = *earliest} : loop;
    }
    loop.first_line = loop.name.line;
    loop.last_line = end.file == loop.name.file && end.line >= loop.name.line ? end.line : 0;
    mark_test(draft, index, own);
    loop.count = counts_from_llvm(draft, index);
    if (draft_block(draft, header)->kind == BLOCK_DIRECTED_TEST)
        describe_directed(draft, header, &loop);
    return loop;
}

/* Gives an OpenMP body the name and lines of the smallest routine around it, so that the two merge. */
static void adopt_host(const Outline *outline, OutlineRoutine *body)
{
    const OutlineRoutine *host = NULL;

    for (guint i = 0; i < outline->routines->len; i++) {
        const OutlineRoutine *routine = &g_array_index(outline->routines, OutlineRoutine, i);
        if (routine->file == body->file && routine->first_line <= body->first_line &&
            body->last_line <= routine->last_line && (!host || routine->first_line > host->first_line))
            host = routine;
    }
    if (host) {
        body->name = host->name;
        body->first_line = host->first_line;
        body->last_line = host->last_line;
    }
}

static const char *name_routine(const Reader *reader, const char *symbol, const OutlinePlace *start)
{
    g_autoptr(Keywords) keywords = strcmp(symbol, "_QQmain") == 0 ? keywords_new() : NULL;
    const char *program = keywords ? keywords_name_program(keywords, start) : NULL;
    return program ? program : names_from_symbol(symbol, reader->fortran);
}

static void read_function(Reader *reader, Span definition, Span *text, gboolean outlined)
{
    guint node = 0;
    if (!span_skip_past(&definition, " @"))
        return;

    g_autofree char *spelled = llvm_metadata_take_name(&definition);
    const char *symbol = g_intern_string(spelled + (*spelled == '\1')); /* marks a name given by asm() */
    if (!span_skip_past(&definition, "!dbg !") || !span_take_number(&definition, &node))
        return;
    OutlinePlace start = llvm_metadata_place(reader->metadata, node);
    read_body(reader, text);
    if (!start.file)
        return;

    g_autoptr(GArray) symbols = g_array_new(FALSE, FALSE, sizeof(const char *));
    OutlineRoutine routine = {
        .name = name_routine(reader, symbol, &start),
        .module = names_module(symbol),
        .file = start.file,
        .first_line = start.line,
        .last_line = start.line,
        .fortran = reader->fortran,
        .has_complex = reader->has_complex,
        .symbols = g_array_append_val(symbols, symbol),
    };
    draft_span_routine(reader->draft, &routine);
    routine.first_line = start.line;
    if (outlined)
        adopt_host(reader->outline, &routine);
    gint index = outline_add_routine(reader->outline, &routine);

    guint count = draft_find_loops(reader->draft);
    g_autofree DraftLoop *described = g_new0(DraftLoop, count + 1);
    for (guint i = 0; i < count; i++)
        described[i] = describe(reader, i);
    if (count > 0)
        draft_add_to_outline(reader->draft, described, index, reader->outline);
}

static void clear_jump(gpointer jump)
{
    g_free(((Jump *)jump)->label);
}

static gboolean defines_outlined(Span line)
{
    const char *parameters = span_skip_past(&line, " @") ? span_find(line, "(") : NULL;
    Span name = {line.at, parameters ? parameters : line.at};
    return span_find(name, ".omp_") || span_find(name, "__omp_offloading_");
}

gboolean outline_read_llvm(Outline *outline, const char *path, Paths *paths, GError **error)
{
    g_autoptr(GMappedFile) file = files_map(path, error);
    if (!file)
        return FALSE;

    Span text = span_of_file(file);
    g_autoptr(LlvmMetadata) metadata = llvm_metadata_new(text, paths);
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) locals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) jumps = g_array_new(FALSE, FALSE, sizeof(Jump));
    g_autoptr(GArray) bodies = g_array_new(FALSE, FALSE, sizeof(Span));
    g_auto(Draft) draft;
    Reader reader = {outline, metadata, &draft, labels,
                     locals,  jumps,    FALSE,  llvm_metadata_is_fortran(metadata)};

    draft_init(&draft);
    noreturn_from_llvm(outline, text);
    g_array_set_clear_func(jumps, clear_jump);
    for (Span line; span_next_line(&text, &line);) {
        Span rest = {line.at, text.end};
        if (span_starts(line, "define ") && defines_outlined(line))
            g_array_append_val(bodies, rest);
        else if (span_starts(line, "define "))
            read_function(&reader, line, &text, FALSE);
    }
    /* OpenMP bodies come last, when their hosts are known. */
    for (guint i = 0; i < bodies->len; i++) {
        Span line = {0};
        text = g_array_index(bodies, Span, i);
        if (span_next_line(&text, &line))
            read_function(&reader, line, &text, TRUE);
    }
    return TRUE;
}
