#include "compare/conditions.h"

#include <string.h>

enum { MOST_NAMES = 3 };
static const double BUSY = 0.1; /* of a run */

/* Warns of the tests that only `model` ran. */
static void compare_tests(GPtrArray *warnings, const Model *model, const Model *other, const char *side)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) names = g_string_new(NULL);
    guint count = 0;

    for (guint i = 0; i < other->tests->len; i++)
        g_hash_table_add(known, (char *)PA_AT(other->tests, ModelTest, i)->name);
    for (guint i = 0; i < model->tests->len; i++) {
        const char *name = PA_AT(model->tests, ModelTest, i)->name;
        if (!g_hash_table_contains(known, name) && count++ < MOST_NAMES)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", *name ? name : "(no label)");
    }
    if (count > MOST_NAMES)
        g_string_append_printf(names, " and %u more", count - MOST_NAMES);
    if (count > 0)
        g_ptr_array_add(warnings,
                        g_strdup_printf("The tests differ: only the %s release ran %s.", side, names->str));
}

static void check_run(GPtrArray *warnings, const Model *model, const char *side)
{
    if (model->cut_short > 0)
        g_ptr_array_add(warnings, g_strdup_printf("In the %s release, %u of %u processes were cut short.",
                                                  side, model->cut_short, model->processes));
    if (model->waited_seconds > BUSY * model->seconds)
        g_ptr_array_add(warnings,
                        g_strdup_printf("The %s release waited for a core for %.0f%% of its run, which "
                                        "hides changes in time.",
                                        side, model_percent(model, model->waited_seconds)));
}

GPtrArray *conditions_compare(const Model *old, const Model *new)
{
    GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);
    double before = (double)old->processes / MAX(old->repeats, 1);
    double after = (double)new->processes / MAX(new->repeats, 1);

    if (strcmp(old->processor, new->processor) != 0)
        g_ptr_array_add(warnings,
                        g_strdup_printf("The processors differ (%s, then %s), so times do not compare.",
                                        old->processor, new->processor));
    guint others = warnings->len;
    compare_tests(warnings, old, new, "old");
    compare_tests(warnings, new, old, "new");
    if (warnings->len == others && before != after)
        g_ptr_array_add(
            warnings, g_strdup_printf("The tests may differ: the number of processes went from %.0f to %.0f.",
                                      before, after));
    if ((old->ranges->len > 0) != (new->ranges->len > 0))
        g_ptr_array_add(warnings, g_strdup("Only one release was built with a ranges file."));
    check_run(warnings, old, "old");
    check_run(warnings, new, "new");
    return warnings;
}
