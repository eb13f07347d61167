/* Each loop over a series of releases. A release is read, matched with the one before and let go, so a long
 * series needs no more memory than two models and a few figures for each loop that ran. */
#ifndef PA_COMPARE_HISTORY_H
#define PA_COMPARE_HISTORY_H

#include "model/model.h"

typedef struct {
    guint release;
    double seconds, error, iterations; /* of one repeat; NAN if not known */
    const char *marks;
    const char *method;
    gboolean decided; /* the compiler made something else of it than in the release before */
    gboolean edited;
} HistoryPoint;

typedef struct {
    const char *path, *function; /* with `line`: where it last stood */
    guint line;
    double peak;    /* its largest share of a run */
    GArray *points; /* HistoryPoint: from the first release in which it ran, while it has a partner */
} HistoryTrack;

typedef struct {
    const char *name, *revision, *compiler;
    gint64 date;
    double seconds, error;
} HistoryRelease;

typedef struct {
    GArray *releases;    /* HistoryRelease */
    GPtrArray *tracks;   /* HistoryTrack */
    GPtrArray *warnings; /* char * */
    /* Private. */
    Model *last;
    HistoryTrack **track_of; /* by the id of a loop of `last` */
    GStringChunk *strings;
} History;

History *history_new(void);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* Takes the model of the next release. */
void history_add(History *history, Model *model, const char *name);

/* After the last release: sorts the tracks, the largest peak first. */
void history_finish(History *history);

#endif
