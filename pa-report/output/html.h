/* The pages of a report. Their number and size are bounded, so a huge program costs no more time than a large
 * one; each page says what it leaves out. */
#ifndef PA_OUTPUT_HTML_H
#define PA_OUTPUT_HTML_H

#include "output/view.h"

gboolean html_write(const View *view, const char *directory, const char *templates, GError **error);

#endif
