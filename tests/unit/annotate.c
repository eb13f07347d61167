/* The rows of an annotated file. */
#include "output/annotate.h"
#include "tests/harness/unit.h"

static const char SOURCE[] = "void f(void) {\n"
                             "  for (a) {\n"
                             "    for (b) x; for (c) y;\n"
                             "    z;\n"
                             "  }\n"
                             "\n"
                             "  while (d)\n"
                             "    w;\n"
                             "}";

static ModelLoop *add_loop(Model *model, ModelFile *file, guint first, guint last, ModelLoop *parent)
{
    ModelLoop *loop = model_add_loop(model);
    loop->file = file;
    loop->line = loop->first_line = first;
    loop->last_line = last;
    loop->parent = parent;
    g_ptr_array_add(file->loops, loop);
    return loop;
}

/* Each row as LINE:DEPTH, with "+" if a loop begins and "-" for each that ends; a gap as "~LINES". `wanted`
 * holds the ids of loops as digits. */
static void assert_rows(gboolean with_text, const char *wanted, gboolean all_loops, const char *expected)
{
    g_autoptr(Model) model = model_new();
    ModelFile *file = model_add_file(model, "f.c");
    g_auto(GStrv) lines = g_strsplit(with_text ? SOURCE : "", "\n", -1);
    for (char **line = lines; *line; line++)
        g_ptr_array_add(file->lines, *line);
    ModelLoop *outer = add_loop(model, file, 2, 4, NULL);
    add_loop(model, file, 3, 3, outer);
    add_loop(model, file, 3, 3, outer);
    add_loop(model, file, 7, 8, NULL);

    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(Lines));
    for (; *wanted; wanted++)
        annotate_want(spans, model->loops->pdata[*wanted - '1']);
    g_autoptr(GArray) rows = annotate_file(file, spans, all_loops);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = PA_AT(rows, Row, i);
        if (row->skipped)
            g_string_append_printf(text, "~%u ", row->skipped);
        else
            g_string_append_printf(text, "%u:%u%s%.*s ", row->line, row->depth, row->begins ? "+" : "",
                                   (int)row->ending, "---");
    }
    CU_ASSERT_STRING_EQUAL(g_strchomp(text->str), expected);
}

static void a_loop_takes_its_own_brace_and_no_other(void)
{
    assert_rows(TRUE, "41", FALSE, "2:1+ 3:2+- 3:2+- 4:1 5:1- ~1 7:1+ 8:1-");
}

static void other_loops_show_their_first_line_or_nothing(void)
{
    assert_rows(TRUE, "2", FALSE, "3:2+- 3:2+-");
    assert_rows(TRUE, "4", TRUE, "2:1+ 3:2+- 3:2+- ~3 7:1+ 8:1-");
}

static void loops_are_shown_without_source(void)
{
    assert_rows(FALSE, "14", FALSE, "2:1+ 3:2+- 3:2+- ~3 7:1+");
}

UNIT_TESTS(UNIT_TEST(a_loop_takes_its_own_brace_and_no_other),
           UNIT_TEST(other_loops_show_their_first_line_or_nothing),
           UNIT_TEST(loops_are_shown_without_source));
