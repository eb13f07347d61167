/* What the kinds of chart draw with: colours for both themes, fitted text, legends and a time axis. */
#ifndef PA_CHART_CANVAS_H
#define PA_CHART_CANVAS_H

#include "chart/chart.h"

#include <cairo.h>

enum { CANVAS_ROW = 26, CANVAS_LEGEND = 32 };

/* Colours beside the inks. */
enum { PEN_TEXT = INK_COUNT, PEN_FAINT, PEN_GRID, PEN_ON_INK, PEN_COUNT };

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Align;

typedef struct {
    cairo_t *cairo;
    const guint32 *colours;
    GArray *areas; /* NULL when they are known already */
} Canvas;

/* Calls `paint` once for each theme. */
Chart *canvas_render(guint height, void (*paint)(Canvas *canvas, gconstpointer data), gconstpointer data);

void canvas_set_pen(Canvas *canvas, guint pen);
void canvas_fill(Canvas *canvas, Box box, guint pen);
void canvas_dot(Canvas *canvas, double x, double y, double radius, guint pen);

/* One line, centred in the box's height. It is shortened to fit, or left out if too little would remain. */
void canvas_text(Canvas *canvas, Box box, Align align, guint pen, const char *text);
double canvas_text_width(Canvas *canvas, const char *text);

/* Fills the top CANVAS_LEGEND pixels from `x` on. */
void canvas_legend(Canvas *canvas, double x, const ChartKey *keys, guint count);
void canvas_add_area(Canvas *canvas, Box box, const char *tip, const char *link);

/* A round step that parts 0..most into about five. */
double canvas_axis_step(double most);

#endif
