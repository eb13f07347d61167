#include "driver/plan.h"

#include <string.h>

static gboolean ask_driver(Session *session, const Words *command, GString *answer, GError **error)
{
    g_autoptr(Words) question = words_copy(command);
    words_remove(question, LIST("-wrapper "));
    guint end_of_options = words_find(question, LIST("--"));
    words_insert(question, end_of_options ? end_of_options : question->len, LIST("-###"));

    /* GCC translates its banner, and its own messages are not needed here. */
    const char *const names[] = {"TMPDIR", "LC_ALL"};
    const char *const values[] = {session_folder(session), "C"};
    const char *before[G_N_ELEMENTS(names)];
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        before[i] = g_intern_string(g_getenv(names[i]));
        g_setenv(names[i], values[i], TRUE);
    }
    Streams streams = {.input = "/dev/null", .silent = TRUE};
    gboolean answered = session_capture(session, question, &streams, answer, error);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (before[i])
            g_setenv(names[i], before[i], TRUE);
        else
            g_unsetenv(names[i]);
    }
    return answered;
}

/* An argument of a step can hold a line break. */
static const char *find_end_of_step(const char *text)
{
    for (gboolean quoted = FALSE; *text && (quoted || *text != '\n'); text++) {
        if (*text == '"')
            quoted = !quoted;
        else if (*text == '\\' && text[1])
            text++;
    }
    return text;
}

static gboolean read_version(Plan *plan, const char *line)
{
    static const struct {
        const char *words;
        PlanFamily family;
    } marks[] = {{"gcc version ", PLAN_GCC},
                 {"clang version ", PLAN_CLANG},
                 {"flang version ", PLAN_CLANG},
                 {"flang-new version ", PLAN_CLANG}};
    for (size_t i = 0; i < G_N_ELEMENTS(marks) && plan->family == PLAN_UNKNOWN; i++) {
        const char *mark = strstr(line, marks[i].words);
        if (!mark)
            continue;
        const char *start = mark + strlen(marks[i].words);
        g_autofree char *version = g_strndup(start, strcspn(start, " "));
        plan->version = g_intern_string(version);
        g_autofree char *name = g_strndup(mark, strcspn(mark, " "));
        plan->name = g_intern_string(name);
        plan->family = marks[i].family;
        return TRUE;
    }
    return FALSE;
}

static void read_line(Plan *plan, const char *line)
{
    if (g_str_has_prefix(line, "Target: "))
        plan->target = g_intern_string(line + strlen("Target: "));
    if (g_str_has_prefix(line, "InstalledDir: "))
        plan->folder = g_intern_string(line + strlen("InstalledDir: "));
    if (read_version(plan, line) ||
        words_match(line, LIST("Target: *", "Thread model: *", "InstalledDir: *", "Configuration file: *",
                               "System configuration file *", "User configuration file *", "Build config: *",
                               "Found *", "Selected *", "Candidate multilib: *"))) {
        g_string_append_printf(plan->banner, "%s\n", line);
        return;
    }
    g_string_append_printf(plan->warnings, "%s\n", line);
    /* Before version 17 or so, Clang exits with 0 from -### whatever it finds. */
    if (plan->family != PLAN_GCC && (strstr(line, ": error: ") || strstr(line, "merror: ")))
        plan->refused = TRUE;
}

static void read_plan(Plan *plan, const char *text)
{
    while (*text) {
        const char *end = *text == ' ' ? find_end_of_step(text) : strchrnul(text, '\n');
        g_autofree char *line = g_strndup(text, (gsize)(end - text));
        text = *end ? end + 1 : end;
        if (*line != ' ') {
            read_line(plan, line);
        } else if (!g_str_equal(line, " (in-process)")) {
            g_autoptr(Words) step = words_parse(line);
            if (step->len)
                g_ptr_array_add(plan->steps, g_steal_pointer(&step));
        }
    }
}

Plan *plan_new(Session *session, const Words *command, GError **error)
{
    session_keep_loaded(session, WORD(command, 0));
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) fault = NULL;
    if (!ask_driver(session, command, text, &fault) && fault->domain != SESSION_CHILD_ERROR) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return NULL;
    }
    Plan *plan = g_new0(Plan, 1);
    plan->refused = fault != NULL;
    plan->name = plan->version = plan->folder = plan->target = "";
    plan->steps = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    plan->banner = g_string_new(NULL);
    plan->warnings = g_string_new(NULL);
    read_plan(plan, text->str);
    return plan;
}

void plan_free(Plan *plan)
{
    g_ptr_array_unref(plan->steps);
    g_string_free(plan->banner, TRUE);
    g_string_free(plan->warnings, TRUE);
    g_free(plan);
}
