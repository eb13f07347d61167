/* `pa-report suggest`: a ranges file for the loop nests that hold most of a run's time. */
#include "assemble/load.h"
#include "command/command.h"

#include <stdio.h>
#include <string.h>

static const double enough = 0.9;     /* of the time in loops */
static const double too_small = 0.01; /* likewise */

typedef struct {
    const ModelLoop *loop; /* the outermost */
    double seconds;
} Nest;

static int compare_nests(gconstpointer left, gconstpointer right)
{
    const Nest *a = left, *b = right;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

/* A loop of a system header counts for the user's nest that it runs in, if there is one. */
static void credit(GArray *nests, const ModelContext *context, const ModelLoop *around)
{
    const ModelLoop *top = context->loop;
    while (top && top->parent)
        top = top->parent;
    if (!top || (around && top->file->outside))
        top = around;
    if (top) {
        PA_AT(nests, Nest, top->id - 1)->loop = top;
        PA_AT(nests, Nest, top->id - 1)->seconds += context->self;
    }
    for (guint c = 0; c < context->children->len; c++)
        credit(nests, context->children->pdata[c], top);
}

static GArray *find_nests(const Model *model)
{
    GArray *nests = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Nest)), model->loops->len);
    credit(nests, model->context, NULL);
    g_array_sort(nests, compare_nests);
    return nests;
}

/* The file field is a glob, and "?" is the one way to spell a character that means something there. */
static void print_field(const char *text, gboolean glob)
{
    gboolean quoted = text[strcspn(text, ",; \t\"#")] != '\0';
    fputs(quoted ? "\"" : "", stdout);
    for (; *text; text++) {
        if (*text == '"')
            putchar('"');
        putchar(glob && strchr("*[]\\", *text) ? '?' : *text);
    }
    fputs(quoted ? "\"," : ",", stdout);
}

/* The lines are enough, and a name that is not plain could fail to match. */
static const char *module_of(const ModelLoop *loop)
{
    const char *name = loop->function;
    return *name && !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")] ? name : "*";
}

static void print_ranges(const Model *model)
{
    g_autoptr(GArray) nests = find_nests(model);
    double covered = 0;
    puts("# The loop nests that hold most of the time. Build with: pa-build --ranges FILE\n"
         "# file, module, first line, last line\n"
         "*all");
    for (guint n = 0; n < nests->len && covered < enough * model->in_loops; n++) {
        const Nest *nest = PA_AT(nests, Nest, n);
        if (!nest->loop || (n > 0 && nest->seconds < too_small * model->in_loops))
            break;
        printf("# %.1f%% of the run\n", model_percent(model, nest->seconds));
        print_field(nest->loop->file->path, TRUE);
        print_field(module_of(nest->loop), FALSE);
        printf("%u,%u\n", nest->loop->first_line, nest->loop->last_line);
        covered += nest->seconds;
    }
}

int suggest_command(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    g_auto(GStrv) named = command_parse(
        argv, "[DATA]...", "Prints a ranges file for the loop nests that hold 90% of the time in loops.",
        NULL, error);
    if (!named)
        return COMMAND_FAILED;
    const char *const *data = command_data(named);
    g_autofree char *names = g_strjoinv(", ", (char **)data);
    g_autoptr(Profile) profile = load_profile(data, &(LoadOptions){0}, error);
    g_autoptr(Model) model = profile ? assemble_model(profile, error) : NULL;
    if (!model || !load_check_filled(model, names, error))
        return COMMAND_FAILED;
    if (!(model->in_loops > 0)) {
        g_set_error(error, INPUT_ERROR, 0, "nothing to suggest from %s: no time was spent in a loop", names);
        return COMMAND_FAILED;
    }
    command_warn(model);
    print_ranges(model);
    return COMMAND_DONE;
}
