#include "model/marks.h"

const Mark marks_legend[] = {
    {"S", "scalar", 0},
    {"Vn", "vectorized, n elements at once", 0},
    {"L", "replaced by a library call", 0},
    {"E", "deleted by the optimizer", PA_LOOP_DELETED},
    {"F", "fused with another loop", PA_LOOP_FUSED},
    {"D", "distributed into several loops", PA_LOOP_DISTRIBUTED},
    {"M", "multiple versions, chosen by a run-time check", PA_LOOP_VERSIONED},
    {"W", "unswitched", PA_LOOP_UNSWITCHED},
    {"U", "unrolled", PA_LOOP_UNROLLED},
    {"C", "completely unrolled", PA_LOOP_UNROLLED_AWAY},
    {"J", "unrolled and jammed", PA_LOOP_JAMMED},
    {"X", "interchanged", PA_LOOP_INTERCHANGED},
    {"I", "inlined", PA_LOOP_INLINED},
    {"P", "in an OpenMP body", PA_LOOP_OUTLINED},
    {"?", "named from the optimized code alone", PA_LOOP_GUESSED},
    {NULL, NULL, 0},
};

char *marks_of_loop(const ModelLoop *loop)
{
    guint calls = 0;
    for (guint i = 0; i < loop->parts->len; i++)
        calls += ((const ModelPart *)loop->parts->pdata[i])->kind == PA_PART_CALL;

    GString *marks = g_string_new(NULL);
    if (loop->vector_bits && loop->lanes)
        g_string_append_printf(marks, "V%u", loop->lanes);
    else if (loop->vector_bits)
        g_string_append_c(marks, 'V');
    else if (loop->parts->len + loop->hosts->len > calls)
        g_string_append_c(marks, 'S');
    if (calls)
        g_string_append_c(marks, 'L');
    for (const Mark *mark = marks_legend; mark->mark; mark++)
        if (loop->flags & mark->flag)
            g_string_append(marks, mark->mark);
    return g_string_free(marks, FALSE);
}
