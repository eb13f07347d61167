/* Reads the dump of -fdump-tree-cfg-lineno. A function has a ";; Function" line, a ";; N succs { ... }" line
 * for each block, and then its body, in which "<bb N> :" opens a block and "[file:line:column]" stands before
 * a statement. */
#include "outline/gcc_loops.h"
#include "outline/names.h"
#include "outline/noreturn.h"
#include "outline/span.h"

#include "format/files.h"

/* Blocks 0 and 1 are GCC's entry and exit, and have no text. */
enum { EXIT_BLOCK = 1, FIRST_BLOCK = 2 };

typedef struct {
    Outline *outline;
    Paths *paths;
    Keywords *keywords;
    Draft *draft;
    Span spelling;    /* the last file name that was met */
    const char *file; /* what it resolved to */
    GArray *ends;     /* Span: the last statement of each block without successors */
    /* The function being read. */
    GHashTable *dead_ends; /* those blocks */
    gboolean in_dead_end;
    Span title, symbol;
    OutlinePlace common; /* where gfortran puts each use of a COMMON variable: at the head of the routine */
    gboolean has_cycle, fortran, has_complex;
} Reader;

/* Takes "[file:line:column] " off the front. Later releases put " discrim N" after the column. */
static gboolean take_position(Reader *reader, Span *text, OutlinePlace *place)
{
    Span rest = *text;

    *place = (OutlinePlace){0};
    if (span_skip(text, "[0:0] "))
        return TRUE;
    if (!span_skip(&rest, "["))
        return FALSE;

    for (const char *name = rest.at; span_skip_past(&rest, ":");) {
        Span file = {name, rest.at - 1};
        Span numbers = rest;
        if (!span_take_number(&numbers, &place->line))
            continue;
        if (!span_skip(&numbers, ":") || !span_take_number(&numbers, &place->column) ||
            !(span_starts(numbers, "] ") || span_starts(numbers, " discrim ")) ||
            !span_skip_past(&numbers, "] "))
            continue;
        if (span_length(file) != span_length(reader->spelling) || !reader->file ||
            memcmp(file.at, reader->spelling.at, span_length(file)) != 0) {
            g_autofree char *copy = span_copy(file);
            reader->spelling = file;
            reader->file = paths_resolve_unmapped(reader->paths, copy);
        }
        place->file = place->line ? reader->file : NULL;
        *text = numbers;
        return TRUE;
    }
    return FALSE;
}

/* Takes the positions off the front of an operand, and says whether it is read from or written to an array or
 * through a pointer. Its code may get those positions, but one on another line is left over from a shared
 * expression. */
static gboolean read_operand(Reader *reader, Span operand, const OutlinePlace *statement)
{
    for (OutlinePlace place; take_position(reader, &operand, &place);)
        if (place.file == statement->file && place.line == statement->line)
            draft_add_place(reader->draft, &place);

    const char *blank = memchr(operand.at, ' ', span_length(operand));
    Span word = {operand.at, blank ? blank : operand.end};
    if (span_starts(word, "&") || span_starts(word, "\"") ||
        (blank && span_starts((Span){blank, operand.end}, " (")))
        return FALSE;
    return span_starts(word, "*") || span_starts(word, "(*") || span_starts(word, "MEM") ||
           span_find(word, "->") || (!span_starts(word, "(") && span_find(word, "["));
}

static void read_assignment(Reader *reader, Span text, OutlinePlace *place)
{
    Span right = text;

    if (!span_skip_past(&right, " = "))
        return;
    Span left = {text.at, right.at - strlen(" = ")};
    place->stores = read_operand(reader, left, place);
    place->loads = read_operand(reader, right, place);
}

static GccBlockKind classify(Span text)
{
    if (span_starts(text, "if ("))
        return GCC_BLOCK_TEST;
    if (span_starts(text, ".ABNORMAL_DISPATCHER"))
        return GCC_BLOCK_ABNORMAL;
    if (span_starts(text, "GIMPLE_SECTIONS_SWITCH"))
        return GCC_BLOCK_SECTIONS;
    return span_starts(text, "for (") ? GCC_BLOCK_DIRECTIVE : GCC_BLOCK_PLAIN;
}

/* Whether a statement makes no code. Debug statements must not count: they are there only with -g. */
static gboolean is_note(Span text)
{
    static const char clobber[] = " = {CLOBBER";
    enum { TAIL = 24 };

    return span_starts(text, "# DEBUG") || span_starts(text, "//") ||
           span_find((Span){text.end - MIN(span_length(text), TAIL), text.end}, clobber);
}

/* gfortran puts a combined directive at the last statement of its loop, but the step at the directive. */
static void read_directed_loop(Reader *reader, Span text)
{
    const char *bracket = span_find(text, " [");
    Span step = {bracket ? bracket + 1 : text.end, text.end};
    OutlinePlace place;

    if (reader->fortran && take_position(reader, &step, &place) && place.file)
        draft_add_place(reader->draft, &place);
}

static void read_statement(Reader *reader, Span text)
{
    Draft *draft = reader->draft;
    OutlinePlace place = {0};

    span_skip_blanks(&text);
    take_position(reader, &text, &place);
    if (place.file && reader->common.file && outline_compare_places(&place, &reader->common) == 0)
        place.file = NULL;
    if (reader->in_dead_end)
        g_array_index(reader->ends, Span, reader->ends->len - 1) = text;
    if (reader->has_cycle) {
        GccBlockKind kind = classify(text);
        if (kind != GCC_BLOCK_PLAIN)
            draft_block(draft, draft->blocks->len - 1)->kind = kind;
        if (kind == GCC_BLOCK_DIRECTIVE)
            read_directed_loop(reader, text);
        if (kind == GCC_BLOCK_PLAIN && place.file && !is_note(text))
            read_assignment(reader, text, &place);
    }
    if (place.file && !is_note(text))
        draft_add_place(draft, &place);
}

static void read_successors(Reader *reader, Span line)
{
    guint from = 0;

    if (!span_take_number(&line, &from) || !span_skip(&line, " succs {"))
        return;
    if (span_starts(line, " }"))
        g_hash_table_add(reader->dead_ends, GUINT_TO_POINTER(from));
    for (guint to = 0; span_skip(&line, " ") && span_take_number(&line, &to);) {
        if (to != EXIT_BLOCK)
            draft_add_edge(reader->draft, from, to);
        reader->has_cycle |= to != EXIT_BLOCK && to <= from;
    }
}

/* ";; Function TITLE (SYMBOL, funcdef_no=...". A C++ title has parentheses of its own. */
static void begin_function(Reader *reader, Span line)
{
    const char *end = span_find(line, ", funcdef_no=");
    const char *open = end ? memrchr(line.at, '(', end - line.at) : NULL;

    draft_reset(reader->draft);
    g_hash_table_remove_all(reader->dead_ends);
    reader->has_cycle = reader->has_complex = FALSE;
    reader->common = (OutlinePlace){0};
    reader->symbol = open ? (Span){open + 1, end} : line;
    reader->title = open && open > line.at ? (Span){line.at, open - 1} : line;
    span_skip(&reader->symbol, "*"); /* marks a name given by asm() */
    draft_add_edge(reader->draft, 0, FIRST_BLOCK);
}

static const char *name_function(const Reader *reader, const char *symbol)
{
    g_autofree char *title = span_copy(reader->title);

    /* The title is the better for a main program, for bind(C) and for asm(). */
    if (g_str_has_prefix(symbol, "_Z") || strpbrk(title, "<(:"))
        return names_from_symbol(symbol, FALSE);
    return g_str_has_prefix(title, "master.") ? names_from_symbol(symbol, TRUE)
                                              : names_from_symbol(title, FALSE);
}

/* The file of a function is that of its end: its first statements can come from an included file. */
static void end_function(Reader *reader)
{
    Draft *draft = reader->draft;
    if (draft->places->len == 0 || !reader->symbol.at)
        return;

    g_autofree char *copy = span_copy(reader->symbol);
    const char *symbol = g_intern_string(copy);
    g_autoptr(GArray) symbols = g_array_new(FALSE, FALSE, sizeof(const char *));
    const OutlinePlace *last = &g_array_index(draft->places, OutlinePlace, draft->places->len - 1);
    OutlineRoutine routine = {
        .name = name_function(reader, symbol),
        .module = names_module(symbol),
        .file = last->file,
        .first_line = last->line,
        .fortran = reader->fortran,
        .has_complex = reader->has_complex,
        .symbols = g_array_append_val(symbols, symbol),
    };

    draft_span_routine(draft, &routine);
    gint index = outline_add_routine(reader->outline, &routine);
    if (reader->has_cycle)
        gcc_loops_add(draft, reader->keywords, index, reader->outline);
    draft_reset(draft);
}

static void read_line(Reader *reader, Span line)
{
    Draft *draft = reader->draft;
    guint block = 0;

    if (span_skip(&line, "  <bb ") && span_take_number(&line, &block)) {
        /* Blocks are numbered in order, and each has had a line of successors. */
        while (draft->blocks->len <= block &&
               (draft->blocks->len < FIRST_BLOCK || draft->blocks->len == block))
            draft_add_block(draft);
        reader->in_dead_end = g_hash_table_contains(reader->dead_ends, GUINT_TO_POINTER(block));
        if (reader->in_dead_end)
            g_array_append_val(reader->ends, line);
    } else if (span_skip(&line, ";; ")) {
        if (span_skip(&line, "Function "))
            begin_function(reader, line);
        else
            read_successors(reader, line);
    } else if (span_starts(line, "}")) {
        end_function(reader);
    } else if (draft->blocks->len > 0) {
        draft_add_line(draft, line);
        /* Labels start in the first column. Deeper lines continue a statement. */
        if (span_starts(line, "  ") && !span_starts(line, "   "))
            read_statement(reader, line);
        else if (span_starts(line, "[") && !span_find(line, "] <"))
            draft_block(draft, draft->blocks->len - 1)->labelled = TRUE;
    } else if (reader->has_cycle || !reader->fortran) {
        reader->fortran |=
            span_starts(line, "__attribute__((fn spec") || span_starts(line, "  integer(kind=");
        reader->has_complex |= reader->has_cycle && span_find(line, "complex");
        if (reader->fortran && span_starts(line, "  static ") && span_skip_past(&line, "[value-expr: "))
            take_position(reader, &line, &reader->common);
    }
}

static gint compare_routines(gconstpointer a, gconstpointer b)
{
    const OutlineRoutine *left = *(const OutlineRoutine *const *)a;
    const OutlineRoutine *right = *(const OutlineRoutine *const *)b;

    if (left->file != right->file)
        return strcmp(left->file, right->file);
    return (left->first_line > right->first_line) - (left->first_line < right->first_line);
}

/* An internal procedure is called "NAME.N", and follows its host in the source. */
static void find_hosts(Outline *outline, guint first)
{
    g_autoptr(GPtrArray) routines = g_ptr_array_new();
    const OutlineRoutine *host = NULL;

    for (guint i = first; i < outline->routines->len; i++)
        g_ptr_array_add(routines, &g_array_index(outline->routines, OutlineRoutine, i));
    g_ptr_array_sort(routines, compare_routines);
    for (guint i = 0; i < routines->len; i++) {
        OutlineRoutine *routine = routines->pdata[i];
        const char *symbol = g_array_index(routine->symbols, const char *, 0);
        if (!g_str_has_prefix(symbol, routine->name) || symbol[strlen(routine->name)] != '.') {
            host = strcmp(symbol, "main") == 0 ? host : routine;
        } else if (host && host->file == routine->file) {
            g_autofree char *module = g_strconcat(host->module, *host->module ? "::" : "", host->name, NULL);
            routine->module = g_intern_string(module);
        }
    }
}

gboolean outline_read_gcc(Outline *outline, const char *path, Paths *paths, GError **error)
{
    g_autoptr(GMappedFile) file = files_map(path, error);
    if (!file)
        return FALSE;

    g_autoptr(Keywords) keywords = keywords_new();
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(Span));
    g_autoptr(GHashTable) dead_ends = g_hash_table_new(NULL, NULL);
    g_auto(Draft) draft;
    Reader reader = {.outline = outline,
                     .paths = paths,
                     .keywords = keywords,
                     .draft = &draft,
                     .ends = ends,
                     .dead_ends = dead_ends};
    Span text = span_of_file(file);
    guint first = outline->routines->len;

    draft_init(&draft);
    for (Span line; span_next_line(&text, &line);)
        read_line(&reader, line);
    noreturn_from_gcc(outline, span_of_file(file), ends, reader.fortran);
    if (reader.fortran)
        find_hosts(outline, first);
    return TRUE;
}
