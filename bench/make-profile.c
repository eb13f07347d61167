/* Writes the archive of an invented project, to time pa-report at any size:
 *
 *     make-profile DIR LOOPS PROCESSES LOOPS_PER_PROCESS
 *
 * A file has 50 functions. Each is a nest of two loops, and the inner one has a vector body and a remainder,
 * with 12 instructions in each of the three parts. Each process is a test of its own that runs a stretch of
 * the functions. */
#include "archive/archive.h"
#include "tests/harness/fixture.h"

#include <stdio.h>

enum { FUNCTIONS = 50, LINES = 10, PARTS = 3, INSTRUCTIONS = 12, ARGUMENTS = 5 };

static const char *format(const char *pattern, guint a, guint b) G_GNUC_PRINTF(1, 0);

static const char *format(const char *pattern, guint a, guint b)
{
    g_autofree char *text = g_strdup_printf(pattern, a, b);
    return record_keep(text);
}

static void add_instructions(PaMap *map, gint part, GRand *random)
{
    static const char *const mnemonics[] = {"vmovups", "vmulps", "vaddps", "add", "cmp", "vdivps"};
    GArray *instructions = PA_AT(map->functions, PaFunction, map->functions->len - 1)->instructions;
    for (guint i = 1; i < INSTRUCTIONS; i++) {
        fixture_instruction(map, part, PA_AT(map->parts, PaPart, part)->loop,
                            mnemonics[i % G_N_ELEMENTS(mnemonics)], 0);
        PaInstruction *added = PA_AT(instructions, PaInstruction, instructions->len - 1);
        added->operands = g_intern_string("ymm,ymm,m256");
        added->text =
            format("vmulps %u(%%rsi,%%rax), %%ymm%u, %%ymm0", g_rand_int_range(random, 0, 4096) * 8, i);
    }
}

static void add_function(PaMap *map, guint unit, guint index, GRand *random)
{
    guint line = index * LINES + 1;
    gint outer = fixture_loop(map, 0, line + 2, line + 7, -1),
         inner = fixture_loop(map, 0, line + 3, line + 6, outer);
    const char *name = format("kernel_%u_%u", unit, index);
    PA_AT(map->loops, PaLoop, outer)->function = PA_AT(map->loops, PaLoop, inner)->function = name;
    fixture_function(map, name, 0);
    gint first = (gint)map->parts->len;
    for (gint p = 0; p < PARTS; p++)
        add_instructions(map, fixture_part(map, p ? inner : outer, p ? first : -1), random);
    PaPart *body = PA_AT(map->parts, PaPart, first + 1);
    body->vector_bits = 256;
    body->lanes = body->factor = 8;
    body[1].role = PA_ROLE_REMAINDER;
    PaRemark remark = {
        0,  line + 3, 5, inner, name, "vectorization", TRUE, FALSE, "loop vectorized using 32 byte vectors",
        "", 256};
    g_array_append_val(map->remarks, remark);
}

static void add_unit(Profile *profile, guint unit, GRand *random)
{
    PaMap *map = fixture_unit(profile, (unit + 1) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15),
                              format("/project/part%u/file%u.c", unit / 20, unit));
    ProfileSource source = {map->source, g_intern_string("1"), SOURCE_KEPT,
                            g_array_new(FALSE, FALSE, sizeof(ProfileLine))};
    for (guint f = 0; f < FUNCTIONS; f++)
        add_function(map, unit, f, random);
    for (guint line = 0; line < FUNCTIONS * LINES; line++)
        g_array_append_vals(source.lines,
                            &(ProfileLine){format("        a[i] += b[i + %u] * c[i + %u];", unit, line)}, 1);
    g_array_append_val(profile->sources, source);
}

static void add_process(Profile *profile, guint number, guint first, guint functions, GRand *random)
{
    PaProcess *process = fixture_process(profile, number + 1, 0);
    process->test = format("test_%u_%u", number / 10, number % 10);
    PaThread *thread = fixture_thread(process, 1000000);
    for (guint f = first; f < first + functions; f++) {
        guint64 id = PA_AT(profile->maps, PaMap, f / FUNCTIONS % profile->maps->len)->id;
        for (gint p = 0, outer = 0; p < PARTS; p++) {
            guint64 trips = g_rand_int_range(random, 1, 100000);
            guint64 ns = trips * 100000 / (f * 7919 % 10007 + 1);
            gint part = (gint)(f % FUNCTIONS * PARTS) + p;
            gint node = fixture_run(thread, (FixtureRun){id, part, outer, trips / 10 + 1, trips, ns});
            PaSample sample = {node, node, part % PARTS * INSTRUCTIONS + 3, "", "", ns / 4000000, ns};
            if (sample.samples)
                g_array_append_val(thread->samples, sample);
            outer = p ? outer : node;
        }
    }
}

int main(int argc, char **argv)
{
    guint64 numbers[ARGUMENTS] = {0};
    for (int i = 2; i < ARGUMENTS; i++) {
        if (argc != ARGUMENTS || !g_ascii_string_to_unsigned(argv[i], 10, 1, G_MAXINT, &numbers[i], NULL)) {
            fputs("usage: make-profile DIR LOOPS PROCESSES LOOPS_PER_PROCESS\n", stderr);
            return 2;
        }
    }
    guint functions = (numbers[2] + 1) / 2, processes = numbers[3];
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Profile) profile = fixture_profile("mnemonic,operands,cycles\n*,,1\nvdivps,,5\n");
    for (guint unit = 0; unit * FUNCTIONS < functions; unit++)
        add_unit(profile, unit, random);
    for (guint p = 0; p < processes; p++)
        add_process(profile, p, (guint64)p * functions / processes, MIN((numbers[4] + 1) / 2, functions),
                    random);
    g_autoptr(GError) error = NULL;
    if (archive_write(profile, argv[1], &error))
        return 0;
    fprintf(stderr, "make-profile: %s\n", error->message);
    return 2;
}
