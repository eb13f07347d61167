/* The code correspondence table of each part, and from it the distribution table: docs/distribution.md. */
#include "assemble/passes.h"

/* With 100 samples, one standard error of a ratio is at most 5 points. */
enum { ENOUGH_SAMPLES = 100, FEWEST_SAMPLES = 5 };

static double cost_of(Passes *passes, const PaInstruction *instruction)
{
    return costs_lookup(passes->costs, instruction->mnemonic, instruction->operands);
}

static gboolean may_leave_early(const PaPart *part, gint loop)
{
    for (guint s = 0; s < part->shares->len; s++) {
        const PaShare *share = PA_AT(part->shares, PaShare, s);
        if (share->loop == loop)
            return share->kind == PA_SHARE_UNROLLED && share->factor == 0;
    }
    return FALSE;
}

/* The share of trips that pass each instruction by. A loop that was unrolled away with its exits has many
 * copies that seldom run, so each of its conditional branches is taken to halve the trips that go on. NULL if
 * all are 0. */
static double *guess_skipped(const PaMap *map, const GArray *instructions)
{
    g_autoptr(GHashTable) branches = NULL; /* by part and loop */
    double *skipped = NULL;
    for (guint i = 0; i < instructions->len; i++) {
        const PaInstruction *instruction = PA_AT(instructions, PaInstruction, i);
        if (!may_leave_early(PA_AT(map->parts, PaPart, instruction->part), instruction->loop))
            continue;
        if (!skipped) {
            skipped = g_new0(double, instructions->len);
            branches = g_hash_table_new(NULL, NULL);
        }
        gpointer key = GSIZE_TO_POINTER((gsize)instruction->part << 32 | (guint)instruction->loop);
        gint passed = GPOINTER_TO_INT(g_hash_table_lookup(branches, key));
        skipped[i] = 1 - ldexp(1, -passed);
        if ((instruction->flags & PA_INSN_BRANCH) && !g_str_equal(instruction->mnemonic, "jmp"))
            g_hash_table_insert(branches, key, GINT_TO_POINTER(passed + 1));
    }
    return skipped;
}

PaCost *instructions_cost_parts(Passes *passes)
{
    PaCost *costs = g_new0(PaCost, passes->number_count);
    for (const Unit *unit = passes->units; unit < passes->units + passes->unit_count; unit++) {
        PaCost *own = costs + unit->first_part;
        for (guint f = 0; f < unit->map->functions->len; f++) {
            const GArray *instructions = PA_AT(unit->map->functions, PaFunction, f)->instructions;
            g_autofree double *skipped = guess_skipped(unit->map, instructions);
            for (guint i = 0; i < instructions->len; i++) {
                const PaInstruction *instruction = PA_AT(instructions, PaInstruction, i);
                PaCost *cost = &own[instruction->part];
                *(instruction->flags & PA_INSN_SETUP ? &cost->setup : &cost->trip) +=
                    cost_of(passes, instruction) * (skipped ? 1 - skipped[i] : 1);
            }
        }
        for (gint p = 0; p < (gint)unit->map->parts->len; p++) {
            const PaPart *part = PA_AT(unit->map->parts, PaPart, p);
            own[p].trip /= MAX(part->copies, 1);
            if (part->twin == p - 1 && p > 0)
                own[p] = own[p - 1];
        }
    }
    return costs;
}

static void list_instructions(Passes *passes, const Code *code)
{
    const GArray *instructions = code->function->instructions;
    g_autofree double *skipped = guess_skipped(code->unit->map, instructions);
    g_autofree guint *counts = g_new0(guint, code->function->part_count);
    for (guint i = 0; i < instructions->len; i++) {
        const PaInstruction *from = PA_AT(instructions, PaInstruction, i);
        counts[from->part - code->function->first_part] += !(from->flags & PA_INSN_SETUP);
    }
    for (guint p = 0; p < code->function->part_count; p++) { /* an array that grows would waste a third */
        if (code->parts[p] && counts[p]) {
            g_array_unref(code->parts[p]->instructions);
            code->parts[p]->instructions =
                g_array_sized_new(FALSE, FALSE, sizeof(ModelInstruction), counts[p]);
        }
    }
    for (guint i = 0; i < instructions->len; i++) {
        const PaInstruction *from = PA_AT(instructions, PaInstruction, i);
        ModelPart *part = code->parts[from->part - code->function->first_part];
        gboolean setup = from->flags & PA_INSN_SETUP;
        if (!part || (setup && !(part->loop && code->samples && code->samples[i])))
            continue;
        ModelInstruction instruction = {.mnemonic = model_kept_text(passes->model, from->mnemonic),
                                        .operands = model_kept_text(passes->model, from->operands),
                                        .text = model_kept_text(passes->model, from->text),
                                        .flags = from->flags,
                                        .loop = unit_loop(code->unit, from->loop),
                                        .file = unit_file(code->unit, from->file),
                                        .line = from->line,
                                        .cycles = cost_of(passes, from),
                                        .skipped = skipped ? skipped[i] : 0,
                                        .samples = MIN(passes->model->samples, 0)};
        if (code->samples)
            add_count(&instruction.samples, code->samples[i]);
        g_array_append_val(setup ? part->loop->setup_code : part->instructions, instruction);
    }
}

/* Twins are one piece of code. Its samples are parted as their own sample counts are. */
static void copy_to_twin(ModelPart *first, ModelPart *second)
{
    double both = (double)MAX(first->time.samples, 0) + (double)MAX(second->time.samples, 0);
    double ratio = both > 0 ? (double)MAX(second->time.samples, 0) / both : 0;
    g_array_append_vals(second->instructions, first->instructions->data, first->instructions->len);
    for (guint i = 0; i < first->instructions->len; i++) {
        ModelInstruction *kept = PA_AT(first->instructions, ModelInstruction, i);
        if (kept->samples == MODEL_NO_COUNT)
            break;
        gint64 moved = llround((double)kept->samples * ratio);
        PA_AT(second->instructions, ModelInstruction, i)->samples = moved;
        kept->samples -= moved;
    }
}

typedef enum { WEIGH_CYCLES, WEIGH_SAMPLES, WEIGH_EVENLY } Weight;

/* Sums the weights of the instructions into the ratios, and returns the whole. The part's own loop and those
 * fused with it have equal claims on its control instructions and on those with no origin. */
static double weigh(ModelPart *part, GHashTable *fused, Weight weight)
{
    g_autoptr(GHashTable) shares = g_hash_table_new(NULL, NULL);
    double whole = 0, shared = 0;
    for (guint s = 0; s < part->shares->len; s++) {
        PA_AT(part->shares, ModelShare, s)->ratio = 0;
        g_hash_table_insert(shares, PA_AT(part->shares, ModelShare, s)->loop,
                            PA_AT(part->shares, ModelShare, s));
    }
    for (guint i = 0; i < part->instructions->len; i++) {
        const ModelInstruction *instruction = PA_AT(part->instructions, ModelInstruction, i);
        double cost = weight == WEIGH_CYCLES   ? instruction->cycles * (1 - instruction->skipped)
                      : weight == WEIGH_EVENLY ? 1
                                               : (double)MAX(instruction->samples, 0);
        ModelShare *share =
            instruction->flags & PA_INSN_SHARED ? NULL : g_hash_table_lookup(shares, instruction->loop);
        *(share ? &share->ratio : &shared) += cost;
        whole += cost;
    }
    for (guint s = 0; s < part->shares->len; s++) {
        ModelShare *share = PA_AT(part->shares, ModelShare, s);
        if (g_hash_table_contains(fused, share->loop))
            share->ratio += shared / g_hash_table_size(fused);
        share->ratio = whole > 0 ? share->ratio / whole : s == 0;
    }
    return whole;
}

static void weigh_by_table(ModelPart *part, GHashTable *fused)
{
    if (weigh(part, fused, WEIGH_CYCLES) <= 0)
        weigh(part, fused, WEIGH_EVENLY);
}

/* The table is far off where branches skip much of a part. The expected square of its distance from the
 * samples' ratios is its own squared error plus their variance. So past twice that variance, the samples err
 * less. */
static gboolean samples_refute_table(ModelPart *part, GHashTable *fused, double samples)
{
    weigh_by_table(part, fused);
    g_autoptr(GArray) by_table = g_array_copy(part->shares);
    weigh(part, fused, WEIGH_SAMPLES);
    double distance = 0, variance = 0;
    for (guint s = 0; s < by_table->len; s++) {
        double table = PA_AT(by_table, ModelShare, s)->ratio,
               seen = PA_AT(part->shares, ModelShare, s)->ratio;
        distance += (seen - table) * (seen - table);
        variance += fmax(table * (1 - table), seen * (1 - seen)) / samples;
    }
    return distance > 2 * variance;
}

static void distribute(const Passes *passes, const Code *code, ModelPart *part)
{
    const PaPart *from = source_of(passes, part)->part;
    gint64 samples = 0;
    for (guint i = 0; i < part->instructions->len; i++) {
        const ModelInstruction *instruction = PA_AT(part->instructions, ModelInstruction, i);
        add_measured(&part->cycles, instruction->cycles * (1 - instruction->skipped) / MAX(from->copies, 1));
        add_count(&samples, MAX(instruction->samples, 0));
    }
    if (passes->profile->basis != BASIS_TABLE &&
        samples >= (passes->profile->basis == BASIS_SAMPLES ? 1 : ENOUGH_SAMPLES))
        part->basis = MODEL_BASIS_SAMPLES;
    if (part->shares->len == 1)
        return;
    g_autoptr(GHashTable) fused = g_hash_table_new(NULL, NULL);
    g_hash_table_add(fused, part->loop);
    for (guint s = 0; s < from->shares->len; s++) {
        const PaShare *share = PA_AT(from->shares, PaShare, s);
        if (share->kind == PA_SHARE_FUSED && unit_loop(code->unit, share->loop))
            g_hash_table_add(fused, unit_loop(code->unit, share->loop));
    }
    if (passes->profile->basis == BASIS_AUTO && part->basis == MODEL_BASIS_TABLE &&
        samples >= FEWEST_SAMPLES && samples_refute_table(part, fused, (double)samples))
        part->basis = MODEL_BASIS_SAMPLES;
    if (part->basis == MODEL_BASIS_SAMPLES)
        weigh(part, fused, WEIGH_SAMPLES);
    else
        weigh_by_table(part, fused);
}

void pass_instructions(Passes *passes)
{
    for (guint c = 0; c < passes->codes->len; c++) {
        const Code *code = PA_AT(passes->codes, Code, c);
        gint first = (gint)code->function->first_part;
        list_instructions(passes, code);
        for (gint p = 0; p < (gint)code->function->part_count; p++) {
            if (p > 0 && code_part(code, p)->twin == first + p - 1 && code->parts[p - 1] && code->parts[p])
                copy_to_twin(code->parts[p - 1], code->parts[p]);
        }
        for (guint p = 0; p < code->function->part_count; p++)
            if (code->parts[p])
                distribute(passes, code, code->parts[p]);
    }
}
