/* Holds a comparison against the rules. */
#ifndef PA_COMPARE_GATE_H
#define PA_COMPARE_GATE_H

#include "compare/comparison.h"
#include "compare/rules.h"

typedef struct {
    Rule rule;
    const Change *change;
    const Waiver *waiver; /* or NULL */
} Breach;

typedef struct {
    gboolean on;
    const char *skipped; /* why the rule was not applied at all; or NULL */
    guint checked;       /* loops */
    guint unchecked;     /* loops of both releases that lack the figure */
    guint broken, waived;
} Verdict;

typedef struct {
    Verdict verdicts[RULE_COUNT];
    GArray *breaches;  /* Breach, by rule and then as the changes are */
    GPtrArray *unused; /* Waiver: those of rules that were applied, and that accepted nothing */
    guint broken;      /* the breaches without a waiver */
} Gate;

/* Both arguments must outlive it. */
Gate *gate_new(const Comparison *comparison, const Rules *rules);
void gate_free(Gate *gate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gate, gate_free)

#endif
