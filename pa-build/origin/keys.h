/* Lists of guint64 keys, which may repeat. */
#ifndef PA_ORIGIN_KEYS_H
#define PA_ORIGIN_KEYS_H

#include <glib.h>

GArray *keys_new(void);
void keys_add(GArray *keys, guint64 key);
void keys_sort(GArray *keys);

/* These need the lists sorted. */
guint keys_count(const GArray *keys, guint64 key);
gboolean keys_meet(const GArray *a, const GArray *b);

/* The greatest common divisor of the numbers of times that each key occurs. */
guint keys_repeats(const GArray *keys);

#endif
