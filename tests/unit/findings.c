/* The findings that rest on where samples fell, which no real run repeats exactly. */
#include "analysis/findings.h"
#include "tests/harness/unit.h"

/* A timed scalar loop that holds another. Its instructions stand on lines 11 to 14, and the last is a call.
 */
static Model *outer_loop(const gint64 samples[4])
{
    Model *model = model_new();
    model->seconds = 2;
    model->hertz = 1e9;
    ModelLoop *loop = model_add_loop(model);
    loop->file = model_add_file(model, "f.c");
    loop->first_line = 10;
    ModelPart *part = model_add_part(model);
    model_add_part(model)->parent = part;
    part->loop = loop;
    part->entries = 1;
    part->trips = 100000000;
    part->cycles = 8;
    part->time = loop->time = (ModelTime){1, 1, NAN, MODEL_TIMED, 100};
    for (guint i = 0; i < 4; i++) {
        guint flags = i == 3 ? PA_INSN_CALL : PA_INSN_BRANCH;
        ModelInstruction instruction = {
            "", "", "text", flags, loop, loop->file, 11 + i, 2, .samples = samples[i]};
        g_array_append_val(part->instructions, instruction);
    }
    g_ptr_array_add(loop->parts, part);
    g_ptr_array_add(model->hottest, loop);
    return model;
}

static void assert_finding(const gint64 samples[4], const char *title, guint line, double stake)
{
    g_autoptr(Model) model = outer_loop(samples);
    g_autoptr(GArray) findings = findings_collect(model);
    CU_ASSERT_EQUAL_FATAL(findings->len, title ? 1 : 0);
    if (title) {
        CU_ASSERT_STRING_EQUAL(PA_AT(findings, Finding, 0)->title, title);
        CU_ASSERT_EQUAL(PA_AT(findings, Finding, 0)->line, line);
        CU_ASSERT_DOUBLE_EQUAL(PA_AT(findings, Finding, 0)->stake, stake, 1e-9);
    }
}

static void samples_name_a_line_or_a_call(void)
{
    assert_finding((gint64[]){10, 60, 20, 10}, "One line has much of its time", 12, 0.6);
    assert_finding((gint64[]){10, 10, 10, 70}, "Its time is in its calls", 14, 0.7);
}

static void few_samples_name_nothing(void)
{
    assert_finding((gint64[]){1, 6, 2, 1}, NULL, 0, 0);
}

UNIT_TESTS(UNIT_TEST(samples_name_a_line_or_a_call), UNIT_TEST(few_samples_name_nothing));
