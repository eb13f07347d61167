#include "chart/icicle.h"

#include "chart/canvas.h"

enum { INSET = 6 };

typedef struct {
    const Icicle *icicles;
    guint count;
    const ChartKey *keys;
    guint key_count;
} Icicles;

static void paint(Canvas *canvas, gconstpointer data)
{
    const Icicles *chart = data;
    canvas_legend(canvas, 0, chart->keys, chart->key_count);
    for (const Icicle *icicle = chart->icicles; icicle < chart->icicles + chart->count; icicle++) {
        double start = CLAMP(icicle->start, 0, 1), width = CLAMP(icicle->width, 0, 1 - start);
        Box box = {start * CHART_WIDTH, CANVAS_LEGEND + icicle->depth * CANVAS_ROW,
                   MAX(width * CHART_WIDTH - 1.5, 0.5), CANVAS_ROW - 1.5};
        canvas_fill(canvas, box, icicle->ink);
        canvas_add_area(canvas, box, icicle->tip, icicle->link);
        Box inside = {box.x + INSET, box.y, box.width - 1.5 * INSET, box.height};
        gboolean fits = canvas_text_width(canvas, icicle->label) <= inside.width;
        canvas_text(canvas, inside, ALIGN_LEFT, PEN_ON_INK, fits ? icicle->label : icicle->short_label);
    }
}

Chart *icicle_draw(const Icicle *icicles, guint count, const ChartKey *keys, guint key_count)
{
    guint rows = 0;
    for (guint i = 0; i < count; i++)
        rows = MAX(rows, icicles[i].depth + 1);
    return canvas_render(CANVAS_LEGEND + rows * CANVAS_ROW, paint,
                         &(Icicles){icicles, count, keys, key_count});
}
