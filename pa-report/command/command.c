#include "command/command.h"

#include "model/progress.h"

#include <stdio.h>

enum { WARNINGS_SHOWN = 20 };

char **command_parse(char **argv, const char *usage, const char *summary, const GOptionEntry *options,
                     GError **error)
{
    char **rest = NULL;
    const GOptionEntry remaining[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &rest, NULL, NULL}, {0}};
    g_autoptr(GOptionContext) context = g_option_context_new(usage);
    g_auto(GStrv) arguments = g_strdupv(argv);
    g_option_context_set_summary(context, summary);
    if (options)
        g_option_context_add_main_entries(context, options, NULL);
    g_option_context_add_main_entries(context, remaining, NULL);
    g_autoptr(GError) failure = NULL;
    if (g_option_context_parse_strv(context, &arguments, &failure))
        return rest ? rest : g_new0(char *, 1);
    g_set_error(error, failure->domain, failure->code, "%s; see '%s --help'", failure->message,
                g_get_prgname());
    return NULL;
}

const char *const *command_data(char **named)
{
    static const char *const usual[] = {"pa-data", NULL};
    return *named ? (const char *const *)named : usual;
}

void command_warn(const Model *model)
{
    guint count = 0;
    progress_clear();
    for (guint n = 0; n < model->notes->len; n++) {
        const ModelNote *note = PA_AT(model->notes, ModelNote, n);
        if (note->kind == MODEL_NOTE_WARNING && count++ < WARNINGS_SHOWN)
            fprintf(stderr, "pa-report: warning: %s%s%s\n", note->subject, *note->subject ? ": " : "",
                    note->text);
    }
    if (count > WARNINGS_SHOWN)
        fprintf(stderr, "pa-report: %u more warnings are in the report\n", count - WARNINGS_SHOWN);
}
