#include "compare/rules.h"

#include "format/fields.h"
#include "format/patterns.h"
#include "model/clean.h"

#include <string.h>

const char *const rules_names[RULE_COUNT] = {"vectorization", "remainder", "iterations", "time"};

static void clear_waiver(gpointer data)
{
    Waiver *waiver = data;
    g_free(waiver->file);
    g_free(waiver->function);
    g_free(waiver->reason);
}

Rules *rules_new(void)
{
    Rules *rules = g_new0(Rules, 1);
    rules->waivers = g_array_new(FALSE, FALSE, sizeof(Waiver));
    g_array_set_clear_func(rules->waivers, clear_waiver);
    return rules;
}

void rules_free(Rules *rules)
{
    if (!rules)
        return;
    g_array_unref(rules->waivers);
    g_free(rules);
}

/* RULE_COUNT if there is none. */
static Rule find_rule(const char *name)
{
    Rule rule = 0;
    while (rule < RULE_COUNT && g_ascii_strcasecmp(name, rules_names[rule]) != 0)
        rule++;
    return rule;
}

static gboolean parse_rule(Rules *rules, const char *text, GError **error)
{
    static const double defaults[RULE_COUNT] = {
        [RULE_REMAINDER] = 5, [RULE_ITERATIONS] = 5, [RULE_TIME] = 10};
    g_auto(GStrv) halves = g_strsplit(text, "=", 2);
    Rule rule = find_rule(g_strstrip(halves[0]));
    const char *value = halves[1] ? g_strstrip(halves[1]) : NULL;

    if (rule == RULE_COUNT)
        g_set_error(
            error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
            "--fail-on: '%s' is no rule; use vectorization, remainder=PCT, iterations=PCT or time=PCT", text);
    else if (value && rule == RULE_VECTORIZATION)
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "--fail-on: vectorization takes no value");
    else if (value && !g_regex_match_simple("^(\\d{1,9}(\\.\\d*)?|\\.\\d+) ?%?$", value, G_REGEX_RAW, 0))
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "--fail-on: %s takes a percentage such as 5 or 2.5, not '%s'", rules_names[rule], value);
    else {
        rules->on[rule] = TRUE;
        rules->limit[rule] = (value ? g_ascii_strtod(value, NULL) : defaults[rule]) / 100;
        return TRUE;
    }
    return FALSE;
}

/* A semicolon parts a list in CMake. */
gboolean rules_parse(Rules *rules, const char *list, GError **error)
{
    g_auto(GStrv) items = g_strsplit_set(list, ",;", -1);
    gboolean any = FALSE;

    for (char **item = items; *item; item++) {
        if (*g_strstrip(*item) && !parse_rule(rules, *item, error))
            return FALSE;
        any |= **item != '\0';
    }
    if (!any)
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "--fail-on names no rule");
    return any;
}

static gboolean add_waiver(Rules *rules, GStrv fields, guint row, GError **error)
{
    Rule rule = find_rule(fields[0]);
    guint64 line = 0;

    if (g_ascii_strcasecmp(fields[0], "rule") == 0 || strcmp(fields[0], "sep=") == 0)
        return TRUE;
    if (rule == RULE_COUNT && strcmp(fields[0], "*") != 0) {
        g_set_error(error, FIELDS_ERROR, 0, "'%.80s' is no rule; a waiver is RULE,FILE,FUNCTION,REASON",
                    fields[0]);
        return FALSE;
    }
    if (g_strv_length(fields) < 4 || !*fields[1]) {
        g_set_error(error, FIELDS_ERROR, 0,
                    "a waiver needs RULE,FILE,FUNCTION,REASON; quote a reason that has a #");
        return FALSE;
    }
    char *colon = strrchr(fields[1], ':');
    if (colon && g_ascii_string_to_unsigned(colon + 1, 10, 1, G_MAXINT, &line, NULL))
        *colon = '\0';
    g_autofree char *reason = g_strjoinv(", ", fields + 3);
    Waiver waiver = {rule,
                     g_strdup(fields[1]),
                     g_strdup(*fields[2] ? fields[2] : "*"),
                     clean_text(reason, strlen(reason)),
                     line,
                     row};
    g_array_append_val(rules->waivers, waiver);
    return TRUE;
}

gboolean rules_read_waivers(Rules *rules, const char *path, GError **error)
{
    g_auto(GStrv) lines = fields_read_lines(path, error);

    for (guint i = 0; lines && lines[i]; i++) {
        g_auto(GStrv) fields = fields_split(lines[i], FALSE, error);
        if (!fields || (fields[0] && !add_waiver(rules, fields, i + 1, error))) {
            g_prefix_error(error, "%s:%u: ", path, i + 1);
            return FALSE;
        }
    }
    return lines != NULL;
}

const Waiver *rules_find_waiver(const Rules *rules, Rule rule, const ModelLoop *loop)
{
    g_autofree char *path = g_build_filename("/", loop->file->path, NULL);

    for (guint i = 0; i < rules->waivers->len; i++) {
        const Waiver *waiver = PA_AT(rules->waivers, Waiver, i);
        if ((waiver->rule == rule || waiver->rule == RULE_COUNT) &&
            (!waiver->line || waiver->line == loop->first_line) &&
            patterns_match_name(waiver->function, loop->function, TRUE) &&
            patterns_match_file(waiver->file, path))
            return waiver;
    }
    return NULL;
}
