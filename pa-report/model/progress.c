#include "model/progress.h"

#include <stdio.h>
#include <unistd.h>

enum { UPDATES = 100 };

static gboolean on_terminal(void)
{
    return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void progress_show(const char *step, guint done, guint count)
{
    if (done % (count / UPDATES + 1) != 0 || !on_terminal())
        return;
    if (count)
        g_printerr("\r\033[K%s %u/%u", step, done, count);
    else
        g_printerr("\r\033[K%s", step);
}

void progress_clear(void)
{
    if (on_terminal())
        g_printerr("\r\033[K");
}
