#include "output/run_facts.h"

#include "text/text.h"

enum { NAMES_SHOWN = 4, BUILDS_SHOWN = 5, TESTS_SHOWN = 8 };

static char *join_some(const GPtrArray *names, guint limit)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, limit); i++) {
        g_autofree char *name = text_shorten(names->pdata[i], TEXT_NAME_LIMIT);
        g_string_append_printf(text, "%s%s", i ? ", " : "", name);
    }
    if (names->len > limit)
        g_string_append_printf(text, " and %s more", figure_count(names->len - limit).text);
    return g_string_free(text, FALSE);
}

static gint by_name(gconstpointer left, gconstpointer right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

char *run_facts_title(const Model *model)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) programs = g_ptr_array_new();
    for (guint i = 0; i < model->threads->len; i++) {
        const char *path = PA_AT(model->threads, ModelThread, i)->program, *slash = strrchr(path, '/');
        gpointer name = (gpointer)(slash ? slash + 1 : path);
        if (*path && g_hash_table_add(seen, name))
            g_ptr_array_add(programs, name);
    }
    g_ptr_array_sort(programs, by_name);
    g_autofree char *names = join_some(programs, NAMES_SHOWN);
    return g_strconcat(*names       ? names
                       : model->ran ? "Profile"
                                    : "Compiled loops",
                       *model->release ? " " : "", model->release, NULL);
}

char *run_facts_extent(const Model *model)
{
    GString *text = g_string_new(NULL);
    if (model->repeats > 1)
        g_string_append_printf(text, "%u runs, ", model->repeats);
    if (model->ranks > 0)
        g_string_append_printf(text, "%s rank%s, ", figure_count(model->ranks).text,
                               figure_plural(model->ranks));
    g_string_append_printf(text, "%s process%s", figure_count(model->processes).text,
                           model->processes == 1 ? "" : "es");
    if (model->threads->len > model->processes)
        g_string_append_printf(text, ", %s threads", figure_count(model->threads->len).text);
    return g_string_free(text, FALSE);
}

static void add_if_known(Table *facts, const char *name, const char *value)
{
    if (*value)
        table_add_fact(facts, name, "%s", value);
}

static void add_builds(Table *facts, const GPtrArray *builds)
{
    for (guint i = 0; i < MIN(builds->len, BUILDS_SHOWN); i++) {
        const ModelBuild *build = builds->pdata[i];
        g_autofree char *units =
            builds->len > 1 ? g_strdup_printf(" (%u file%s)", build->units, figure_plural(build->units))
                            : NULL;
        table_add_fact(facts, i ? "" : "compiler", "%s %s%s", build->compiler, build->flags,
                       units ? units : "");
    }
    if (builds->len > BUILDS_SHOWN)
        table_add_fact(facts, "", "and %u more sets of flags", builds->len - BUILDS_SHOWN);
}

static void add_tests(Table *facts, const GArray *tests)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < tests->len; i++)
        if (*PA_AT(tests, ModelTest, i)->name)
            g_ptr_array_add(names, (gpointer)PA_AT(tests, ModelTest, i)->name);
    g_autofree char *text = join_some(names, TESTS_SHOWN);
    add_if_known(facts, "tests", text);
}

Table *run_facts_header(const View *view)
{
    const Model *model = view->model;
    Table *facts = table_new();
    add_if_known(facts, "release", model->release);
    add_if_known(facts, "revision", model->revision);
    g_autoptr(GDateTime) date =
        model->date && !view->steady ? g_date_time_new_from_unix_utc(model->date) : NULL;
    g_autofree char *day = date ? g_date_time_format(date, "%Y-%m-%d %H:%M UTC") : NULL;
    add_if_known(facts, "date", day ? day : "");
    add_builds(facts, model->builds);
    add_if_known(facts, "processor", view->steady ? "" : model->processor);
    add_if_known(facts, "table", view->steady ? "" : model->table);
    add_tests(facts, model->tests);
    if (model->ran && !view->steady) {
        g_autofree char *extent = run_facts_extent(model);
        Figure error = figure_error(model->error);
        table_add_fact(facts, "run", "%s%s%s in %s; %s in loops", figure_seconds(model->seconds).text,
                       *error.text ? " " : "", error.text, extent, view_share(view, model->in_loops).text);
    }
    return facts;
}

static void add_methods(const View *view, Table *facts)
{
    static const char *const meanings[] = {
        [MODEL_MODELLED] =
            "too short for the clock and for samples, so estimated from exact counts and the table",
        [MODEL_SAMPLED] = "too short to time on each entry, so taken from samples of the program counter",
        [MODEL_TIMED] = "the clock was read on entry and exit"};
    double seconds[MODEL_TIMED + 1] = {0};
    guint loops[MODEL_TIMED + 1] = {0};
    for (guint i = 0; i < view->model->hottest->len; i++) {
        const ModelLoop *loop = view->model->hottest->pdata[i];
        seconds[loop->time.method] += fmax(loop->time.self, 0);
        loops[loop->time.method]++;
    }
    for (guint method = MODEL_TIMED; method >= MODEL_MODELLED; method--)
        if (loops[method] > 0)
            table_add_fact(facts, model_method_name(method), "%s of the run, in %s loop%s: %s.",
                           view_share(view, seconds[method]).text, figure_count(loops[method]).text,
                           figure_plural(loops[method]), meanings[method]);
    if (seconds[MODEL_MODELLED] > 0.1 * view->model->seconds)
        table_add_fact(facts, "", "Such times can be far off. Longer or repeated runs give more samples.");
}

static void add_coverage(const Model *model, Table *facts)
{
    guint loops[MODEL_LOOP_DELETED + 1] = {0}, idle_vector = 0;
    for (guint i = 0; i < model->loops->len; i++) {
        const ModelLoop *loop = model->loops->pdata[i];
        loops[loop->state]++;
        idle_vector += loop->state == MODEL_LOOP_IDLE && loop->vector_bits;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s of %s ran", figure_count(loops[MODEL_LOOP_RAN]).text,
                    figure_count(model->loops->len).text);
    if (loops[MODEL_LOOP_IDLE])
        g_string_append_printf(text, "; %s never ran", figure_count(loops[MODEL_LOOP_IDLE]).text);
    if (idle_vector)
        g_string_append_printf(text, ", %s of them vectorized", figure_count(idle_vector).text);
    if (loops[MODEL_LOOP_UNPROBED])
        g_string_append_printf(text, "; %s had no probes", figure_count(loops[MODEL_LOOP_UNPROBED]).text);
    if (loops[MODEL_LOOP_DELETED])
        g_string_append_printf(text, "; the optimizer deleted %s",
                               figure_count(loops[MODEL_LOOP_DELETED]).text);
    table_add_fact(facts, "loops", "%s.", text->str);
}

static const double BUSY = 0.02; /* of the run */

Table *run_facts_trust(const View *view)
{
    const Model *model = view->model;
    Table *facts = table_new();
    if (!model->ran)
        return facts;
    if (model->cut_short)
        table_add_fact(
            facts, "counts",
            "Exact, but %s process%s ended early and may lack the trips of the loops then running.",
            figure_count(model->cut_short).text, model->cut_short == 1 ? "" : "es");
    else
        table_add_fact(
            facts, "counts",
            "Entries and trips are exact. Iterations are trips times a factor that is read from the code.");
    add_methods(view, facts);
    table_add_fact(facts, "outside", "%s of the run, %s, was in no measured loop.",
                   view_share(view, model->outside_loops).text, figure_seconds(model->outside_loops).text);
    if (model->repeats > 1)
        table_add_fact(facts, "errors", "± is one standard error over %u runs.", model->repeats);
    else
        table_add_fact(facts, "errors",
                       "± is one standard error from the count of samples, %s in all. One run cannot show "
                       "the noise of the machine; PA_REPEAT does.",
                       figure_count((double)MAX(model->samples, 0)).text);
    if (!isnan(model->probe_seconds))
        table_add_fact(
            facts, "probes", "They cost an estimated %s, or %s of the run, which is inside these times.",
            figure_seconds(model->probe_seconds).text, view_share(view, model->probe_seconds).text);
    if (model->waited_seconds > BUSY * model->seconds)
        table_add_fact(facts, "load",
                       "The machine was busy: at least %s of the run was spent waiting for a core, which is "
                       "inside these times too.",
                       view_share(view, model->waited_seconds).text);
    add_coverage(model, facts);
    for (guint i = 0; i < model->events->len; i++) {
        const ModelEvent *event = PA_AT(model->events, ModelEvent, i);
        if (*event->absence)
            table_add_fact(facts, "no event", "%s: %s", event->name, event->absence);
    }
    return facts;
}

Table *run_facts_notes(const Model *model, ModelNoteKind kind, guint limit)
{
    static const char *const names[] = {
        [MODEL_NOTE_UNPROBED] = "build", [MODEL_NOTE_INFO] = "note", [MODEL_NOTE_WARNING] = "warning"};
    Table *facts = table_new();
    guint count = 0;
    for (guint i = 0; i < model->notes->len; i++) {
        const ModelNote *note = PA_AT(model->notes, ModelNote, i);
        if (note->kind != kind || count++ >= limit)
            continue;
        g_autofree char *subject = text_shorten(note->subject, 2 * TEXT_NAME_LIMIT);
        table_add_fact(facts, names[kind], "%s%s%s", subject, *subject ? ": " : "", note->text);
    }
    if (count > limit)
        table_add_fact(facts, "", "%s more of these are in listing.txt.", figure_count(count - limit).text);
    return facts;
}

const char *run_facts_why_empty(const Model *model)
{
    if (model->ran ? model->hottest->len > 0 : model->loops->len > 0)
        return NULL;
    if (model->parts->len > 0)
        return "No measured loop ran.";
    if (model->ranges->len > 0)
        return "No loop has probes, because no range matched one.";
    return "The code that was built with pa-build has no loops.";
}

const char *run_facts_why_no_source(const ModelFile *file)
{
    static const char *const reasons[] = {
        [MODEL_TEXT_SHOWN] = NULL,
        [MODEL_TEXT_CHANGED] = "The source is not shown, because the file has changed since the build.",
        [MODEL_TEXT_MISSING] = "The source is not shown, because the file could not be read.",
        [MODEL_TEXT_WITHHELD] = "The source was left out with --no-source.",
        [MODEL_TEXT_UNUSED] = "The source is not shown, because none of its code ran."};
    return reasons[file->state];
}
