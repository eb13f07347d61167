#include "origin/work.h"

#include <string.h>

static const X86Insn *facts(const Survey *survey, guint insn)
{
    return &CODE_INSN(survey->function, insn)->is;
}

static gboolean in_frame(const Survey *survey, const X86Insn *is)
{
    return is->flags & PA_INSN_SPILL ||
           ((is->address.base == X86_RSP || (is->address.base == X86_RBP && survey->framed)) &&
            is->address.index == X86_NONE) ||
           g_str_has_prefix(is->mnemonic, "push") || g_str_has_prefix(is->mnemonic, "pop");
}

gboolean work_moves_data(const Survey *survey, guint insn)
{
    const X86Insn *is = facts(survey, insn);
    const Site *site = &survey->sites[insn];
    return is->address.size && is->flags & (PA_INSN_LOAD | PA_INSN_STORE) && !in_frame(survey, is) &&
           is->address.base != X86_RIP && (is->address.base != X86_NONE || is->address.index != X86_NONE) &&
           !(site->strided && !site->stride);
}

gboolean work_is_copy(const X86Insn *is)
{
    static const char *const prefixes[] = {"mov",   "vmov", "xchg", "cdq",  "cqo", "cwd",
                                           "vzero", "lea",  "xor",  "fxch", "fld", "fstp"};
    for (guint i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(is->mnemonic, prefixes[i]))
            return TRUE;
    return (is->element_bits || is->vector_bits) && !is->computes;
}

gboolean work_exchanges(const Survey *survey, guint block)
{
    const CodeBlock *code = CODE_BLOCK(survey->function, block);
    for (guint insn = code->first; insn < code->first + code->count; insn++)
        if (g_str_has_prefix(facts(survey, insn)->mnemonic, "cmpxchg"))
            return TRUE;
    return FALSE;
}

gboolean work_is_real(const Survey *survey, guint insn)
{
    const X86Insn *is = facts(survey, insn);
    if (is->flow == X86_CALLS || work_moves_data(survey, insn) || is->computes)
        return TRUE;
    return is->flow == X86_GOES_ON && !is->idle && !is->compares && !survey->sites[insn].steers &&
           !in_frame(survey, is) && !work_is_copy(is);
}

/* Scalar code uses the packed forms of these, for signs, masks and selection. */
static gboolean is_bitwise(const X86Insn *is)
{
    const char *name = is->mnemonic + (is->mnemonic[0] == 'v');
    return g_str_has_prefix(name, "and") || g_str_has_prefix(name, "orp") || g_str_has_prefix(name, "xorp") ||
           g_str_has_prefix(name, "blend") || g_str_has_prefix(name, "pternlog") ||
           strcmp(name, "pxor") == 0 || strcmp(name, "pand") == 0;
}

guint work_vector_bits(const Survey *survey, guint insn)
{
    const X86Insn *is = facts(survey, insn);
    if (!(is->flags & PA_INSN_VECTOR) || strstr(is->mnemonic, "broadcast"))
        return 0;
    if (is->computes && !is_bitwise(is))
        return is->vector_bits;
    return work_moves_data(survey, insn) && (is->address.size >= 16 || is->flags & PA_INSN_GATHER)
               ? is->vector_bits
               : 0;
}

guint work_lanes(const Survey *survey, guint insn)
{
    const X86Insn *is = facts(survey, insn);
    if (!(is->flags & PA_INSN_VECTOR))
        return 1;
    return is->element_bits ? is->vector_bits / is->element_bits : 0;
}

gboolean work_is_masked(const X86Insn *is)
{
    return is->masked || strstr(is->mnemonic, "maskmov");
}

Anchor work_anchor(const Survey *survey, guint insn, const Instance *instance)
{
    const CodeInsn *code = CODE_INSN(survey->function, insn);
    const Site *site = &survey->sites[insn];
    if (!site->place || !survey_within(site->instance, instance) ||
        sources_is_directive(site->instance->source, site->place) ||
        survey_in_condition(survey, insn, instance))
        return ANCHOR_NONE;
    if (code->is.flow == X86_CALLS || code->tail_call)
        return ANCHOR_CALL;
    /* A test of floating-point numbers has a second branch, on parity. */
    if (code->is.flow == X86_BRANCHES && g_str_has_suffix(code->is.mnemonic, "p"))
        return ANCHOR_NONE;
    if (code->is.flow == X86_BRANCHES)
        return site->instance == instance && !site->place->stores && !instance->source->blind ? ANCHOR_TEST
                                                                                              : ANCHOR_NONE;
    if (code->is.address.size && code->is.flags & PA_INSN_STORE && !in_frame(survey, &code->is))
        return ANCHOR_STORE;
    if (work_moves_data(survey, insn))
        return ANCHOR_LOAD;
    return work_is_real(survey, insn) ? ANCHOR_OPERATION : ANCHOR_NONE;
}

static guint count_exits(const Survey *survey, const Part *part)
{
    const FlowList *blocks = &survey->function->loops->loops[part->region.loop].nodes;
    guint count = 0;
    for (guint i = 0; i < blocks->count && count < 2; i++)
        count += survey_leaves(survey, part->region.loop, blocks->nodes[i]);
    return count;
}

static gboolean runs_always(const Survey *survey, guint insn, const Part *part)
{
    guint block = CODE_INSN(survey->function, insn)->block;
    return survey->always[block] && survey_frame(survey, block) == part->region.loop;
}

Anchor work_loop_anchor(const Survey *survey, guint insn, const Part *part)
{
    if (!runs_always(survey, insn, part))
        return ANCHOR_NONE;
    const CodeInsn *code = CODE_INSN(survey->function, insn);
    Anchor anchor = work_anchor(survey, insn, part->instance);
    if (anchor == ANCHOR_TEST) {
        /* The only test of a loop that GCC made anew shows the position of some statement. */
        gboolean breaks = part->work.doubtful && survey_leaves(survey, part->region.loop, code->block);
        return breaks ? anchor : ANCHOR_NONE;
    }
    if (anchor == ANCHOR_STORE && (!work_moves_data(survey, insn) || work_is_masked(&code->is)))
        return ANCHOR_NONE;
    return anchor;
}

guint64 work_key(const Survey *survey, guint insn)
{
    const ObjectPlace *place = &CODE_INSN(survey->function, insn)->place;
    const guint64 odd = G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return (((guintptr)place->file * odd + (guintptr)place->scope) * odd + place->line) * odd + place->column;
}

guint64 work_line_key(const Survey *survey, guint insn)
{
    return work_key(survey, insn) - CODE_INSN(survey->function, insn)->place.column;
}

guint64 work_signature(const Survey *survey, guint insn)
{
    const CodeInsn *code = CODE_INSN(survey->function, insn);
    const char *name = code->tail_call                 ? "call"
                       : code->is.flow == X86_BRANCHES ? "branch"
                       : work_multiplies(&code->is)    ? "product"
                                                       : code->is.mnemonic;
    return work_key(survey, insn) +
           (((guint64)g_str_hash(name) * 256 + (code->is.flags & PA_INSN_STORE ? code->is.address.size : 0))
            << 20);
}

gboolean work_shuffles(const X86Insn *is)
{
    static const char *const names[] = {"shuf",  "perm", "unpck", "pack",  "insr",  "insert", "extr", "align",
                                        "blend", "dup",  "movhp", "movlh", "movhl", "cvt",    "pmov", "mask"};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        if (strstr(is->mnemonic, names[i]))
            return TRUE;
    return FALSE;
}

gboolean work_multiplies(const X86Insn *is)
{
    return is->computes &&
           (strstr(is->mnemonic, "mulp") || strstr(is->mnemonic, "muls") || strstr(is->mnemonic, "fm") ||
            strstr(is->mnemonic, "fnm") || is->flags & PA_INSN_DIVIDE);
}

static gboolean adds(const X86Insn *is)
{
    const char *name = is->mnemonic + (is->mnemonic[0] == 'v');
    return is->computes && (g_str_has_prefix(name, "add") || g_str_has_prefix(name, "sub") || name[0] == 'f');
}

/* GCC loads an address twice sooner than copy a register. With no base, the linker fills in what differs. */
static gboolean loaded_just_before(const Survey *survey, const GArray *insns, guint position)
{
    enum { LOOK_BACK = 12 };
    const X86Address *address = &facts(survey, SURVEY_INDEX(insns, position))->address;
    X86Set uses = (address->base >= 0 ? X86_BIT(address->base) : 0) |
                  (address->index >= 0 ? X86_BIT(address->index) : 0);
    for (guint back = 1;
         back <= position && back <= LOOK_BACK && address->index != X86_VECTOR && address->base != X86_NONE;
         back++) {
        const X86Insn *earlier = facts(survey, SURVEY_INDEX(insns, position - back));
        if (earlier->writes & uses)
            return FALSE;
        if (earlier->flags & PA_INSN_LOAD && memcmp(&earlier->address, address, sizeof *address) == 0)
            return TRUE;
    }
    return FALSE;
}

/* The operand of a gather is one element, of as many as the wider of its data and its indexes allows. */
static guint bytes_of(const X86Insn *is)
{
    if (!(is->flags & PA_INSN_GATHER))
        return is->address.size;
    guint bits = strstr(is->mnemonic, "gatherq") ? 64 : MAX(is->address.size * 8, 32);
    return is->address.size * (is->vector_bits / bits);
}

static void tally(const Survey *survey, Part *part, guint position)
{
    guint insn = SURVEY_INDEX(part->insns, position);
    const X86Insn *is = facts(survey, insn);
    const Site *site = &survey->sites[insn];
    Work *work = &part->work;
    if (work_moves_data(survey, insn) && is->flags & PA_INSN_LOAD &&
        !loaded_just_before(survey, part->insns, position))
        work->loaded += bytes_of(is);
    if (work_moves_data(survey, insn))
        work->access = MAX(work->access, is->address.size);
    if (site->steers && is->sum.target != X86_NONE && ABS(is->sum.constant) <= G_MAXUINT16)
        work->step = MAX(work->step, (guint)ABS(is->sum.constant));
    if (work_multiplies(is))
        work->products += work_lanes(survey, insn);
    if (adds(is))
        work->sums += work_lanes(survey, insn);
    if (part->region.loop >= 0 && work_moves_data(survey, insn) && site->strided &&
        (!work->stride || (guint64)ABS(site->stride) < work->stride))
        work->stride = ABS(site->stride);
}

static void measure_width(const Survey *survey, Part *part, guint insn)
{
    const X86Insn *is = facts(survey, insn);
    guint bits = work_vector_bits(survey, insn);
    part->region.part.vector_bits = MAX(part->region.part.vector_bits, bits);
    part->deep_bits = MAX(part->deep_bits, bits);
    if (bits && is->computes && is->element_bits && !is_bitwise(is) &&
        (!part->work.element_bits || is->element_bits < part->work.element_bits))
        part->work.element_bits = is->element_bits;
}

static void list_places(const Survey *survey, Part *part, Anchor least)
{
    const FlowList *blocks = &survey->function->loops->loops[part->region.loop].nodes;
    for (guint b = 0; b < blocks->count; b++) {
        const CodeBlock *block = CODE_BLOCK(survey->function, blocks->nodes[b]);
        for (guint insn = block->first; insn < block->first + block->count; insn++) {
            Anchor anchor = work_anchor(survey, insn, part->instance);
            if (anchor >= least && anchor != ANCHOR_TEST)
                keys_add(part->work.places, work_key(survey, insn));
        }
    }
    keys_sort(part->work.places);
}

static guint count_most_frequent(const Survey *survey, const Part *part)
{
    g_autoptr(GArray) keys = keys_new();
    guint most = 0;
    for (guint i = 0; part->instance->source->said.unrolled && i < part->insns->len; i++) {
        guint insn = SURVEY_INDEX(part->insns, i);
        if (survey->sites[insn].instance == part->instance && work_anchor(survey, insn, part->instance))
            keys_add(keys, work_signature(survey, insn));
    }
    keys_sort(keys);
    for (guint i = 0; i < keys->len; i++)
        most = MAX(most, keys_count(keys, g_array_index(keys, guint64, i)));
    return most;
}

void work_measure_loop(const Survey *survey, Part *part)
{
    const FlowLoop *loop = &survey->function->loops->loops[part->region.loop];
    gboolean innermost = loop->end == (guint)part->region.loop + 1, conditional = FALSE;
    Work *work = &part->work;
    g_autoptr(GArray) keys = keys_new();
    work->doubtful = count_exits(survey, part) > 1;
    for (guint i = 0; i < part->insns->len; i++) {
        guint insn = SURVEY_INDEX(part->insns, i);
        const X86Insn *is = facts(survey, insn);
        Anchor anchor = work_loop_anchor(survey, insn, part);
        if (anchor > work->anchor)
            g_array_set_size(keys, 0);
        work->anchor = MAX(work->anchor, anchor);
        if (anchor && anchor == work->anchor)
            keys_add(keys,
                     anchor == ANCHOR_OPERATION ? work_signature(survey, insn) : work_key(survey, insn));
        /* Around an inner loop, vector instructions mostly set that up or sum its lanes. */
        if (innermost || (part->instance->source->said.vectorized && !part->wraps))
            measure_width(survey, part, insn);
        gboolean always = runs_always(survey, insn, part);
        if (always)
            tally(survey, part, i);
        if (work_moves_data(survey, insn) && is->flags & PA_INSN_STORE) {
            work->stored += is->address.size;
            conditional |= !always || work_is_masked(is);
        }
    }
    work->most_repeats = count_most_frequent(survey, part);
    keys_sort(keys);
    work->repeats = part->region.ticks ? 1 : keys_repeats(keys);
    work->stored = conditional ? 0 : work->stored;
    /* Stores and calls tell the pieces of a distributed loop apart; for want of them, any work does. */
    work->places = keys_new();
    list_places(survey, part, ANCHOR_CALL);
    if (!work->places->len)
        list_places(survey, part, ANCHOR_OPERATION);
}

void work_measure_block(const Survey *survey, Part *part)
{
    gboolean gathers = FALSE;
    for (guint i = 0; i < part->insns->len; i++) {
        const X86Insn *is = facts(survey, SURVEY_INDEX(part->insns, i));
        measure_width(survey, part, SURVEY_INDEX(part->insns, i));
        tally(survey, part, i);
        gathers |= work_shuffles(is) || is->flags & PA_INSN_GATHER;
    }
    /* Some operations on one integer are cheapest in a vector register. */
    if (part->work.access && part->work.access * 8 <= part->work.element_bits && !gathers)
        part->region.part.vector_bits = part->deep_bits = 0;
}

gboolean work_can_fold(const Survey *survey, const Part *part, const Instance *instance, gboolean by_effects)
{
    for (guint i = 0; !by_effects && i < part->insns->len; i++) {
        guint insn = SURVEY_INDEX(part->insns, i);
        if (facts(survey, insn)->computes && survey_within(survey->sites[insn].instance, instance))
            return FALSE;
    }
    return !by_effects;
}

guint work_ratio(guint64 whole, guint64 part)
{
    return part && whole % part == 0 && whole / part <= G_MAXUINT16 ? (guint)(whole / part) : 0;
}
