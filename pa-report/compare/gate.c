#include "compare/gate.h"

/* A rise by exactly the limit passes, whatever the rounding. */
#define SLACK 1e-9

static const char *find_reason_to_skip(const Comparison *comparison, Rule rule)
{
    if (rule == RULE_TIME)
        return comparison->same_processor ? NULL : "the processors differ";
    if (rule != RULE_VECTORIZATION && comparison->same_build)
        return "both are runs of one build, so only their input can have changed the counts";
    return NULL;
}

/* Positive if the rule is broken, and NAN if that cannot be told. */
static double excess(const Change *change, Rule rule, double limit)
{
    switch (rule) {
    case RULE_VECTORIZATION:
        if (change->old.loop->state == MODEL_LOOP_UNPROBED || change->new.loop->state == MODEL_LOOP_UNPROBED)
            return NAN;
        return (double)change->old_bits - change->new_bits;
    case RULE_REMAINDER:
        if (change->old.iterations == 0 || change->new.iterations == 0)
            return 0;
        return change->new.leftover - change->old.leftover - limit - SLACK;
    case RULE_ITERATIONS:
        return change->new_work - change->old_work - change->old_work * limit * (1 + SLACK);
    default:
        return isnan(change->noise)
                   ? NAN
                   : comparison_delta(change) - MAX(change->noise, limit * change->old.seconds);
    }
}

static void apply(Gate *gate, const Comparison *comparison, const Rules *rules, Rule rule)
{
    Verdict *verdict = &gate->verdicts[rule];

    verdict->on = TRUE;
    verdict->skipped = find_reason_to_skip(comparison, rule);
    for (guint i = 0; !verdict->skipped && i < comparison->changes->len; i++) {
        const Change *change = PA_AT(comparison->changes, Change, i);
        if (!change->old.loop || !change->new.loop || change->new.loop->state == MODEL_LOOP_DELETED)
            continue;
        double over = excess(change, rule, rules->limit[rule]);
        *(isnan(over) ? &verdict->unchecked : &verdict->checked) += 1;
        if (!(over > 0))
            continue;
        Breach breach = {rule, change, rules_find_waiver(rules, rule, change->new.loop)};
        *(breach.waiver ? &verdict->waived : &verdict->broken) += 1;
        g_array_append_val(gate->breaches, breach);
    }
    gate->broken += verdict->broken;
}

Gate *gate_new(const Comparison *comparison, const Rules *rules)
{
    Gate *gate = g_new0(Gate, 1);
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);

    gate->breaches = g_array_new(FALSE, FALSE, sizeof(Breach));
    gate->unused = g_ptr_array_new();
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        if (rules->on[rule])
            apply(gate, comparison, rules, rule);
    for (guint i = 0; i < gate->breaches->len; i++)
        g_hash_table_add(used, (gpointer)PA_AT(gate->breaches, Breach, i)->waiver);
    for (guint i = 0; i < rules->waivers->len; i++) {
        Waiver *waiver = PA_AT(rules->waivers, Waiver, i);
        gboolean applied =
            waiver->rule == RULE_COUNT || (rules->on[waiver->rule] && !gate->verdicts[waiver->rule].skipped);
        if (applied && !g_hash_table_contains(used, waiver))
            g_ptr_array_add(gate->unused, waiver);
    }
    return gate;
}

void gate_free(Gate *gate)
{
    if (!gate)
        return;
    g_array_unref(gate->breaches);
    g_ptr_array_unref(gate->unused);
    g_free(gate);
}
