#include "x86/probe.h"

#include "x86/batch.h"
#include "x86/distance.h"
#include "x86/emit.h"

static guint add_site(X86Probes *probes, PaSite site)
{
    guint label = probes->labels++;
    g_string_append_printf(probes->sites,
                           ".Lpa%u_site%u:\n\t.long .Lpa%u_code-.\n\t.short %u,%u\n\t.byte "
                           "%u,%u,%u,%u\n\t.long %d\n\t.short %u,%u\n\t.long %u\n",
                           probes->function, label, probes->function, site.record, site.depth, site.kind,
                           site.exit, site.base, site.frame, site.cfa, site.skip, site.twin, site.quiet);
    return label;
}

static void call_runtime(X86Probes *probes, const X86Point *point, GString *code, gint skip, PaSite site)
{
    site.frame = (guint8)point->frame;
    site.cfa = point->cfa;
    site.skip = (guint16)(skip + X86_RED_ZONE);
    emit(code, "leaq -128(%%rsp),%%rsp");
    scratch_tell_skip(point, code, site.skip);
    emit(code, "call *pa_slow@GOTPCREL(%%rip)");
    emit(code, "nopl .Lpa%u_site%u(%%rip)", probes->function, add_site(probes, site));
    emit(code, "leaq 128(%%rsp),%%rsp");
    scratch_tell_skip(point, code, skip);
}

static void branch_to_slow(X86Probes *probes, const X86Scratch *scratch, const char *jump,
                           const X86Part *part, PaSiteKind kind, gint base)
{
    const X86Point *point = scratch->point;
    guint function = probes->function, label = probes->labels;
    g_string_append_printf(point->code, "\t%s .Lpa%u_slow%u\n.Lpa%u_back%u:\n", jump, function, label,
                           function, label);
    g_string_append_printf(probes->stubs, ".Lpa%u_slow%u:\n", function, label);
    if (scratch->skip)
        scratch_tell_skip(point, probes->stubs, scratch->skip);
    gboolean batched = part->batch.sum != X86_NONE;
    if (batched)
        batch_end(probes->stubs, part);
    if (batched && kind == PA_SITE_ENTER)
        emit(probes->stubs, "jns .Lpa%u_next%u", function, label);
    call_runtime(probes, point, probes->stubs, scratch->skip,
                 (PaSite){.record = (guint16)part->record,
                          .depth = (guint16)part->depth,
                          .kind = (guint8)kind,
                          .exit = (guint8)part->exit,
                          .base = (guint8)base,
                          .twin = (guint16)part->twin,
                          .quiet = part->quiet});
    if (batched) {
        g_string_append_printf(probes->stubs, ".Lpa%u_next%u:\n", function, label);
        batch_start(probes->stubs, part, kind == PA_SITE_ENTER);
    }
    emit(probes->stubs, "jmp .Lpa%u_back%u", function, label);
    if (scratch->skip)
        scratch_tell_skip(point, probes->stubs, 0);
}

static void fetch(const X86Scratch *scratch, X86Hold hold, gint into)
{
    if (hold.reg == X86_NONE)
        emit(scratch->point->code, "movq %d(%%rsp),%s", hold.slot + scratch->skip, Q(into));
    else if (hold.reg != into)
        emit(scratch->point->code, "movq %s,%s", Q(hold.reg), Q(into));
}

static void keep(const X86Scratch *scratch, gint from, X86Hold hold)
{
    if (hold.slot)
        emit(scratch->point->code, "movq %s,%d(%%rsp)", Q(from), hold.slot + scratch->skip);
    else if (hold.reg != X86_NONE && hold.reg != from)
        emit(scratch->point->code, "movq %s,%s", Q(from), Q(hold.reg));
}

/* Works out a part's R. A twin takes one scratch register for that. */
static void compute_base(const X86Probes *probes, X86Scratch *scratch, const X86Part *part, gint into)
{
    GString *code = scratch->point->code;
    gint offset = part->twin ? scratch_take(scratch) : into;
    if (part->twin || !part_is_held(part->outer))
        emit(code, "movq pa_thread@gottpoff(%%rip),%s", Q(offset));
    if (part_is_held(part->outer)) {
        fetch(scratch, part->outer, into);
    } else {
        emit(code, "movq %%fs:(%s),%s", Q(offset), Q(into));
        emit(code, "addq .Lpa%u_word(%%rip),%s", probes->function, Q(into));
    }
    if (part->twin)
        emit(code, "addq %%fs:%zu(%s),%s", offsetof(PaThreadWords, way), Q(offset), Q(into));
}

/* Opens a probe that needs a part's R and `extra` scratch registers, the last ones. Returns R's register. */
static gint open_probe(X86Probes *probes, const X86Point *point, const X86Part *part, gboolean entering,
                       guint extra, X86Set used, X86Scratch *scratch)
{
    gboolean kept = !entering && part_is_held(part->base);
    gint recent = part->twin || (part->base.reg != X86_NONE && (kept || part->outer.reg != X86_NONE))
                      ? X86_NONE
                      : probes->recent;
    gint base = part->base.reg != X86_NONE ? part->base.reg : recent;
    guint count = (base == X86_NONE) + MAX(extra, part->twin && !kept ? 1U : 0U);
    *scratch = scratch_open(point, count, used | part_registers(part) | X86_BIT_OF(recent), TRUE);
    base = base != X86_NONE ? base : scratch_take(scratch);
    if (recent != X86_NONE)
        fetch(scratch, (X86Hold){recent, 0}, base);
    else if (kept)
        fetch(scratch, part->base, base);
    else
        compute_base(probes, scratch, part, base);
    probes->recent = part->twin || point->live & X86_BIT(base) ? X86_NONE : base;
    return base;
}

void probe_enter(X86Probes *probes, const X86Point *point, const X86Part *part)
{
    for (gint reg = 0; reg < X86_REGISTERS; reg++)
        if (part->parked[reg] && !(part->lent & X86_BIT(reg)))
            emit(point->code, "movq %s,%d(%%rsp)", Q(reg), part->parked[reg]);
    X86Scratch scratch;
    gint base = open_probe(probes, point, part, TRUE, 0, 0, &scratch);
    if (part->batch.entries != X86_NONE)
        batch_count(point->code, part);
    else
        emit(point->code, "subq $1,%u(%s)", PART_FIELD(part, down), Q(base));
    if (!part->watched)
        branch_to_slow(probes, &scratch, "js", part, PA_SITE_ENTER, base);
    for (const X86Part *const *inner = part->batched; *inner; inner++)
        batch_start(point->code, *inner, FALSE);
    if (part->base.slot != part->outer.slot)
        keep(&scratch, base, part->base);
    if (part->counting == X86_BY_REGISTER)
        emit(point->code, "xorl %s,%s", emit_name(part->reg, 32), emit_name(part->reg, 32));
    else if (part->counting == X86_BY_INDUCTION && part_is_held(part->start))
        keep(&scratch, part->reg, part->start);
    else if (part->counting == X86_BY_INDUCTION && !part->knows_start)
        emit(point->code, "movq %s,%u(%s)", Q(part->reg), PART_FIELD(part, mark), Q(base));
    scratch_close(&scratch);
}

void probe_trip(X86Probes *probes, const X86Point *point, const X86Part *part, guint trips)
{
    if (part->counting == X86_BY_REGISTER) {
        emit(point->code, "leaq %u(%s),%s", trips, Q(part->reg), Q(part->reg));
        return;
    }
    X86Scratch scratch;
    gint base = open_probe(probes, point, part, FALSE, 0, 0, &scratch);
    if (part->counting == X86_BY_TICKS) {
        emit(point->code, "subq $%u,%u(%s)", trips, PART_FIELD(part, ticks), Q(base));
        branch_to_slow(probes, &scratch, "js", part, PA_SITE_TICK, base);
    } else {
        emit(point->code, "addq $%u,%u(%s)", trips, PART_FIELD(part, sum), Q(base));
    }
    scratch_close(&scratch);
}

/* A deeper call of the same function has a lower frame, and so passes by. That test needs this frame to stand
 * no lower than it did on entry; where it may, any timed entry of the part leads to the slow path. */
static const char *test_mark(const X86Scratch *scratch, const X86Part *part, gint base)
{
    const X86Point *point = scratch->point;
    if (point->frame == part->frame && point->cfa <= part->cfa &&
        (!scratch->skip || point->frame != X86_RSP)) {
        emit(point->code, "cmpq %u(%s),%s", PART_FIELD(part, mark), Q(base), Q(point->frame));
        return "jae";
    }
    emit(point->code, "cmpq $-1,%u(%s)", PART_FIELD(part, mark), Q(base));
    return "jne";
}

void probe_leave(X86Probes *probes, const X86Point *point, const X86Part *part, const X86Exit *exit)
{
    gint value = part->counting == X86_BY_INDUCTION ? distance_register(point, part, exit) : X86_NONE;
    gboolean needs_spare = part->counting == X86_BY_INDUCTION && value == X86_NONE;
    X86Scratch scratch;
    gint base = open_probe(probes, point, part, FALSE, needs_spare ? 1 : 0, X86_BIT_OF(exit->reg), &scratch);
    for (const X86Part *const *inner = part->batched; *inner; inner++)
        batch_end(point->code, *inner);
    g_autofree char *sum = batch_sum(part, base);
    const char *jump = "js";
    if (part->exit == PA_EXIT_MARK)
        jump = test_mark(&scratch, part, base);
    else if (part->counting == X86_BY_INDUCTION)
        distance_add(&scratch, part, exit, base, needs_spare ? scratch.registers[scratch.count - 1] : value);
    else if (part->counting == X86_BY_REGISTER)
        emit(point->code, "addq %s,%s", Q(part->reg), sum);
    else
        emit(point->code, "cmpq $0,%s", sum);
    branch_to_slow(probes, &scratch, jump, part, PA_SITE_LEAVE, base);
    if (base == part->base.reg && !part->twin && !part->parked[base])
        probes->recent = base;
    scratch_close(&scratch);
    for (gint reg = 0; reg < X86_REGISTERS; reg++)
        if (part->parked[reg])
            emit(point->code, "movq %d(%%rsp),%s", part->parked[reg], Q(reg));
}

void probe_lend(GString *code, gint reg, gint slot, X86Lending lending)
{
    if (lending == X86_LEND)
        emit(code, "movq %s,%d(%%rsp)", Q(reg), slot + 8);
    if (lending == X86_GIVE_BACK)
        emit(code, ".cfi_restore %s", Q(reg));
    else
        emit(code, ".cfi_offset %s,%d", Q(reg), slot);
}

void probe_reload(const X86Probes *probes, const X86Point *point, gint base)
{
    X86Scratch scratch = scratch_open(point, 0, 0, TRUE);
    compute_base(probes, &scratch, &(X86Part){.outer = X86_NOWHERE}, base);
    scratch_close(&scratch);
}

void probe_way(X86Probes *probes, const X86Point *point, gboolean second)
{
    probes->recent = X86_NONE;
    X86Scratch scratch = scratch_open(point, 1, 0, FALSE);
    const char *offset = Q(scratch_take(&scratch));
    emit(point->code, "movq pa_thread@gottpoff(%%rip),%s", offset);
    emit(point->code, "movq $%d,%%fs:%zu(%s)", second ? PA_RECORD_SIZE : 0, offsetof(PaThreadWords, way),
         offset);
    scratch_close(&scratch);
}

void probe_unwound(X86Probes *probes, const X86Point *point, guint depth)
{
    X86Scratch scratch = scratch_open(point, 0, 0, TRUE);
    call_runtime(probes, point, point->code, scratch.skip,
                 (PaSite){.depth = (guint16)depth, .kind = PA_SITE_UNWOUND, .base = PA_NO_REGISTER});
    scratch_close(&scratch);
}

void probe_call(X86Probes *probes, GString *code)
{
    PaSite site = {
        .kind = PA_SITE_ENTER, .exit = PA_EXIT_MARK, .base = PA_NO_REGISTER, .frame = PA_RSP, .cfa = 8};
    emit(code, "call *pa_call@GOTPCREL(%%rip)");
    emit(code, "nopl .Lpa%u_site%u(%%rip)", probes->function, add_site(probes, site));
}

void probe_return(X86Probes *probes, const X86Point *point)
{
    GString *code = point->code;
    gint dead = g_bit_nth_lsf(X86_GENERAL & ~point->live, -1);
    guint label = probes->labels++;
    if (dead >= 0) {
        emit(code, "movq pa_thread@gottpoff(%%rip),%s", Q(dead));
        emit(code, "movq %%fs:%zu(%s),%s", offsetof(PaThreadWords, frame), Q(dead), Q(dead));
        emit(code, "subq $8,%s", Q(dead));
        emit(code, "cmpq %s,%%rsp", Q(dead));
        emit(code, "jb .Lpa%u_back%u", probes->function, label);
    }
    emit(code, "call *pa_return@GOTPCREL(%%rip)");
    g_string_append_printf(code, ".Lpa%u_back%u:\n", probes->function, label);
}

void probe_tail(GString *code, const char *target, gboolean intel)
{
    if (target && intel)
        emit(code, ".intel_syntax noprefix\n\tpush %s\n\t.att_syntax", target);
    else
        emit(code, "pushq %s", target ? target : "$0");
    emit(code, ".cfi_def_cfa_offset 16");
    emit(code, "call *pa_tail@GOTPCREL(%%rip)");
    emit(code, ".cfi_def_cfa_offset 8");
}

void probe_pick(const X86Point *point, const char *target, X86Set used, gboolean intel, const char *label,
                const char *detour)
{
    X86Scratch scratch = scratch_open(point, 1, used, FALSE);
    const char *address = Q(scratch_take(&scratch));
    emit(point->code, "leaq %s(%%rip),%s", label, address);
    if (intel)
        emit(point->code, ".intel_syntax noprefix\n\tcmp %s,%s\n\t.att_syntax", address + 1, target);
    else
        emit(point->code, "cmpq %s,%s", target, address);
    scratch_close(&scratch);
    emit(point->code, "je %s", detour);
}
