/* The page of one hot loop: its source, findings, parts, machine code, and its time by test and thread. */
#ifndef PA_OUTPUT_HTML_LOOP_H
#define PA_OUTPUT_HTML_LOOP_H

#include "output/html_source.h"

gboolean html_loop_write(const View *view, const Site *site, const SourcePlan *plan, const ModelLoop *loop,
                         GError **error);

#endif
