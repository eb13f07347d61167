/* Figures, cleaned text and plain tables. */
#include "text/text.h"
#include "tests/harness/unit.h"
#include "text/table.h"

#include <math.h>

static void figures_keep_three_digits(void)
{
    CU_ASSERT_STRING_EQUAL(figure_count(1234567890123).text, "1,234,567,890,123");
    CU_ASSERT_STRING_EQUAL(figure_count(-1000).text, "-1,000");
    CU_ASSERT_STRING_EQUAL(figure_seconds(1.956).text, "1.96 s");
    CU_ASSERT_STRING_EQUAL(figure_seconds(0.99996).text, "1.00 s");
    CU_ASSERT_STRING_EQUAL(figure_seconds(0.009996).text, "10.0 ms");
    CU_ASSERT_STRING_EQUAL(figure_seconds(3.1e-10).text, "0.31 ns");
    CU_ASSERT_STRING_EQUAL(figure_seconds(86400).text, "86,400 s");
    CU_ASSERT_STRING_EQUAL(figure_error(0.0904).text, "±90 ms");
    CU_ASSERT_STRING_EQUAL(figure_number(2.5).text, "2.50");
    CU_ASSERT_STRING_EQUAL(figure_number(4).text, "4");
}

static void only_zero_is_shown_as_zero(void)
{
    CU_ASSERT_STRING_EQUAL(figure_seconds(NAN).text, "");
    CU_ASSERT_STRING_EQUAL(figure_count(NAN).text, "");
    CU_ASSERT_STRING_EQUAL(figure_percent(figure_ratio(1, 0)).text, "");
    CU_ASSERT_STRING_EQUAL(figure_percent(0).text, "0%");
    CU_ASSERT_STRING_EQUAL(figure_percent(1e-7).text, "<0.1%");
    CU_ASSERT_STRING_EQUAL(figure_percent(0.99999).text, ">99.9%");
    CU_ASSERT_STRING_EQUAL(figure_number(1e-7).text, "<0.01");
}

static void text_is_cleaned_and_bounded(void)
{
    g_autoptr(GString) out = g_string_new(NULL);
    CU_ASSERT_EQUAL(text_append(out, "a\tb\033[2J\xe9漢", 100), 16);
    CU_ASSERT_STRING_EQUAL(out->str, "a       b\uFFFD[2J\uFFFD漢");
    text_append(g_string_truncate(out, 0), "abcdefgh", 3);
    CU_ASSERT_STRING_EQUAL(out->str, "abc…");
    g_autofree char *name = text_shorten("src/éééééééééé/solver.c", 17);
    CU_ASSERT_STRING_EQUAL(name, "src/éééé…solver.c");
}

static void a_table_drops_its_empty_columns(void)
{
    g_autoptr(Table) table = table_new();
    for (guint row = 0; row < 2; row++) {
        table_add_row(table);
        table_add_code(table, "part", row ? "1.1" : "1")->depth = row;
        table_add_figure(table, "time", figure_seconds(NAN));
        table_add_figure(table, "entries", figure_count(row ? 1000 : NAN));
        table_add_words(table, "role", row ? "body" : NULL);
    }
    g_autoptr(GString) out = g_string_new(NULL);
    table_print(table, out, 1);
    CU_ASSERT_STRING_EQUAL(out->str, " part   entries  role\n"
                                     " 1            -\n"
                                     "   1.1    1,000  body\n");
}

UNIT_TESTS(UNIT_TEST(figures_keep_three_digits), UNIT_TEST(only_zero_is_shown_as_zero),
           UNIT_TEST(text_is_cleaned_and_bounded), UNIT_TEST(a_table_drops_its_empty_columns));
