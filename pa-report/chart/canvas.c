#include "chart/canvas.h"

#include "text/text.h"

#include <cairo-svg.h>
#include <math.h>

/* The inks differ in lightness as well as hue, for readers who confuse red and green. */
static const guint32 LIGHT[PEN_COUNT] = {0x4cc2a8, 0xf5c451, 0xf08a7a, 0x8db4ee, 0xc9b8ec, 0xc2ab8f,
                                         0xd9dee6, 0x1b2430, 0x5b6675, 0xe3e7ed, 0x10161f};
static const guint32 DARK[PEN_COUNT] = {0x13806b, 0x96700f, 0xb5483a, 0x3566b0, 0x66519c, 0x75604a,
                                        0x3b4554, 0xe4e9f0, 0x9aa6b6, 0x2b3442, 0xffffff};

#ifdef PA_SANITIZED
/* fontconfig keeps its settings for good, behind offsets that LeakSanitizer cannot follow. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libfontconfig";
}

const char *__lsan_default_options(void);
const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}
#endif

static void clear_area(gpointer data)
{
    ChartArea *area = data;
    g_free(area->tip);
    g_free(area->link);
}

void chart_free(Chart *chart)
{
    g_string_free(chart->light, TRUE);
    g_string_free(chart->dark, TRUE);
    g_array_unref(chart->areas);
    g_free(chart);
}

static cairo_status_t collect(void *svg, const unsigned char *bytes, unsigned length)
{
    g_string_append_len(svg, (const char *)bytes, length);
    return CAIRO_STATUS_SUCCESS;
}

static GString *render(Canvas canvas, guint height, void (*paint)(Canvas *, gconstpointer),
                       gconstpointer data)
{
    GString *svg = g_string_new(NULL);
    cairo_surface_t *surface = cairo_svg_surface_create_for_stream(collect, svg, CHART_WIDTH, height);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    canvas.cairo = cairo_create(surface);
    cairo_select_font_face(canvas.cairo, "Arial", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(canvas.cairo, 13);
    paint(&canvas, data);
    cairo_destroy(canvas.cairo);
    cairo_surface_finish(surface);
    cairo_surface_destroy(surface);
    return svg;
}

Chart *canvas_render(guint height, void (*paint)(Canvas *canvas, gconstpointer data), gconstpointer data)
{
    Chart *chart = g_new0(Chart, 1);
    chart->height = height;
    chart->areas = g_array_new(FALSE, FALSE, sizeof(ChartArea));
    g_array_set_clear_func(chart->areas, clear_area);
    chart->light = render((Canvas){.colours = LIGHT, .areas = chart->areas}, height, paint, data);
    chart->dark = render((Canvas){.colours = DARK}, height, paint, data);
    return chart;
}

void canvas_set_pen(Canvas *canvas, guint pen)
{
    guint32 colour = canvas->colours[pen];
    cairo_set_source_rgb(canvas->cairo, (colour >> 16) / 255.0, (colour >> 8 & 255) / 255.0,
                         (colour & 255) / 255.0);
}

void canvas_fill(Canvas *canvas, Box box, guint pen)
{
    if (!(box.width > 0 && box.height > 0))
        return;
    canvas_set_pen(canvas, pen);
    cairo_rectangle(canvas->cairo, box.x, box.y, box.width, box.height);
    cairo_fill(canvas->cairo);
}

void canvas_dot(Canvas *canvas, double x, double y, double radius, guint pen)
{
    canvas_set_pen(canvas, pen);
    cairo_new_path(canvas->cairo);
    cairo_arc(canvas->cairo, x, y, radius, 0, 2 * G_PI);
    cairo_fill(canvas->cairo);
}

static double advance_of(Canvas *canvas, const char *clean)
{
    cairo_text_extents_t extents;
    cairo_text_extents(canvas->cairo, clean, &extents);
    return extents.x_advance;
}

double canvas_text_width(Canvas *canvas, const char *text)
{
    g_autofree char *clean = text_shorten(text, TEXT_NAME_LIMIT);
    return advance_of(canvas, clean);
}

void canvas_text(Canvas *canvas, Box box, Align align, guint pen, const char *text)
{
    enum { FEWEST = 7, BASELINE = 4 };
    for (guint limit = TEXT_NAME_LIMIT; limit >= FEWEST && box.width > 0;) {
        g_autofree char *shown = text_shorten(text, limit);
        double width = advance_of(canvas, shown);
        if (width <= box.width) {
            canvas_set_pen(canvas, pen);
            cairo_move_to(canvas->cairo, box.x + (box.width - width) * align / 2,
                          box.y + box.height / 2 + BASELINE);
            cairo_show_text(canvas->cairo, shown);
            return;
        }
        limit = MIN(limit - 1, (guint)((double)g_utf8_strlen(shown, -1) * box.width / width));
    }
}

void canvas_legend(Canvas *canvas, double x, const ChartKey *keys, guint count)
{
    for (guint i = 0; i < count; i++) {
        canvas_fill(canvas, (Box){x, 5, 12, 12}, keys[i].ink);
        canvas_text(canvas, (Box){x + 18, 0, CHART_WIDTH - x - 18, 22}, ALIGN_LEFT, PEN_FAINT, keys[i].label);
        x += canvas_text_width(canvas, keys[i].label) + 40;
    }
}

void canvas_add_area(Canvas *canvas, Box box, const char *tip, const char *link)
{
    if (!canvas->areas || (!tip && !link))
        return;
    ChartArea area = {box, g_strdup(tip ? tip : ""), g_strdup(link)};
    g_array_append_val(canvas->areas, area);
}

double canvas_axis_step(double most)
{
    if (!(most > 0))
        return 1;
    double unit = pow(10, floor(log10(most / 5))), steps = most / 5 / unit;
    return unit * (steps > 5 ? 10 : steps > 2 ? 5 : steps > 1 ? 2 : 1);
}
