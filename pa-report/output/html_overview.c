#include "output/html_overview.h"

#include "analysis/code.h"
#include "output/html_blocks.h"
#include "output/run_facts.h"
#include "output/run_tables.h"

enum {
    FRONT_LOOPS = 12,
    FRONT_FINDINGS = 4,
    FRONT_RANGES = 60,
    FRONT_NOTES = 8,
    FINDINGS = 300,
    ROWS = 2000,
    NOTES = 300
};

static void note_rest(Page *page, guint shown, guint all, const char *file)
{
    if (all > shown)
        page_paragraph(page, "These are the first %s of %s. All are in %s.", figure_count(shown).text,
                       figure_count(all).text, file);
}

static void add_tiles(Page *page, const View *view)
{
    const Model *model = view->model;
    double seconds[CODE_KINDS] = {0};
    for (guint i = 0; i < model->hottest->len; i++)
        code_split(model->hottest->pdata[i], seconds);
    g_autofree char *extent = run_facts_extent(model);
    g_autofree char *run =
        g_strconcat(figure_error(model->error).text, isfinite(model->error) ? ", " : "", extent, NULL);
    g_autofree char *loops = g_strdup_printf("%s of %s loops ran", figure_count(model->hottest->len).text,
                                             figure_count(model->loops->len).text);
    page_tile(page, "Run", figure_seconds(model->seconds).text, run);
    page_tile(page, "In loops", view_share(view, model->in_loops).text, loops);
    page_tile(page, "In vector bodies",
              figure_percent(figure_ratio(seconds[CODE_VECTOR], model->in_loops)).text,
              "of the time in loops");
    page_tile(page, "Cost of the probes", view_share(view, model->probe_seconds).text,
              "of the run, estimated");
}

static void add_findings(Page *page, const View *view, guint limit)
{
    for (guint i = 0; i < MIN(view->findings->len, limit); i++)
        html_blocks_finding(page, view, PA_AT(view->findings, Finding, i), TRUE);
    if (view->findings->len == 0)
        page_paragraph(page, "No loop with at least 1%% of the run shows a fault that is looked for.");
}

static void add_link_to_all(Page *page, guint count, const char *noun, const char *link)
{
    g_autofree char *text = g_strdup_printf("All %s %s", figure_count(count).text, noun);
    page_link(page, text, link);
}

static void add_hottest(Page *page, const View *view)
{
    const Model *model = view->model;
    g_autofree char *marks = run_tables_explain_hottest(model, FRONT_LOOPS);
    page_section(page, "hottest", "Hottest loops");
    html_blocks_table(page, run_tables_loops(view, FRONT_LOOPS, FALSE), PAGE_SORTED);
    page_paragraph(
        page, "Self time leaves out the loops inside, but not the other code that a loop calls. %s", marks);
    if (model->hottest->len > FRONT_LOOPS)
        add_link_to_all(page, model->hottest->len, "loops that ran", "loops.html");

    page_section(page, "nest", "Where the time goes");
    html_blocks_nest(page, view);
    page_link(page, "The same as a table", "tree.html");

    page_section(page, "findings", "Findings, by the time at stake");
    add_findings(page, view, FRONT_FINDINGS);
    if (view->findings->len > FRONT_FINDINGS)
        add_link_to_all(page, view->findings->len, "findings", "findings.html");
    html_blocks_spread(page, view, FRONT_LOOPS);

    if (run_tables_hot_count(model, FRONT_LOOPS) > 0) {
        page_section(page, "split", "Vector and scalar time");
        html_blocks_split(page, view, run_tables_hot_count(model, FRONT_LOOPS));
    }
}

static void add_loops(Page *page, const View *view)
{
    g_autoptr(Table) loops = run_tables_loops(view, ROWS, FALSE);
    page_table(page, loops, PAGE_FILTERED);
    if (loops->rows == ROWS)
        note_rest(page, ROWS, view->model->ran ? view->model->hottest->len : view->model->loops->len,
                  view->model->ran ? "loops.csv and listing.txt" : "listing.txt");
    page_section(page, "marks", "Marks");
    html_blocks_facts(page, run_tables_legend());
}

static void add_ranges(Page *page, const View *view)
{
    html_blocks_table(page, run_tables_ranges(view), PAGE_FIXED);
}

static void add_trust(Page *page, const View *view, guint notes)
{
    page_section(page, "trust", view->model->ran ? "How far to trust it" : "Notes");
    html_blocks_facts(page, run_facts_trust(view));
    html_blocks_facts(page, run_facts_notes(view->model, MODEL_NOTE_INFO, notes));
    html_blocks_facts(page, run_facts_notes(view->model, MODEL_NOTE_UNPROBED, notes));
}

static void add_warnings(Page *page, const View *view, guint limit)
{
    g_autoptr(Table) warnings = run_facts_notes(view->model, MODEL_NOTE_WARNING, limit);
    for (guint i = 0; i < warnings->rows; i++)
        page_warning(page, "%s", table_cell(warnings, i, 1)->text);
    if (run_facts_why_empty(view->model))
        page_warning(page, "%s", run_facts_why_empty(view->model));
}

static void fill_front(Page *page, const View *view)
{
    const Model *model = view->model;
    add_warnings(page, view, FRONT_NOTES);
    if (model->ran)
        add_tiles(page, view);
    if (model->ranges->len > 0 && model->ranges->len <= FRONT_RANGES) {
        page_section(page, "ranges", "Ranges");
        add_ranges(page, view);
    }
    if (model->hottest->len > 0)
        add_hottest(page, view);
    if (model->functions->len > 0) {
        page_section(page, "functions", "Hottest functions");
        html_blocks_table(page, run_tables_functions(view, FRONT_LOOPS), PAGE_SORTED);
    }
    if (!model->ran) {
        page_section(page, "loops", "Loops as compiled");
        page_paragraph(page, "Nothing was run, so there are no counts and no times.");
        add_loops(page, view);
    } else {
        add_trust(page, view, FRONT_NOTES);
    }
}

static void fill_findings(Page *page, const View *view)
{
    page_section(page, "findings", "By the time at stake");
    page_paragraph(page, "The time at stake is that of the code concerned, so it is the most that a remedy "
                         "can save. The stakes of one loop's findings may overlap.");
    add_findings(page, view, FINDINGS);
    note_rest(page, FINDINGS, view->findings->len, "listing.txt");
}

static void fill_tree(Page *page, const View *view)
{
    page_section(page, "tree", "Down to 0.1% of the run");
    html_blocks_nest(page, view);
    html_blocks_table(page, run_tables_tree(view, RUN_TABLES_LEAST), PAGE_FIXED);
    page_link(page, "The whole tree for flame graphs", "stacks.folded");
    page_link(page, "The whole tree for KCachegrind", "callgrind.out");
}

static void fill_functions(Page *page, const View *view)
{
    page_section(page, "functions", "By self time");
    html_blocks_table(page, run_tables_functions(view, ROWS), PAGE_FILTERED);
    note_rest(page, ROWS, view->model->functions->len, "functions.csv");
    page_section(page, "callers", "Callers");
    html_blocks_table(page, run_tables_calls(view, ROWS), PAGE_FILTERED);
}

static void add_file(const View *view, Table *table, const ModelFile *file)
{
    guint ran = 0, vectorized = 0;
    for (guint i = 0; i < file->loops->len; i++) {
        const ModelLoop *loop = file->loops->pdata[i];
        ran += loop->state == MODEL_LOOP_RAN;
        vectorized += loop->vector_bits > 0;
    }
    table_add_row(table);
    table_add_code(table, "file", file->path)->link = table_keep(table, view_link_line(view, file, 0).text);
    view_add_time(view, table, "in loops", file->self);
    table_add_figure(table, "loops", figure_count(file->loops->len));
    table_add_figure(table, "ran", figure_count(view->model->ran ? (double)ran : NAN));
    table_add_figure(table, "vectorized", figure_count(vectorized));
    table_add_words(table, "note",
                    file->state == MODEL_TEXT_CHANGED                      ? "changed since the build"
                    : file->state == MODEL_TEXT_MISSING                    ? "not found"
                    : !isnan(file->self) && !view->file_pages[file->index] ? "only in listing.txt"
                                                                           : "");
}

static void fill_files(Page *page, const View *view)
{
    g_autoptr(GPtrArray) files = view_files_by_time(view->model);
    Table *table = table_new();
    guint count = 0;
    for (guint i = 0; i < files->len; i++) {
        const ModelFile *file = files->pdata[i];
        gboolean listed =
            view->file_pages[file->index] || (file->loops->len > 0 && (!file->outside || !isnan(file->self)));
        if (listed && count++ < ROWS)
            add_file(view, table, file);
    }
    html_blocks_table(page, table, PAGE_FILTERED);
    note_rest(page, ROWS, count, "profile.xml");
}

static void add_section(Page *page, const char *id, const char *title, Table *table)
{
    if (table->rows > 0)
        page_section(page, id, title);
    html_blocks_table(page, table, PAGE_SORTED);
}

static void fill_run(Page *page, const View *view)
{
    add_warnings(page, view, NOTES);
    html_blocks_facts(page, run_facts_header(view));
    if (view->model->ran || view->model->notes->len > 0)
        add_trust(page, view, NOTES);
    add_section(page, "outside", "The largest times outside loops", run_tables_outside(view, NOTES));
    add_section(page, "tests", "Tests", run_tables_tests(view, ROWS));
    note_rest(page, ROWS, view->model->tests->len, "tests.csv");
    page_section(page, "files", "The same figures in other forms");
    static const char *const always[] = {"listing.txt", "decisions.txt", "distribution.csv", "remarks.csv"};
    static const char *const measured[] = {"loops.csv",     "parts.csv",     "tests.csv",
                                           "threads.csv",   "processes.csv", "outside.csv",
                                           "callgrind.out", "stacks.folded", "profile.xml"};
    for (guint i = 0; i < G_N_ELEMENTS(always); i++)
        page_link(page, always[i], always[i]);
    for (guint i = 0; i < G_N_ELEMENTS(measured) && view->model->ran; i++)
        page_link(page, measured[i], measured[i]);
    if (view->model->trace->len > 0)
        page_link(page, "trace.json", "trace.json");
}

static char *subtitle_of(const Model *model)
{
    const ModelBuild *build = model->builds->len ? model->builds->pdata[0] : NULL;
    return g_strdup_printf("%s %.160s%s%s%s", build ? build->compiler : "", build ? build->flags : "",
                           model->builds->len > 1 ? " and others" : "", *model->processor ? " · " : "",
                           model->processor);
}

gboolean html_overview_write(const View *view, Site *site, GError **error)
{
    const Model *model = view->model;
    const struct {
        const char *name, *title;
        void (*fill)(Page *, const View *);
        gboolean wanted;
    } pages[] = {
        {"index", "Overview", fill_front, TRUE},
        {"findings", "Findings", fill_findings, model->hottest->len > 0},
        {"loops", "Loops", add_loops, model->hottest->len > 0},
        {"ranges", "Ranges", add_ranges, model->ranges->len > 0},
        {"functions", "Functions", fill_functions, model->functions->len > 0},
        {"tree", model->functions->len ? "Call tree" : "Loop nest", fill_tree,
         model->hottest->len + model->functions->len > 0},
        {"files", "Files", fill_files, model->files->len > 0},
        {"run", model->ran ? "Run" : "Build", fill_run, TRUE},
    };
    for (guint i = 0; i < G_N_ELEMENTS(pages); i++) {
        g_autofree char *link = g_strconcat(pages[i].name, ".html", NULL);
        if (pages[i].wanted)
            site_add_menu(site, pages[i].title, link);
    }
    g_autofree char *subtitle = subtitle_of(model);
    for (guint i = 0; i < G_N_ELEMENTS(pages); i++) {
        if (!pages[i].wanted)
            continue;
        Page *page = page_new(site, pages[i].name, i ? pages[i].title : site->title, i ? NULL : subtitle);
        pages[i].fill(page, view);
        if (!page_finish(page, error))
            return FALSE;
    }
    return TRUE;
}
