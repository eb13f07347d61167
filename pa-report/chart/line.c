#include "chart/line.h"

#include "chart/canvas.h"
#include "text/figure.h"

#include <math.h>

enum { HEIGHT = 220, LEFT = 70, LABEL_WIDTH = 110 };

typedef struct {
    const LinePoint *points;
    guint count;
    Box plot;
    double step, top; /* of the time axis */
} Line;

static double x_of(const Line *line, guint i)
{
    return line->plot.x + line->plot.width * (i + 0.5) / line->count;
}

static double y_of(const Line *line, double seconds)
{
    return line->plot.y + line->plot.height * (1 - CLAMP(seconds / line->top, 0, 1));
}

static void paint_axes(Canvas *canvas, const Line *line)
{
    for (guint i = 0; i * line->step <= line->top * 1.001; i++) {
        double y = y_of(line, i * line->step);
        canvas_fill(canvas, (Box){line->plot.x, y, line->plot.width, 1}, PEN_GRID);
        canvas_text(canvas, (Box){0, y - 10, LEFT - 8, 20}, ALIGN_RIGHT, PEN_FAINT,
                    figure_seconds(i * line->step).text);
    }
    guint stride = (guint)ceil(line->count * LABEL_WIDTH / line->plot.width);
    for (guint i = 0; i < line->count; i++)
        if ((line->count - 1 - i) % stride == 0)
            canvas_text(canvas,
                        (Box){x_of(line, i) - LABEL_WIDTH / 2.0, y_of(line, 0), LABEL_WIDTH, CANVAS_ROW},
                        ALIGN_CENTRE, PEN_FAINT, line->points[i].label);
}

static void paint_path(Canvas *canvas, const Line *line)
{
    cairo_new_path(canvas->cairo);
    for (guint i = 0; i < line->count; i++) {
        if (isnan(line->points[i].seconds))
            cairo_new_sub_path(canvas->cairo);
        else
            cairo_line_to(canvas->cairo, x_of(line, i), y_of(line, line->points[i].seconds));
    }
    canvas_set_pen(canvas, INK_SCALAR);
    cairo_set_line_width(canvas->cairo, 2.5);
    cairo_stroke(canvas->cairo);
}

static void paint_point(Canvas *canvas, const Line *line, guint i)
{
    const LinePoint *point = &line->points[i];
    double x = x_of(line, i), slot = line->plot.width / line->count;
    canvas_add_area(canvas, (Box){x - slot / 2, 0, slot, HEIGHT}, point->tip, NULL);
    if (point->mark) {
        canvas_fill(canvas, (Box){x - 0.75, line->plot.y, 1.5, line->plot.height}, INK_FALLBACK);
        canvas_text(canvas, (Box){x - LABEL_WIDTH / 2.0, 0, LABEL_WIDTH, CANVAS_ROW}, ALIGN_CENTRE, PEN_TEXT,
                    point->mark);
    }
    if (isnan(point->seconds))
        return;
    if (point->error > 0) {
        double high = y_of(line, point->seconds + point->error),
               low = y_of(line, point->seconds - point->error);
        canvas_fill(canvas, (Box){x - 0.75, high, 1.5, low - high}, PEN_TEXT);
    }
    canvas_dot(canvas, x, y_of(line, point->seconds), point->mark ? 5.5 : 3.5,
               point->mark ? INK_FALLBACK : PEN_TEXT);
}

static void paint(Canvas *canvas, gconstpointer data)
{
    const Line *line = data;
    paint_axes(canvas, line);
    paint_path(canvas, line);
    for (guint i = 0; i < line->count; i++)
        paint_point(canvas, line, i);
}

Chart *line_draw(const LinePoint *points, guint count)
{
    double most = 1e-9;
    for (guint i = 0; i < count; i++)
        most = fmax(most, points[i].seconds + fmax(points[i].error, 0));
    Box plot = {LEFT, CANVAS_ROW, CHART_WIDTH - LEFT - LABEL_WIDTH / 2.0, HEIGHT - 2 * CANVAS_ROW};
    Line line = {points, count, plot, canvas_axis_step(most), 0};
    line.top = line.step * ceil(most / line.step);
    return canvas_render(HEIGHT, paint, &line);
}
