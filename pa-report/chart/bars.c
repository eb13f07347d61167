#include "chart/bars.h"

#include "chart/canvas.h"
#include "text/figure.h"

enum { LABEL_LIMIT = 340, NOTE_LIMIT = 260, GAP = 10, THICKNESS = 18 };

typedef struct {
    const Bar *bars;
    guint count;
    const ChartKey *keys;
    guint key_count;
    double top;
} Bars;

static double length_of(const Bar *bar)
{
    double sum = 0;
    for (guint ink = 0; ink < INK_COUNT; ink++)
        sum += bar->seconds[ink] > 0 ? bar->seconds[ink] : 0;
    return MAX(bar->most, sum);
}

static void paint_axis(Canvas *canvas, Box plot, double most)
{
    double step = canvas_axis_step(most);
    for (guint i = 0; i * step <= most; i++) {
        double x = plot.x + plot.width * i * step / most;
        canvas_fill(canvas, (Box){x, plot.y, 1, plot.height}, PEN_GRID);
        canvas_text(canvas, (Box){x - 40, plot.y + plot.height, 80, CANVAS_ROW}, ALIGN_CENTRE, PEN_FAINT,
                    figure_seconds(i * step).text);
    }
}

static void paint_bar(Canvas *canvas, const Bar *bar, double left, double y, double scale)
{
    double x = left, middle = y + CANVAS_ROW / 2.0;
    canvas_text(canvas, (Box){0, y, left - GAP, CANVAS_ROW}, ALIGN_RIGHT, PEN_TEXT, bar->label);
    for (guint ink = 0; ink < INK_COUNT; ink++) {
        double width = bar->seconds[ink] > 0 ? bar->seconds[ink] * scale : 0;
        canvas_fill(canvas, (Box){x, middle - THICKNESS / 2.0, width, THICKNESS}, ink);
        x += width;
    }
    if (bar->most > 0) {
        double from = left + bar->least * scale, to = left + bar->most * scale;
        canvas_fill(canvas, (Box){from, middle - 0.75, to - from, 1.5}, PEN_TEXT);
        canvas_fill(canvas, (Box){from - 0.75, middle - 5, 1.5, 10}, PEN_TEXT);
        canvas_fill(canvas, (Box){to - 0.75, middle - 5, 1.5, 10}, PEN_TEXT);
    }
    x = left + length_of(bar) * scale + GAP;
    canvas_text(canvas, (Box){x, y, CHART_WIDTH - x, CANVAS_ROW}, ALIGN_LEFT, PEN_FAINT, bar->note);
    g_autofree char *tip = g_strconcat(bar->label, ": ", bar->note, NULL);
    canvas_add_area(canvas, (Box){0, y, CHART_WIDTH, CANVAS_ROW}, tip, bar->link);
}

static void paint(Canvas *canvas, gconstpointer data)
{
    const Bars *chart = data;
    double most = 1e-9, label = 0, note = 0;
    for (const Bar *bar = chart->bars; bar < chart->bars + chart->count; bar++) {
        most = MAX(most, length_of(bar));
        label = MAX(label, canvas_text_width(canvas, bar->label));
        note = MAX(note, canvas_text_width(canvas, bar->note));
    }
    Box plot = {MIN(label, LABEL_LIMIT) + GAP + 1, chart->top, 0, chart->count * CANVAS_ROW};
    plot.width = CHART_WIDTH - plot.x - MIN(note, NOTE_LIMIT) - 2 * GAP;
    canvas_legend(canvas, plot.x, chart->keys, chart->key_count);
    paint_axis(canvas, plot, most);
    for (guint i = 0; i < chart->count; i++)
        paint_bar(canvas, &chart->bars[i], plot.x, plot.y + i * CANVAS_ROW, plot.width / most);
}

Chart *bars_draw(const Bar *bars, guint count, const ChartKey *keys, guint key_count)
{
    guint top = key_count ? CANVAS_LEGEND : 0;
    return canvas_render(top + (count + 1) * CANVAS_ROW, paint, &(Bars){bars, count, keys, key_count, top});
}
