/* One line on stderr that says what long work is doing. Silent unless stderr is a terminal. */
#ifndef PA_MODEL_PROGRESS_H
#define PA_MODEL_PROGRESS_H

#include <glib.h>

/* Shows "STEP done/count", or the step alone if `count` is 0. Cheap enough to call for each item. */
void progress_show(const char *step, guint done, guint count);

/* Wipes the line. To be called before anything else is printed. */
void progress_clear(void);

#endif
