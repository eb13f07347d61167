#include "driver/spare.h"

#include <stdio.h>
#include <string.h>

/* The warning stands in the rest of the line. */
#define MARK "\n\t.end\n# pa-build: "

gboolean spare_add(Job *job, const char *probed, const char *assembly, GError **error)
{
    g_autofree char *name = g_strdelimit(g_strdup(job_name(job)), "\n", ' ');
    g_autofree char *mark = g_strdup_printf(MARK JOB_NO_PROBES "\n", name, JOB_PROBES_REFUSED);
    job_note_no_probes(job, JOB_PROBES_REFUSED);
    g_autoptr(GMappedFile) file = g_mapped_file_new(assembly, FALSE, error);
    return file && files_write(probed, mark, strlen(mark), TRUE, error) &&
           files_write(probed, g_mapped_file_get_contents(file), g_mapped_file_get_length(file), TRUE,
                       error) &&
           job_embed(job, probed, error);
}

/* Leaves only the spare text in the file. Returns its warning, or NULL if there is none. */
static char *take_spare(const char *path)
{
    g_autofree char *text = NULL;
    gsize size = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, &size, NULL))
        return NULL;
    const char *mark = memmem(text, size, MARK, strlen(MARK));
    const char *end = mark ? strchr(mark + strlen(MARK), '\n') : NULL;
    if (!end || !files_write(path, end + 1, size - (gsize)(end + 1 - text), FALSE, NULL))
        return NULL;
    return g_strndup(mark + strlen(MARK), (gsize)(end - mark) - strlen(MARK));
}

gboolean spare_assemble(const Words *command, gboolean verbose, GError **error)
{
    g_autoptr(Session) session = session_new(verbose, error);
    if (!session)
        return FALSE;
    session_follow_parent();
    g_autoptr(GString) messages = g_string_new(NULL);
    g_autoptr(GError) fault = NULL;
    gboolean done = session_capture(session, command, NULL, messages, &fault);
    g_autofree char *warning = done ? NULL : take_spare(WORD(command, command->len - 1));
    if (!warning || verbose)
        session_show(messages);
    if (!warning) {
        if (!done)
            g_propagate_error(error, g_steal_pointer(&fault));
        return done;
    }
    if (!session_run(session, command, NULL, error))
        return FALSE;
    (void)fprintf(stderr, "pa-build: %s\n", warning);
    return TRUE;
}
