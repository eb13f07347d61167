/* The annotated source of a listing: a gutter that draws each loop, and after each nest its loops' parts. */
#ifndef PA_OUTPUT_LISTING_SOURCE_H
#define PA_OUTPUT_LISTING_SOURCE_H

#include "output/sink.h"
#include "output/view.h"

void listing_source_print(const View *view, Sink *sink);

#endif
