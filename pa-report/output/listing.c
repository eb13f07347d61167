#include "output/listing.h"

#include "output/listing_source.h"
#include "output/run_facts.h"
#include "output/run_tables.h"
#include "text/text.h"

enum {
    INDENT = 2,
    HOTTEST = 20,
    FINDINGS = 10,
    FUNCTIONS = 50,
    OTHERS = 10,
    SUMMARY_LOOPS = 10,
    SUMMARY_FINDINGS = 3
};

static void print_heading(GString *out, const char *title)
{
    g_string_append_printf(out, "\n%s\n\n", title);
}

/* Takes the table. It has `all` rows without its limit; the rest are in the file `complete`, if that is
 * given. */
static void print_table(GString *out, const char *title, Table *table, guint all, const char *complete)
{
    if (table->rows > 0) {
        print_heading(out, title);
        table_print(table, out, INDENT);
        if (complete && all > table->rows)
            g_string_append_printf(out, "  and %s more in %s\n", figure_count(all - table->rows).text,
                                   complete);
    }
    table_free(table);
}

static void print_facts(GString *out, Table *facts)
{
    table_print_facts(facts, out, INDENT);
    table_free(facts);
}

static void print_finding(const View *view, GString *out, guint index)
{
    const Finding *finding = PA_AT(view->findings, Finding, index);
    g_string_append_printf(out, "%s%4u. %s: %s, %s at stake (%s)\n", index ? "\n" : "", index + 1,
                           view_loop_name(finding->loop).text, finding->title,
                           figure_seconds(finding->stake).text, view_stake(view, finding).text);
    g_autoptr(Table) facts = table_new();
    if (*view_quote(finding->file, finding->line)) {
        g_autofree char *quote = text_shorten(view_quote(finding->file, finding->line), TEXT_LINE_LIMIT);
        table_add_fact(facts, "where", "%s  %s", view_place(finding->file, finding->line).text, quote);
    }
    table_add_fact(facts, "why", "%s", finding->evidence);
    table_add_fact(facts, "try", "%s", finding->remedy);
    table_print_facts(facts, out, 6);
}

static void print_findings(const View *view, GString *out)
{
    if (view->findings->len > 0)
        print_heading(out, "FINDINGS, by the time at stake");
    for (guint i = 0; i < MIN(view->findings->len, FINDINGS); i++)
        print_finding(view, out, i);
    if (view->findings->len > FINDINGS)
        g_string_append_printf(out, "\n  The rest, %s in all, stand with their loops below.\n",
                               figure_count(view->findings->len - FINDINGS).text);
}

static void print_overview(const View *view, GString *out)
{
    const Model *model = view->model;
    if (model->ran)
        print_table(out, "HOTTEST LOOPS", run_tables_loops(view, HOTTEST, FALSE), model->hottest->len,
                    "loops.csv");
    print_table(out, "RANGES", run_tables_ranges(view), 0, NULL);
    print_findings(view, out);
    print_table(out, "THREADS AND RANKS, self time", run_tables_spread(view, HOTTEST), 0, NULL);
    print_table(out, "FUNCTIONS", run_tables_functions(view, FUNCTIONS), model->functions->len,
                "functions.csv");
    print_table(out, "CALLERS", run_tables_calls(view, FUNCTIONS), model->arcs->len, "calls.csv");
    print_table(
        out, model->functions->len ? "CALL TREE, down to 1% of the run" : "LOOP NEST, down to 1% of the run",
        run_tables_tree(view, 0.01), 0, NULL);
    print_table(out, "OUTSIDE LOOPS", run_tables_outside(view, OTHERS), model->outside->len, "outside.csv");
    print_table(out, "TESTS", run_tables_tests(view, OTHERS), model->tests->len, "tests.csv");
    if (model->ran || model->notes->len > 0)
        print_heading(out, model->ran ? "HOW FAR TO TRUST IT" : "NOTES");
    print_facts(out, run_facts_trust(view));
    print_facts(out, run_facts_notes(model, MODEL_NOTE_INFO, G_MAXUINT));
    print_facts(out, run_facts_notes(model, MODEL_NOTE_UNPROBED, G_MAXUINT));
}

gboolean listing_write(const View *view, const char *directory, GError **error)
{
    Sink sink = sink_open(directory, view->steady ? "decisions.txt" : "listing.txt");
    GString *out = sink.text;
    g_autofree char *title = run_facts_title(view->model);
    g_string_append(out, view->steady ? "PA Profiling: decisions and counts of " : "PA Profiling: ");
    text_append(out, title, TEXT_LINE_LIMIT);
    g_string_append(out, "\n\n");
    print_facts(out, run_facts_header(view));
    if (run_facts_why_empty(view->model))
        g_string_append_printf(out, "\n  %s\n", run_facts_why_empty(view->model));
    if (view->steady) {
        print_table(out, "RANGES", run_tables_ranges(view), 0, NULL);
    } else {
        print_facts(out, run_facts_notes(view->model, MODEL_NOTE_WARNING, G_MAXUINT));
        print_overview(view, out);
    }
    print_heading(out, "MARKS");
    print_facts(out, run_tables_legend());
    listing_source_print(view, &sink);
    return sink_close(&sink, error);
}

static void summarize_run(const View *view, GString *out)
{
    const Model *model = view->model;
    g_autofree char *extent = run_facts_extent(model),
                    *marks = run_tables_explain_hottest(model, SUMMARY_LOOPS);
    g_string_append_printf(out, "%s in %s; %s of it in %s loop%s\n\n", figure_seconds(model->seconds).text,
                           extent, view_share(view, model->in_loops).text,
                           figure_count(model->hottest->len).text, figure_plural(model->hottest->len));
    g_autoptr(Table) loops = run_tables_loops(view, SUMMARY_LOOPS, TRUE);
    table_print(loops, out, INDENT);
    text_pad(g_string_append_c(out, '\n'), INDENT);
    text_wrap(out, marks, INDENT);
    g_autoptr(Table) findings = table_new();
    for (guint i = 0; i < MIN(view->findings->len, SUMMARY_FINDINGS); i++) {
        const Finding *finding = PA_AT(view->findings, Finding, i);
        if (finding->stake < RUN_TABLES_LEAST * model->seconds)
            break;
        table_add_row(findings);
        view_add_loop(view, findings, "loop", finding->loop);
        table_add_words(findings, "finding", finding->title);
        table_add_figure(findings, "at stake", figure_seconds(finding->stake));
    }
    table_print(findings, g_string_append(out, findings->rows ? "\n" : ""), INDENT);
}

char *listing_summary(const View *view, const char *shown_directory)
{
    GString *out = g_string_new(NULL);
    if (run_facts_why_empty(view->model))
        g_string_append_printf(out, "%s\n", run_facts_why_empty(view->model));
    else if (view->model->ran)
        summarize_run(view, out);
    else
        g_string_append_printf(
            out, "%s source loop%s in %s part%s; nothing was run\n",
            figure_count(view->model->loops->len).text, figure_plural(view->model->loops->len),
            figure_count(view->model->parts->len).text, figure_plural(view->model->parts->len));
    g_autofree char *page = g_build_filename(shown_directory, "index.html", NULL);
    g_autofree char *listing = g_build_filename(shown_directory, "listing.txt", NULL);
    g_string_append_printf(out, "\nReport:  %s\nListing: %s\n", page, listing);
    return g_string_free(out, FALSE);
}
