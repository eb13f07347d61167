/* What the rules of findings.c share. Each rule looks at one loop that ran, and adds its findings. */
#ifndef PA_ANALYSIS_FINDINGS_RULES_H
#define PA_ANALYSIS_FINDINGS_RULES_H

#include "analysis/code.h"
#include "analysis/findings.h"

/* A loop's own parts, summed by kind. Their times include the loops that were unrolled or fused into them,
 * since a remedy acts on the whole part. */
typedef struct {
    const Model *model;
    const ModelLoop *loop;
    GArray *findings;
    double seconds[CODE_KINDS], entries[CODE_KINDS], iterations[CODE_KINDS];
    double all_seconds, all_iterations;
    double length;           /* code_mean_length */
    double innermost_scalar; /* the seconds in scalar object loops that neither hold nor call another */
    guint step;              /* the fewest iterations that a trip of a vector body does; 0 if not known */
    gboolean has_vector_body;
    const ModelLoop
        *driver; /* for a loop in a library's header: the project's loop that runs most of it, or NULL */
} Case;

/* Takes the two texts. The result stays valid until another is added. */
Finding *rules_add(Case *c, double stake, const char *title, char *evidence, char *remedy);

/* Points a finding at a line, if that is known. */
void rules_blame(Finding *finding, const ModelFile *file, guint line);

/* Whether a stake is large enough to tell of. */
gboolean rules_matter(const Case *c, double stake);

/* How a vectorized loop uses its vector body. */
void rules_check_vector(Case *c);

/* Why a loop's trips take as long as they do: scalar code, calls, waiting or division. */
void rules_check_pace(Case *c);

#endif
