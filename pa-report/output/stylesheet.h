/* Turns the XML of a page into HTML with the templates. The only module that knows libxslt. */
#ifndef PA_OUTPUT_STYLESHEET_H
#define PA_OUTPUT_STYLESHEET_H

#include <glib.h>
#include <libxml/tree.h>

typedef struct Stylesheet Stylesheet;

/* `paths` are XSLT files, ended by NULL. The rules of a later one take the place of an earlier one's. */
Stylesheet *stylesheet_load(const char *const *paths, GError **error);
void stylesheet_free(Stylesheet *stylesheet);

/* A template can neither write files nor use the network. */
GBytes *stylesheet_apply(Stylesheet *stylesheet, xmlDoc *page, GError **error);

#endif
