#include "analysis/code.h"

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

CodeMix code_mix(const ModelPart *part)
{
    CodeMix mix = {.all = part->instructions->len};
    for (guint i = 0; i < mix.all; i++) {
        const ModelInstruction *instruction = PA_AT(part->instructions, ModelInstruction, i);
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
        if (instruction->samples > (mix.most_sampled ? mix.most_sampled->samples : 0))
            mix.most_sampled = instruction;
    }
    return mix;
}

double code_measured_cycles(const Model *model, const ModelPart *part)
{
    if (part->time.method <= MODEL_MODELLED || part->trips <= 0 || !(model->hertz > 0))
        return NAN;
    return part->time.self * model->hertz / (double)part->trips;
}
