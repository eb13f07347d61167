/* A folder of pages that share templates, style and a menu. */
#ifndef PA_OUTPUT_SITE_H
#define PA_OUTPUT_SITE_H

#include "output/stylesheet.h"

typedef struct {
    char *directory;
    char *title;
    Stylesheet *stylesheet;
    GPtrArray *menu; /* a label, then its link, and so on */
} Site;

/* Loads the templates and copies their styles, scripts and images into `directory`. `overrides` is the user's
 * folder of templates, or NULL. */
Site *site_open(const char *directory, const char *title, const char *overrides, GError **error);
void site_free(Site *site);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Site, site_free)

void site_add_menu(Site *site, const char *label, const char *link);

#endif
