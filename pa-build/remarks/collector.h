/* What the readers of remarks share: opening the file, naming causes, and keeping each remark once. */
#ifndef PA_REMARKS_COLLECTOR_H
#define PA_REMARKS_COLLECTOR_H

#include "remarks/remarks.h"

typedef struct {
    GArray *remarks;
    GHashTable *seen;
    GMappedFile *file; /* NULL if there is none */
} Collector;

/* A phrase of the compiler's, and the word of the vocabulary for it. A table ends with a NULL phrase. */
typedef struct {
    const char *phrase, *word;
} CollectorRule;

gboolean collector_open(Collector *collector, GArray *remarks, const char *path, GError **error);
void collector_clear(Collector *collector);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Collector, collector_clear)

/* A remark about the loop at its own position, which says nothing yet. */
Remark collector_start(const char *file, guint line, guint column);

/* Interns its strings, and adds it unless it is there. */
void collector_add(Collector *collector, Remark remark);

/* The word of the first rule whose phrase is in `text`, or of the table's end. */
const char *collector_classify(const CollectorRule *rules, const char *text);

#endif
