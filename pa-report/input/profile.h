/* A profile: all that a report is made from, as it was recorded. The archive stores exactly this, and the
 * model is a function of it alone. It is a record in the sense of format/record.h. */
#ifndef PA_INPUT_PROFILE_H
#define PA_INPUT_PROFILE_H

#include "format/map.h"
#include "format/run.h"

#define INPUT_ERROR (g_quark_from_static_string("pa-input-error"))

typedef struct {
    const char *text;
} ProfileLine;

/* From the worst to the best; a merge keeps the best. */
typedef enum { SOURCE_MISSING, SOURCE_CHANGED, SOURCE_WITHHELD, SOURCE_KEPT } SourceState;

/* A source file that holds code which ran. */
typedef struct {
    const char *path, *hash; /* as in PaFile */
    guint state;             /* SourceState */
    GArray *lines;           /* ProfileLine, in the sense of model/clean.h */
} ProfileSource;

typedef struct {
    const char *name; /* as given to --table */
    gboolean forced;  /* it was given to pa-report, so it outranks the build's and the processor's */
    GArray *lines;    /* ProfileLine */
} ProfileTable;

/* How the time of a part is shared among its source loops. */
typedef enum { BASIS_AUTO, BASIS_TABLE, BASIS_SAMPLES } Basis;

typedef struct {
    const char *release, *revision;
    guint basis;         /* Basis */
    gboolean from_trace; /* figures come from the timeline, not from the sums that the programs kept */
    guint64 date;        /* SOURCE_DATE_EPOCH, or 0 */
    GArray *roots;       /* ProfileLine: the source roots that were named, as the compiler saw them */
    GArray *notes;       /* PaNote: files that were skipped, and --note */
    GArray *tables;      /* ProfileTable; one, after tables_choose */
    GArray *sources;     /* ProfileSource, by path and hash */
    GArray *maps;        /* PaMap, by source, output and id */
    GArray *builds;      /* PaBuild, by id */
    GArray *processes;   /* PaProcess, by start */
} Profile;

extern const RecordType profile_type, profile_source_type, profile_table_type, profile_process_type;
extern const RecordType profile_build_type;
extern const char *const profile_bases[]; /* the names of the values of Basis */

Profile *profile_new(void);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

/* Each moves the contents of its second argument into the profile, and leaves that empty. */
void profile_take(Profile *profile, Profile *other);
void profile_take_maps(Profile *profile, GPtrArray *maps);
void profile_take_runs(Profile *profile, PaRuns *runs);

void profile_add_note(Profile *profile, const char *subject, const char *reason);

/* Sorts each list and joins what stands twice in it, so that the order of the inputs leaves no trace. */
void profile_settle(Profile *profile);

/* The source of a file in a settled profile, or NULL. */
ProfileSource *profile_find_source(const Profile *profile, const PaFile *file);

#endif
