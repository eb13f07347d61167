#include "x86/batch.h"

#include "x86/emit.h"

/* The most entries that a signal can cut off. Each full batch costs a wrongly predicted branch. */
enum { LONGEST = 1000, FIELD_BITS = 16 };

void batch_start(GString *code, const X86Part *part, gboolean entered)
{
    const char *entries = emit_name(part->batch.entries, 32), *base = Q(part->base.reg);
    emit(code, "movl $%d,%s", LONGEST, entries);
    emit(code, "cmpl %u(%s),%s", PART_FIELD(part, down), base, entries);
    emit(code, "cmovgl %u(%s),%s", PART_FIELD(part, down), base, entries);
    emit(code, "shll $%d,%s", FIELD_BITS, entries);
    const char *sum = emit_name(part->batch.sum, entered ? 64 : 32);
    if (entered) {
        emit(code, "movabsq $1<<63,%s", sum);
        emit(code, "andq %u(%s),%s", PART_FIELD(part, sum), base, sum);
    } else {
        emit(code, "xorl %s,%s", sum, sum);
    }
}

void batch_count(GString *code, const X86Part *part)
{
    emit(code, "addl $%d,%s", 1 - (1 << FIELD_BITS), emit_name(part->batch.entries, 32));
}

void batch_end(GString *code, const X86Part *part)
{
    const char *base = Q(part->base.reg);
    gint entries = part->batch.entries;
    emit(code, "btrq $63,%s", Q(part->batch.sum));
    emit(code, "addq %s,%u(%s)", Q(part->batch.sum), PART_FIELD(part, sum), base);
    emit(code, "movzwl %s,%s", emit_name(entries, FIELD_BITS), emit_name(entries, 32));
    emit(code, "subq %s,%u(%s)", Q(entries), PART_FIELD(part, down), base);
}

char *batch_sum(const X86Part *part, gint base)
{
    return part->batch.sum == X86_NONE ? g_strdup_printf("%u(%s)", PART_FIELD(part, sum), Q(base))
                                       : g_strdup(Q(part->batch.sum));
}
