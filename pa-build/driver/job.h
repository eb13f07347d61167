/* One unit on its way from the compiler to the assembler: all that is known of it, whichever compiler made
 * it. */
#ifndef PA_DRIVER_JOB_H
#define PA_DRIVER_JOB_H

#include "driver/options.h"
#include "driver/plan.h"
#include "outline/outline.h"

/* The warning for a unit, by its name and the cause; and one such cause. */
#define JOB_NO_PROBES "warning: %s has no probes: %s"
#define JOB_PROBES_REFUSED "the assembler refused the code with probes"

typedef struct {
    Session *session;
    const Options *options;
    PlanFamily family;
    PaMap *map;
    Words
        *settings; /* the compiler's options that bear on the analysis, after a first word that is not read */
    Paths *paths;
    Outline *outline; /* or NULL */
    GArray *remarks;  /* Remark */
    Words *assembler; /* lacks the input and the output; set by the caller before job_assemble or job_probe */
} Job;

/* `command` is the user's, and `step` is the one that makes the code. `source` is NULL in a link. */
Job *job_new(Session *session, const Options *options, PlanFamily family, const Words *command,
             const Words *step, const char *source, GError **error);
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

/* Follows prefix maps, include folders and register conventions among these options. */
void job_add_settings(Job *job, const Words *words);

void job_describe(Job *job, const char *compiler, const char *version);

/* The source, or in a link the output. */
const char *job_name(const Job *job);

/* Whether this is one of the programs that a configure script tries. They must leave no data behind. */
gboolean job_is_for_configure(const Job *job);

/* Why code made with these options can take no probe and need no runtime; or NULL. */
const char *job_find_refusal(const Job *job, const Words *command);

/* What cannot be read becomes a note in the map. `path` is NULL if the compiler failed to write the outline.
 */
void job_read_outline(Job *job, const char *path);
void job_read_remarks(Job *job, const char *path);

/* Notes that the compiler crashed when it was asked for remarks, and did not without. */
void job_lose_remarks(Job *job);

gboolean job_assemble(Job *job, const char *input, const char *output, GError **error);

/* Adds probes and the map to an assembly file. Returns the file with the result. Where the analysis fails,
 * that is the code as it was, and the map tells why. Otherwise job->map is left as it was. */
const char *job_probe(Job *job, const char *assembly, GError **error);

/* Notes in the map that the unit is compiled without probes. */
void job_note_no_probes(Job *job, const char *cause);

/* The same, with a warning. */
void job_give_up(Job *job, const char *cause);

/* Assembles `probed`, which job_probe() made of `assembly`, and returns it. If the assembler refuses it,
 * gives up and returns `assembly`, with a map. */
const char *job_try_probed(Job *job, const char *probed, const char *assembly, const char *object,
                           GError **error);

/* Appends only the map to an assembly file, which is created if need be. */
gboolean job_embed(Job *job, const char *assembly, GError **error);

#endif
