#include "text/figure.h"

#include <math.h>
#include <string.h>

static const Figure UNMEASURED = {"", NAN};

static Figure fixed(double value, double shown, int decimals, const char *unit)
{
    const char format[] = {'%', '.', (char)('0' + decimals), 'f', '\0'};
    Figure figure = {.value = value};
    g_ascii_formatd(figure.text, sizeof figure.text, format, shown);
    g_strlcat(figure.text, unit, sizeof figure.text);
    return figure;
}

/* The decimals that leave three digits after rounding. */
static int decimals_for(double number)
{
    return fabs(number) >= 99.95 ? 0 : fabs(number) >= 9.995 ? 1 : 2;
}

static Figure grouped(double value, guint64 magnitude)
{
    Figure figure = {.value = value};
    char *end = figure.text + sizeof figure.text - 1, *start = end;
    for (int digits = 0; digits == 0 || magnitude > 0; digits++, magnitude /= 10) {
        if (digits > 0 && digits % 3 == 0)
            *--start = ',';
        *--start = (char)('0' + magnitude % 10);
    }
    if (value <= -0.5)
        *--start = '-';
    memmove(figure.text, start, (size_t)(end - start) + 1);
    return figure;
}

Figure figure_count(double count)
{
    if (!isfinite(count))
        return UNMEASURED;
    if (fabs(count) < 1e19)
        return grouped(count, (guint64)round(fabs(count)));
    Figure figure = {.value = count};
    g_ascii_formatd(figure.text, sizeof figure.text, "%.2e", count);
    return figure;
}

Figure figure_tally(gint64 count)
{
    return count < 0 ? UNMEASURED : grouped((double)count, (guint64)count);
}

Figure figure_number(double number)
{
    if (!isfinite(number) || fabs(number) >= 99.95 || number == round(number))
        return figure_count(number);
    if (number > 0 && number < 0.005)
        return (Figure){"<0.01", number};
    return fixed(number, number, decimals_for(number), "");
}

static Figure scaled_seconds(double seconds, int fewer_digits)
{
    static const char *const units[] = {" s", " ms", " µs", " ns"};
    if (!isfinite(seconds))
        return UNMEASURED;
    if (seconds == 0 || fabs(seconds) >= 999.5) {
        Figure figure = figure_count(seconds);
        g_strlcat(figure.text, " s", sizeof figure.text);
        return figure;
    }
    double shown = seconds;
    guint unit = 0;
    for (; fabs(shown) < 0.9995 && unit + 1 < G_N_ELEMENTS(units); unit++)
        shown *= 1000;
    if (shown > 0 && shown < 0.005)
        return (Figure){"<0.01 ns", seconds};
    return fixed(seconds, shown, MAX(decimals_for(shown) - fewer_digits, 0), units[unit]);
}

Figure figure_seconds(double seconds)
{
    return scaled_seconds(seconds, 0);
}

Figure figure_error(double seconds)
{
    Figure figure = UNMEASURED;
    if (isfinite(seconds)) {
        figure.value = seconds;
        g_snprintf(figure.text, sizeof figure.text, "±%s", scaled_seconds(seconds, 1).text);
    }
    return figure;
}

Figure figure_percent(double ratio)
{
    if (!isfinite(ratio))
        return UNMEASURED;
    if (ratio == 0 || fabs(ratio - 1) < 1e-9)
        return fixed(ratio, 100 * ratio, 0, "%");
    if (ratio > 0 && ratio < 0.0005)
        return (Figure){"<0.1%", ratio};
    if (ratio >= 0.9995 && ratio < 1)
        return (Figure){">99.9%", ratio};
    return fixed(ratio, 100 * ratio, 1, "%");
}

double figure_ratio(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

const char *figure_plural(double count)
{
    return count == 1 ? "" : "s";
}
