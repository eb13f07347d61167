/* The rules of --fail-on, and the waivers that accept a breach. */
#ifndef PA_COMPARE_RULES_H
#define PA_COMPARE_RULES_H

#include "model/model.h"

typedef enum { RULE_VECTORIZATION, RULE_REMAINDER, RULE_ITERATIONS, RULE_TIME, RULE_COUNT } Rule;

extern const char *const rules_names[RULE_COUNT];

typedef struct {
    Rule rule; /* RULE_COUNT for any */
    char *file, *function, *reason;
    guint line; /* 0 for any */
    guint row;
} Waiver;

typedef struct {
    gboolean on[RULE_COUNT];
    double limit[RULE_COUNT]; /* a ratio */
    GArray *waivers;          /* Waiver */
} Rules;

Rules *rules_new(void);
void rules_free(Rules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rules, rules_free)

/* Switches on the rules of a list such as "vectorization,time=10". */
gboolean rules_parse(Rules *rules, const char *list, GError **error);

gboolean rules_read_waivers(Rules *rules, const char *path, GError **error);

/* The first waiver of this rule for a loop, or NULL. */
const Waiver *rules_find_waiver(const Rules *rules, Rule rule, const ModelLoop *loop);

#endif
