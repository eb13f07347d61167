/* Charts of odd data: each is a whole drawing, with its areas inside it. */
#include "chart/bars.h"
#include "chart/line.h"
#include "tests/harness/unit.h"

#include <math.h>
#include <string.h>

static void assert_drawn(Chart *chart, guint areas)
{
    CU_ASSERT(g_str_has_suffix(chart->light->str, "</svg>\n"));
    CU_ASSERT_PTR_NOT_NULL(strstr(chart->light->str, "<use")); /* a glyph */
    CU_ASSERT_PTR_NULL(strstr(chart->light->str, "nan"));
    CU_ASSERT_STRING_NOT_EQUAL(chart->light->str, chart->dark->str);
    CU_ASSERT_EQUAL(chart->areas->len, areas);
    for (guint i = 0; i < chart->areas->len; i++) {
        Box box = g_array_index(chart->areas, ChartArea, i).box;
        CU_ASSERT(box.x >= 0 && box.x + box.width <= CHART_WIDTH && box.y + box.height <= chart->height);
    }
    chart_free(chart);
}

static void a_line_may_have_gaps_and_marks(void)
{
    const LinePoint points[] = {
        {"4.0", 1.5, 0.1, NULL, "first"}, {"4.1", NAN, NAN, NULL, NULL}, {"4.2", 3, NAN, "V4 to S", "last"}};
    assert_drawn(line_draw(points, G_N_ELEMENTS(points)), 2);
    assert_drawn(line_draw(points + 1, 1), 0);
}

static void bars_take_any_label_and_any_time(void)
{
    g_autofree char *long_name = g_strnfill(5000, 'n');
    const Bar bars[] = {{"caf\xe9", "", .seconds = {NAN}},
                        {long_name, "note", .seconds = {1e9, 1e-9}, .most = 2e9}};
    assert_drawn(bars_draw(bars, G_N_ELEMENTS(bars), NULL, 0), 2);
    assert_drawn(bars_draw(bars, 1, NULL, 0), 1);
}

UNIT_TESTS(UNIT_TEST(a_line_may_have_gaps_and_marks), UNIT_TEST(bars_take_any_label_and_any_time));
