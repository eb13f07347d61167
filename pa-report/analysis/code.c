#include "analysis/code.h"

enum { FEWEST_SAMPLES = 10 };

CodeKind code_kind(const ModelPart *part)
{
    if (part->kind == PA_PART_CALL)
        return CODE_LIBRARY;
    if (part->role == PA_ROLE_BODY)
        return part->vector_bits ? CODE_VECTOR : CODE_SCALAR;
    if (!part->loop || !part->loop->vector_bits)
        return CODE_SCALAR;
    return part->role == PA_ROLE_FALLBACK ? CODE_FALLBACK : CODE_REMAINDER;
}

guint code_part_count(const ModelLoop *loop)
{
    return loop->parts->len + loop->hosts->len;
}

const ModelPart *code_part(const ModelLoop *loop, guint index)
{
    return index < loop->parts->len ? loop->parts->pdata[index]
                                    : loop->hosts->pdata[index - loop->parts->len];
}

guint code_depth(const ModelPart *part)
{
    guint depth = 0;
    for (const ModelPart *around = part->parent; around && around->loop == part->loop;
         around = around->parent)
        depth++;
    return depth;
}

gboolean code_wraps(const ModelLoop *loop, guint index)
{
    return index + 1 < loop->parts->len && code_part(loop, index + 1)->parent == code_part(loop, index);
}

gboolean code_has_scalar_body(const ModelLoop *loop)
{
    for (guint i = 0; i < loop->parts->len; i++)
        if (code_kind(code_part(loop, i)) == CODE_SCALAR && !code_wraps(loop, i))
            return TRUE;
    return FALSE;
}

guint code_copy_count(const ModelLoop *loop)
{
    guint copies = 1;
    for (guint i = 0; i < loop->parts->len; i++)
        copies = MAX(copies, code_part(loop, i)->copy + 1);
    return copies;
}

double code_mean_length(const ModelLoop *loop)
{
    if (loop->iterations < 0)
        return NAN;
    if (loop->entries > 0)
        return (double)loop->iterations / (double)loop->entries;
    /* A fallback has entries apart from those of its copy's other parts. */
    g_autofree gint64 *busiest = g_new0(gint64, 2 * code_copy_count(loop));
    gint64 entries = 0;
    for (guint i = 0; i < loop->parts->len; i++) {
        const ModelPart *part = code_part(loop, i);
        gint64 *most = &busiest[2 * part->copy + (part->role == PA_ROLE_FALLBACK)];
        if (part->entries > *most && !code_wraps(loop, i)) {
            entries += part->entries - *most;
            *most = part->entries;
        }
    }
    return entries > 0 && loop->hosts->len == 0 ? (double)loop->iterations / (double)entries : NAN;
}

ModelShare code_share(const ModelPart *part, const ModelLoop *loop)
{
    for (guint i = 0; i < part->shares->len; i++)
        if (PA_AT(part->shares, ModelShare, i)->loop == loop)
            return *PA_AT(part->shares, ModelShare, i);
    return (ModelShare){0};
}

void code_split(const ModelLoop *loop, double seconds[CODE_KINDS])
{
    for (guint i = 0; i < code_part_count(loop); i++) {
        const ModelPart *part = code_part(loop, i);
        if (part->time.self > 0)
            seconds[code_kind(part)] += part->time.self * code_share(part, loop).ratio;
    }
    seconds[CODE_SETUP] += fmax(loop->setup.self, 0);
}

static double work_of(const ModelPart *part)
{
    if (part->trips > 0)
        return (double)part->trips * MAX(part->factor, 1);
    return part->role != PA_ROLE_BODY ? 0 : part->vector_bits ? 0.5 : 0.25;
}

const ModelPart *code_main_part(const ModelLoop *loop)
{
    const ModelPart *best = NULL;
    for (guint i = 0; i < loop->parts->len; i++)
        if (!best || work_of(loop->parts->pdata[i]) > work_of(best))
            best = loop->parts->pdata[i];
    return best;
}

gboolean code_has_reals(const ModelLoop *loop)
{
    const ModelPart *part = code_main_part(loop);
    for (guint i = 0; part && i < part->instructions->len; i++)
        if (strstr(PA_AT(part->instructions, ModelInstruction, i)->operands, "xmm"))
            return TRUE;
    return FALSE;
}

gboolean code_is_foreign(const ModelLoop *loop)
{
    return loop->file->outside && strstr(loop->file->path, "/include/") && strstr(loop->function, "::");
}

CodeMix code_mix(const ModelPart *part)
{
    CodeMix mix = {.all = part->instructions->len};
    for (guint i = 0; i < mix.all; i++) {
        const ModelInstruction *instruction = PA_AT(part->instructions, ModelInstruction, i);
        if (!mix.first_divide && (instruction->flags & PA_INSN_DIVIDE))
            mix.first_divide = instruction;
        mix.vector += !!(instruction->flags & PA_INSN_VECTOR);
        mix.loads += !!(instruction->flags & PA_INSN_LOAD);
        mix.stores += !!(instruction->flags & PA_INSN_STORE);
        mix.divides += !!(instruction->flags & PA_INSN_DIVIDE);
        mix.gathers += !!(instruction->flags & PA_INSN_GATHER);
        mix.spills += !!(instruction->flags & PA_INSN_SPILL);
        mix.calls += !!(instruction->flags & PA_INSN_CALL);
        mix.branches += !!(instruction->flags & PA_INSN_BRANCH);
        mix.divide_cycles += instruction->flags & PA_INSN_DIVIDE ? instruction->cycles : 0;
        mix.samples += MAX(instruction->samples, 0);
        if (instruction->flags & PA_INSN_CALL) {
            mix.call_samples += MAX(instruction->samples, 0);
            if (!mix.main_call || instruction->samples > mix.main_call->samples)
                mix.main_call = instruction;
        }
        if (instruction->samples > (mix.most_sampled ? mix.most_sampled->samples : 0))
            mix.most_sampled = instruction;
    }
    return mix;
}

double code_measured_cycles(const Model *model, const ModelPart *part)
{
    gboolean measured = part->time.method == MODEL_TIMED ||
                        (part->time.method == MODEL_SAMPLED && part->time.samples >= FEWEST_SAMPLES);
    if (!measured || part->trips <= 0 || part->trips < part->entries / 2 || !(model->hertz > 0))
        return NAN;
    return part->time.self * model->hertz / (double)part->trips;
}
