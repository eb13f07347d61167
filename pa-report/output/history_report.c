#include "output/history_report.h"

#include "chart/line.h"
#include "output/diff_tables.h"
#include "output/page.h"
#include "output/sheet.h"
#include "output/sink.h"
#include "text/text.h"

/* A loop is hot if it held this share of any run. */
#define HOT_SHARE 0.01
enum { MOST_CHARTS = 40 };

static guint count_hot(const History *history)
{
    guint count = 0;
    while (count < MIN(history->tracks->len, MOST_CHARTS) &&
           (count == 0 || ((const HistoryTrack *)history->tracks->pdata[count])->peak >= HOT_SHARE))
        count++;
    return count;
}

static const HistoryRelease *release_of(const History *history, const HistoryPoint *point)
{
    return PA_AT(history->releases, HistoryRelease, point->release);
}

/* "V8 to S" where the decision changed, else NULL. Such a point is never a track's first. */
static char *name_decision(const HistoryPoint *point)
{
    return point->decided ? g_strconcat(point[-1].marks, " to ", point->marks, NULL) : NULL;
}

static char *name_place(const HistoryTrack *track)
{
    return g_strdup_printf("%s:%u", track->path, track->line);
}

static Table *list_loops(const History *history)
{
    Table *table = table_new();

    for (guint i = 0; i < count_hot(history); i++) {
        const HistoryTrack *track = history->tracks->pdata[i];
        const HistoryPoint *first = PA_AT(track->points, HistoryPoint, 0);
        const HistoryPoint *last = first + track->points->len - 1;
        g_autoptr(GString) events = g_string_new(NULL);
        g_autofree char *place = name_place(track);
        g_autofree char *link = g_strdup_printf("#loop-%u", i + 1);
        if (first->release > 0)
            g_string_append_printf(events, "; new in %s", release_of(history, first)->name);
        for (const HistoryPoint *point = first; point <= last; point++) {
            g_autofree char *decision = name_decision(point);
            if (decision)
                g_string_append_printf(events, "; %s in %s", decision, release_of(history, point)->name);
        }
        if (last->release + 1 < history->releases->len)
            g_string_append_printf(events, "; gone in %s", release_of(history, last)[1].name);
        table_add_row(table);
        table_add_code(table, "Loop", place)->link = table_keep(table, link);
        table_add_code(table, "Function", track->function);
        table_add_figure(table, "First", figure_seconds(first->seconds));
        table_add_figure(table, "Last", figure_seconds(last->seconds));
        table_add_code(table, "Marks", last->marks);
        table_add_words(table, "Changes", events->str + MIN(events->len, strlen("; ")));
    }
    return table;
}

static Table *list_releases(const History *history)
{
    Table *table = table_new();

    for (guint i = 0; i < history->releases->len; i++) {
        const HistoryRelease *release = PA_AT(history->releases, HistoryRelease, i);
        g_autoptr(GDateTime) date = release->date ? g_date_time_new_from_unix_utc(release->date) : NULL;
        g_autofree char *day = date ? g_date_time_format(date, "%F") : NULL;
        table_add_row(table);
        table_add_code(table, "Release", release->name);
        table_add_words(table, "Date", day);
        table_add_code(table, "Revision", release->revision);
        table_add_words(table, "Compiler", release->compiler);
        table_add_figure(table, "Run time", figure_seconds(release->seconds));
        table_add_figure(table, "Error", figure_error(release->error));
    }
    return table;
}

static Table *list_points(const History *history, const HistoryTrack *track)
{
    Table *table = table_new();

    for (guint i = 0; i < track->points->len; i++) {
        const HistoryPoint *point = PA_AT(track->points, HistoryPoint, i);
        g_autofree char *decision = name_decision(point);
        table_add_row(table);
        table_add_code(table, "Release", release_of(history, point)->name);
        table_add_figure(table, "Self", figure_seconds(point->seconds));
        table_add_figure(table, "Error", figure_error(point->error));
        table_add_words(table, "Method", point->method);
        table_add_figure(table, "Iterations", figure_count(point->iterations));
        table_add_code(table, "Marks", decision ? decision : point->marks);
        table_add_words(table, "Source", point->edited ? "edited" : NULL);
    }
    return table;
}

/* Of a track, or with NULL of the whole run. */
static Chart *draw(const History *history, const HistoryTrack *track)
{
    g_autofree LinePoint *points = g_new0(LinePoint, history->releases->len);
    g_autoptr(GPtrArray) marks = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < history->releases->len; i++) {
        const HistoryRelease *release = PA_AT(history->releases, HistoryRelease, i);
        points[i] = (LinePoint){.label = release->name,
                                .seconds = track ? NAN : release->seconds,
                                .error = track ? NAN : release->error};
    }
    for (guint i = 0; track && i < track->points->len; i++) {
        const HistoryPoint *point = PA_AT(track->points, HistoryPoint, i);
        g_ptr_array_add(marks, name_decision(point));
        points[point->release].seconds = point->seconds;
        points[point->release].error = point->error;
        points[point->release].mark = marks->pdata[i];
    }
    return line_draw(points, history->releases->len);
}

static void add_track(Page *page, const History *history, guint index)
{
    const HistoryTrack *track = history->tracks->pdata[index];
    g_autofree char *id = g_strdup_printf("loop-%u", index + 1);
    g_autofree char *place = name_place(track);
    g_autofree char *title = g_strconcat(track->function, " ", place, NULL);
    g_autoptr(Table) points = list_points(history, track);

    page_section(page, id, title);
    page_chart(page, draw(history, track),
               "The loop's self time in each release. The table below has the figures.");
    page_fold(page, "Figures");
    page_table(page, points, PAGE_FIXED);
    page_close(page);
}

static gboolean write_page(const History *history, const Site *site, GError **error)
{
    Page *page = page_new(site, "index", "History",
                          "Self times of one run. A flag marks where the compiler decided otherwise.");
    g_autoptr(Table) loops = list_loops(history);
    g_autoptr(Table) releases = list_releases(history);
    g_autoptr(Table) legend = diff_tables_legend();

    for (guint i = 0; i < history->warnings->len; i++)
        page_warning(page, "%s", (const char *)history->warnings->pdata[i]);
    page_section(page, "loops", "Hot loops");
    page_table(page, loops, PAGE_SORTED);
    page_section(page, "releases", "The whole run");
    page_chart(page, draw(history, NULL), "The run's time in each release. The table below has the figures.");
    page_table(page, releases, PAGE_FIXED);
    for (guint i = 0; i < count_hot(history); i++)
        add_track(page, history, i);
    page_section(page, "marks", "Marks");
    page_facts(page, legend);
    return page_finish(page, error);
}

static gboolean write_sheet(const History *history, const char *directory, GError **error)
{
    Sheet sheet = sheet_open(directory, "history.csv",
                             "loop,file,function,line,release,self_s,error_s,method,iterations,marks");

    sheet_end_row(&sheet);
    for (guint i = 0; i < history->tracks->len; i++) {
        const HistoryTrack *track = history->tracks->pdata[i];
        for (guint j = 0; j < track->points->len; j++) {
            const HistoryPoint *point = PA_AT(track->points, HistoryPoint, j);
            sheet_count(&sheet, i + 1);
            sheet_text(&sheet, track->path);
            sheet_text(&sheet, track->function);
            sheet_count(&sheet, track->line);
            sheet_text(&sheet, release_of(history, point)->name);
            sheet_seconds(&sheet, point->seconds);
            sheet_seconds(&sheet, point->error);
            sheet_text(&sheet, point->method);
            sheet_number(&sheet, point->iterations, 0);
            sheet_text(&sheet, point->marks);
            sheet_end_row(&sheet);
        }
    }
    return sheet_close(&sheet, error);
}

char *history_report_summary(const History *history)
{
    GString *text = g_string_new(NULL);
    g_autoptr(Table) releases = list_releases(history);
    g_autoptr(Table) loops = list_loops(history);

    table_print(releases, text, 0);
    g_string_append_c(text, '\n');
    table_print(loops, text, 0);
    for (guint i = 0; i < history->warnings->len; i++) {
        g_string_append(text, i ? "warning: " : "\nwarning: ");
        text_wrap(text, history->warnings->pdata[i], sizeof "warning:");
    }
    return g_string_free(text, FALSE);
}

gboolean history_report_write(const History *history, const char *directory, const char *templates,
                              GError **error)
{
    g_autofree char *text = history_report_summary(history);
    g_autoptr(Site) site = site_open(directory, "History", templates, error);

    if (!site)
        return FALSE;
    site_add_menu(site, "CSV", "history.csv");
    return sink_save(directory, "history.txt", text, strlen(text), error) &&
           write_sheet(history, directory, error) && write_page(history, site, error);
}
