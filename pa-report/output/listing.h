/* listing.txt, or for a steady view decisions.txt; and the summary for the terminal. */
#ifndef PA_OUTPUT_LISTING_H
#define PA_OUTPUT_LISTING_H

#include "output/view.h"

gboolean listing_write(const View *view, const char *directory, GError **error);
char *listing_summary(const View *view, const char *shown_directory);

#endif
