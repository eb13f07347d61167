/* The front page, and the other pages of the menu. */
#ifndef PA_OUTPUT_HTML_OVERVIEW_H
#define PA_OUTPUT_HTML_OVERVIEW_H

#include "output/site.h"
#include "output/view.h"

/* Also fills the site's menu. */
gboolean html_overview_write(const View *view, Site *site, GError **error);

#endif
