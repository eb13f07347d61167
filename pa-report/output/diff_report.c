#include "output/diff_report.h"

#include "output/junit.h"
#include "output/page.h"
#include "output/sink.h"
#include "text/text.h"

enum { SUMMARY_ROWS = 10, SUMMARY_BREACHES = 50, PAGE_ROWS = 1000 };

static void print_facts(GString *text, const char *title, Table *facts)
{
    if (facts->rows > 0) {
        g_string_append_printf(text, "\n%s\n", title);
        table_print_facts(facts, text, 2);
    }
    table_free(facts);
}

/* The verdict comes last, where the reader of a job's log looks. */
static char *make_text(const Diff *diff, gboolean whole)
{
    GString *text = g_string_new(NULL);
    g_autoptr(Table) releases = diff_tables_releases(diff);

    table_print_facts(releases, text, 0);
    for (guint i = 0; i < diff->comparison->warnings->len; i++) {
        g_string_append(text, i ? "warning: " : "\nwarning: ");
        text_wrap(text, diff->comparison->warnings->pdata[i], sizeof "warning:");
    }
    for (DiffList list = 0; list < DIFF_LIST_COUNT; list++) {
        guint count = 0;
        g_autoptr(Table) table = diff_tables_list(diff, list, whole ? G_MAXUINT : SUMMARY_ROWS, &count);
        if (count == 0)
            continue;
        g_string_append_printf(text, "\n%s\n", diff_tables_headings[list].title);
        table_print(table, text, 2);
        if (count > table->rows)
            g_string_append_printf(text, "  and %u more\n", count - table->rows);
    }
    if (whole) {
        g_string_append_c(text, '\n');
        text_wrap(text, diff_tables_noise(diff), 0);
        print_facts(text, "Marks", diff_tables_legend());
    }
    print_facts(text, "Breaches", diff_tables_breaches(diff, whole ? G_MAXUINT : SUMMARY_BREACHES));
    print_facts(text, "Rules", diff_tables_verdicts(diff));
    return g_string_free(text, FALSE);
}

char *diff_report_summary(const Diff *diff)
{
    return make_text(diff, FALSE);
}

static void add_facts(Page *page, const char *id, const char *title, Table *facts)
{
    if (facts->rows > 0) {
        page_section(page, id, title);
        page_facts(page, facts);
    }
    table_free(facts);
}

static void add_tiles(Page *page, const Diff *diff, const guint *counts)
{
    const Model *old = diff->comparison->old;
    const Model *new = diff->comparison->new;
    g_autofree char *before =
        g_strconcat("was ", figure_seconds(old->seconds / MAX(old->repeats, 1)).text, NULL);
    gboolean gated = FALSE;

    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        gated |= diff->gate->verdicts[rule].on;
    page_tile(page, "Gate", !gated ? "" : diff->gate->broken ? "Failed" : "Passed", NULL);
    page_tile(page, "Run time", figure_seconds(new->seconds / MAX(new->repeats, 1)).text, before);
    page_tile(page, "Other decisions", figure_count(counts[DIFF_DECIDED]).text, "loops");
    page_tile(page, "New", figure_count(counts[DIFF_NEW]).text, "loops");
    page_tile(page, "Removed", figure_count(counts[DIFF_REMOVED]).text, "loops");
}

static gboolean write_page(const Diff *diff, const Site *site, GError **error)
{
    g_autofree char *subtitle = g_strdup_printf("From %s to %s", diff->old_name, diff->new_name);
    Page *page = page_new(site, "index", "Comparison", subtitle);
    Table *tables[DIFF_LIST_COUNT];
    guint counts[DIFF_LIST_COUNT];

    for (DiffList list = 0; list < DIFF_LIST_COUNT; list++)
        tables[list] = diff_tables_list(diff, list, PAGE_ROWS, &counts[list]);
    add_tiles(page, diff, counts);
    for (guint i = 0; i < diff->comparison->warnings->len; i++)
        page_warning(page, "%s", (const char *)diff->comparison->warnings->pdata[i]);
    add_facts(page, "rules", "Rules", diff_tables_verdicts(diff));
    add_facts(page, "breaches", "Breaches", diff_tables_breaches(diff, PAGE_ROWS));
    for (DiffList list = 0; list < DIFF_LIST_COUNT; list++) {
        if (counts[list] > 0) {
            page_section(page, diff_tables_headings[list].id, diff_tables_headings[list].title);
            page_table(page, tables[list], counts[list] > SUMMARY_ROWS ? PAGE_FILTERED : PAGE_SORTED);
        }
        if (counts[list] > tables[list]->rows)
            page_link(page, "The text has the rest.", "diff.txt");
        table_free(tables[list]);
    }
    add_facts(page, "releases", "Releases", diff_tables_releases(diff));
    page_paragraph(page, "%s", diff_tables_noise(diff));
    add_facts(page, "marks", "Marks", diff_tables_legend());
    return page_finish(page, error);
}

gboolean diff_report_write(const Diff *diff, const char *directory, const char *templates, GError **error)
{
    g_autofree char *text = make_text(diff, TRUE);
    g_autoptr(Site) site = site_open(directory, diff->new_name, templates, error);

    if (!site)
        return FALSE;
    site_add_menu(site, "Text", "diff.txt");
    return sink_save(directory, "diff.txt", text, strlen(text), error) && write_page(diff, site, error) &&
           junit_write(diff, directory, error);
}
