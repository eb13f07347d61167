#include "patch/patch.h"

#include "patch/counting.h"
#include "patch/derive.h"
#include "patch/holds.h"
#include "patch/jumps.h"
#include "patch/lines.h"
#include "patch/points.h"
#include "patch/tables.h"

/* The code that is added behind a fragment's last instruction: detours, then slow paths. */
typedef struct {
    guint line;
    GString *detours, *stubs;
    const CfiState *at_line, *after_detours, *after_stubs;
} Annex;

typedef struct {
    Scheme *scheme;
    Edits *edits;
    Tables *tables;
    X86Probes probes;
    Annex *annexes;    /* by fragment */
    guint next;        /* the first point that is not written yet */
    gboolean joins;    /* a jump may lead to the next cut */
    const Loc **lines; /* by region */
} Writer;

static const CfiState *state_at(const Scheme *scheme, guint line)
{
    return cfi_at(scheme->function->layout->cfi, line);
}

/* Whether the probes of a point make a call where the function has left no frame. */
static gboolean calls_on_leaving(const Point *point)
{
    StepKind last = PA_AT(point->steps, Step, point->steps->len - 1)->kind;
    return point->kind == POINT_RETURN || last == STEP_RETURN || last == STEP_TAIL;
}

/* After an epilogue, the compiler's rules still find the caller's registers in the slots that they were
 * popped from. A call overwrites those, so it runs under the rules of the function's start. */
static const CfiState *state_of(const Scheme *scheme, const Point *point)
{
    return state_at(scheme, calls_on_leaving(point) ? scheme->function->layout->body->first : point->line);
}

/* Where an expression gives the frame address, the stack was realigned and %rbp marks the frame. */
static X86Point describe(const Scheme *scheme, const Point *point, GString *code)
{
    const CfiState *state = state_of(scheme, point);
    X86Point described = {code,    point->live, redzone_slot(&scheme->zone, state, SCRATCH_MOST - 1),
                          X86_RSP, 8,           FALSE};
    if (state->base == CFI_RSP || state->base == CFI_RBP) {
        described.moves = state->base == CFI_RSP;
        described.frame = described.moves ? X86_RSP : X86_RBP;
        described.cfa = state->offset;
    } else if (state->expression) {
        described.frame = X86_RBP;
        described.cfa = 16;
    }
    return described;
}

static void note_entry_frames(Scheme *scheme)
{
    for (guint i = 0; i < scheme->points->len; i++) {
        const Point *point = PA_AT(scheme->points, Point, i);
        X86Point at = describe(scheme, point, NULL);
        for (guint s = 0; s < point->steps->len; s++) {
            const Step *step = PA_AT(point->steps, Step, s);
            if (step->kind != STEP_ENTER)
                continue;
            X86Part *part = &scheme->parts[step->region];
            part->frame = part->cfa == G_MAXINT || part->frame == at.frame ? at.frame : X86_NONE;
            part->cfa = MIN(part->cfa, at.cfa);
        }
    }
}

static char *detour_of(const Writer *writer, const CodeEdge *edge)
{
    return g_strdup_printf(".Lpa%u_edge%td", writer->probes.function,
                           edge - CODE_EDGE(writer->scheme->function, 0));
}

static void write_pick(const Writer *writer, const X86Point *at, const CodeEdge *edge)
{
    g_autofree char *detour = detour_of(writer, edge);
    jumps_write_pick(writer->scheme->function, at, edge, detour);
}

static void write_lent(const Scheme *scheme, GString *code, X86Lending lending)
{
    for (gint reg = 0; reg < X86_REGISTERS; reg++)
        if (scheme->lent & X86_BIT(reg))
            probe_lend(code, reg, redzone_lent_slot(&scheme->zone, reg), lending);
}

static void write_step(Writer *writer, const X86Point *at, const Step *step)
{
    const X86Part *part = &writer->scheme->parts[MAX(step->region, 0)];
    switch (step->kind) {
    case STEP_CALL:
        probe_call(&writer->probes, at->code);
        break;
    case STEP_LEND:
        write_lent(writer->scheme, at->code, X86_LEND);
        break;
    case STEP_UNWOUND:
        probe_unwound(&writer->probes, at, step->amount);
        break;
    case STEP_RELOAD:
        probe_reload(&writer->probes, at, (gint)step->amount);
        break;
    case STEP_LEAVE:
        probe_leave(&writer->probes, at, part, &step->exit);
        break;
    case STEP_WAY:
        probe_way(&writer->probes, at, step->amount != 0);
        break;
    case STEP_TRIP:
    case STEP_FIRST_TRIP:
        probe_trip(&writer->probes, at, part, step->amount);
        break;
    case STEP_ENTER:
        probe_enter(&writer->probes, at, part);
        break;
    case STEP_PICK:
        write_pick(writer, at, CODE_EDGE(writer->scheme->function, step->amount));
        break;
    case STEP_RETURN:
        write_lent(writer->scheme, at->code, X86_GIVE_BACK);
        probe_return(&writer->probes, at);
        break;
    case STEP_TAIL:
        jumps_write_tail(writer->scheme->function, at->code,
                         CODE_INSN(writer->scheme->function, step->amount));
        break;
    }
}

static void write_steps(Writer *writer, const Point *point, GString *code)
{
    Annex *annex = &writer->annexes[point->fragment];
    X86Point at = describe(writer->scheme, point, code);
    const CfiState *state = state_of(writer->scheme, point);
    cfi_restate(annex->stubs, annex->after_stubs, state);
    annex->after_stubs = state;
    writer->probes.stubs = annex->stubs;
    writer->probes.recent = X86_NONE;
    for (guint i = 0; i < point->steps->len; i++) {
        X86Point now = at;
        /* A register that is dead to the program may still tell a later probe how far a loop went. */
        for (guint later = i + 1; later < point->steps->len; later++) {
            const Step *step = PA_AT(point->steps, Step, later);
            now.live |= X86_BIT_OF(step->exit.reg);
            now.live |= step->kind == STEP_ENTER ? part_registers(&writer->scheme->parts[step->region]) : 0;
        }
        write_step(writer, &now, PA_AT(point->steps, Step, i));
    }
}

/* A tail call that is timed as a part. Its arguments are all in registers, so the stack only needs aligning.
 */
static void write_call_and_return(Writer *writer, const Point *point, GString *code)
{
    const TextLine *jump = TEXT_LINE(writer->scheme->function->layout->text, point->line - 1);
    edits_insert(writer->edits, point->line - 1, "\tleaq -8(%rsp),%rsp\n\t.cfi_def_cfa_offset 16\n");
    edits_replace(writer->edits, point->line - 1, jump->word, "call");
    g_string_append(code, "\tleaq 8(%rsp),%rsp\n\t.cfi_def_cfa_offset 8\n");
    write_steps(writer, point, code);
    g_string_append(code, "\tret\n");
}

static void restate(Writer *writer, guint line, const CfiState *from, const CfiState *to)
{
    g_autoptr(GString) rules = g_string_new(NULL);
    cfi_restate(rules, from, to);
    edits_insert(writer->edits, line, rules->str);
}

static void restate_lent(Writer *writer, guint line)
{
    g_autoptr(GString) rules = g_string_new(NULL);
    write_lent(writer->scheme, rules, X86_STILL_LENT);
    edits_insert(writer->edits, line, rules->str);
}

static gboolean has_twin(const Scheme *scheme, gint region)
{
    return region >= 0 && SCHEME_REGION(scheme, region)->part.twin > region;
}

/* A probe that stands outside its part still costs that part its time. The first one after a loop also waits
 * out a wrong prediction of its end. */
static TablesSpan span_of(const Scheme *scheme, const Point *point, gboolean joins)
{
    TablesSpan span = {point->region, -1, has_twin(scheme, point->region), joins, {0}};
    for (guint i = 0; i < point->steps->len && !span.serves.members; i++) {
        const Step *step = PA_AT(point->steps, Step, i);
        if (step->region > point->region)
            span.serves = (RegionSet){step->region, has_twin(scheme, step->region) ? 3 : 1};
    }
    return span;
}

/* Writes a point's probes under the line of a part. `at` is the line of the text where they stand. */
static void write_for(Writer *writer, const Point *point, gint region, guint at, GString *code)
{
    const Loc *own = region < 0 ? NULL : writer->lines[region];
    const Loc *around = own ? locs_at(writer->scheme->function->layout->text, at) : NULL;
    if (around)
        locs_borrow(code, own, around);
    write_steps(writer, point, code);
    if (around)
        locs_restore(code, around);
}

/* Writes the points that stand before a line. Returns whether there were any. */
static gboolean write_points_to(Writer *writer, guint line)
{
    const GArray *points = writer->scheme->points;
    guint first = writer->next;
    for (; writer->next < points->len; writer->next++) {
        const Point *point = PA_AT(points, Point, writer->next);
        if (point->kind == POINT_DETOUR || point->line > line)
            break;
        g_autoptr(GString) code = g_string_new(NULL);
        guint described = point->line - (point->kind == POINT_RETURN);
        const CfiState *given = state_at(writer->scheme, described), *state = state_of(writer->scheme, point);
        restate(writer, described, given, state);
        if (point->kind == POINT_RETURN) {
            write_call_and_return(writer, point, code);
        } else {
            gboolean joins = writer->joins && point->kind > POINT_AFTER;
            TablesSpan span = span_of(writer->scheme, point, joins);
            tables_cut(writer->tables, code, point->fragment, span);
            writer->joins &= !joins;
            write_for(writer, point, span.serves.members ? span.serves.first : -1, point->line, code);
        }
        edits_insert(writer->edits, point->line, code->str);
        restate(writer, described + 1, state, given);
        if (calls_on_leaving(point))
            restate_lent(writer, described + 1);
    }
    return writer->next > first;
}

static void cut(Writer *writer, guint line, guint fragment, TablesSpan span)
{
    g_autoptr(GString) label = g_string_new(NULL);
    tables_cut(writer->tables, label, fragment, span);
    edits_insert(writer->edits, line, label->str);
}

/* By block: whether control can come to it other than from the text before. The caller frees it. */
static gboolean *find_joins(const CodeFunction *function)
{
    gboolean *joins = g_new0(gboolean, function->blocks->len);
    for (guint i = 0; i < function->layout->edges->len; i++) {
        const CodeEdge *edge = CODE_EDGE(function, i);
        joins[edge->to] |= edge->kind != CODE_EDGE_FALLS || !edge->from;
    }
    return joins;
}

static gboolean same_owners(const RegionInsn *a, const RegionInsn *b)
{
    return a->region == b->region && a->serves.first == b->serves.first &&
           a->serves.members == b->serves.members;
}

/* A span ends wherever the next instruction may not follow at the distance that the trial object showed. */
static void write_in_line(Writer *writer)
{
    const CodeFunction *function = writer->scheme->function;
    g_autofree gboolean *joins = find_joins(function);
    gint listed = 0;
    for (guint i = 0; i < function->insns->len; i++) {
        const CodeInsn *insn = CODE_INSN(function, i);
        const RegionInsn *origin = &writer->scheme->regions->insns[i];
        gboolean begins = !i || insn[-1].block != insn->block;
        writer->joins = begins && joins[insn->block];
        if (write_points_to(writer, insn->line) || begins || !same_owners(origin, origin - 1))
            cut(writer, insn->line, insn->fragment,
                (TablesSpan){origin->region, origin_lists(origin) ? listed : -1,
                             has_twin(writer->scheme, origin->region), writer->joins, origin->serves});
        listed += origin_lists(origin);
    }
    write_points_to(writer, G_MAXUINT);
}

static void write_detour(Writer *writer, const Point *point)
{
    Annex *annex = &writer->annexes[point->fragment];
    const CfiState *state = state_of(writer->scheme, point);
    g_autofree char *label = detour_of(writer, point->edge);
    TextSlice target = jumps_redirect(writer->edits, writer->scheme->function, point->edge, label);
    TablesSpan span = span_of(writer->scheme, point, TRUE);
    tables_cut(writer->tables, annex->detours, point->fragment, span);
    cfi_restate(annex->detours, annex->after_detours, state);
    annex->after_detours = state;
    g_string_append_printf(annex->detours, "%s:\n%s", label,
                           point->edge->kind == CODE_EDGE_TABLE ? "\tendbr64\n" : "");
    write_for(writer, point, span.serves.members ? span.serves.first : span.record, annex->line,
              annex->detours);
    g_string_append_printf(annex->detours, "\tjmp %.*s\n", (int)target.length, target.start);
}

static void open_annexes(Writer *writer)
{
    const CodeFunction *function = writer->scheme->function;
    const GArray *fragments = function->layout->body->fragments;
    writer->annexes = g_new0(Annex, fragments->len);
    for (guint f = 0; f < fragments->len; f++)
        writer->annexes[f].line = PA_AT(fragments, BodyFragment, f)->first + 1;
    for (guint i = 0; i < function->insns->len; i++) {
        const CodeInsn *insn = CODE_INSN(function, i);
        if (i + 1 == function->insns->len || insn[1].fragment != insn->fragment)
            writer->annexes[insn->fragment].line = layout_line_after(function, insn);
    }
    for (guint f = 0; f < fragments->len; f++) {
        Annex *annex = &writer->annexes[f];
        const CfiState *state = state_at(writer->scheme, annex->line);
        *annex = (Annex){annex->line, g_string_new(NULL), g_string_new(NULL), state, state, state};
        cut(writer, PA_AT(fragments, BodyFragment, f)->first + 1, f, TABLES_GAP);
        if (f)
            restate_lent(writer, PA_AT(fragments, BodyFragment, f)->first + 1);
    }
}

static void close_annexes(Writer *writer)
{
    const GArray *fragments = writer->scheme->function->layout->body->fragments;
    for (guint f = 0; f < fragments->len; f++) {
        Annex *annex = &writer->annexes[f];
        tables_cut(writer->tables, annex->detours, f, TABLES_GAP);
        cfi_restate(annex->detours, annex->after_detours, annex->at_line);
        tables_end(annex->stubs, writer->tables, f);
        edits_insert(writer->edits, annex->line, annex->detours->str);
        edits_insert(writer->edits, annex->line, annex->stubs->str);
        g_string_free(annex->detours, TRUE);
        g_string_free(annex->stubs, TRUE);
    }
    g_autoptr(GString) tables = g_string_new(NULL);
    tables_write(writer->tables, tables, writer->scheme->regions->regions->len, writer->probes.sites->str);
    edits_insert(writer->edits, writer->annexes[0].line, tables->str);
    g_free(writer->annexes);
}

gboolean patch_function(Edits *edits, const CodeFunction *function, Regions *regions, guint index,
                        LivenessConvention convention)
{
    gboolean unprobed;
    g_autoptr(Scheme) scheme = scheme_new(function, regions, convention, &unprobed);
    counting_choose(scheme);
    holds_choose(scheme);
    derive_choose(scheme);
    points_find(scheme);
    note_entry_frames(scheme);
    for (guint i = 0; i < regions->regions->len; i++) {
        PaPart *part = &SCHEME_REGION(scheme, i)->part;
        if (scheme_is_second_twin(scheme, i)) {
            part->step = SCHEME_REGION(scheme, part->twin)->part.step;
            part->bias = SCHEME_REGION(scheme, part->twin)->part.bias;
        }
    }
    g_autoptr(Tables) tables = tables_new(index, function->layout->body->fragments->len);
    g_autoptr(GString) sites = g_string_new(NULL);
    g_autofree const Loc **lines = lines_find(scheme);
    Writer writer = {scheme, edits, tables, {.function = index, .sites = sites}, NULL, 0, FALSE, lines};
    open_annexes(&writer);
    write_in_line(&writer);
    for (; writer.next < scheme->points->len; writer.next++)
        write_detour(&writer, PA_AT(scheme->points, Point, writer.next));
    close_annexes(&writer);
    return !unprobed;
}
