#include "analysis/account_split.h"

enum { MAX_UNSEEN = 2 }; /* samples' worth of time that may go to parts which no sample hit */

/* A claim on a holder's time. */
typedef struct {
    gint context;
    PaMethod method;
    gboolean certain; /* in a rich holder: samples there stand behind it */
    double samples, sampled_ns;
    double expected_ns; /* from the counts */
    gint next;
} Claim;

typedef struct {
    gint first, last; /* claims, or -1 */
    double expected_ns;
    double own_samples, own_sampled_ns;
    double other_samples, other_sampled_ns;
} Holder;

/* A sighting, with the count that it is of. */
typedef struct {
    gint count, holder, context;
    gboolean placed;
    double entries;
} Place;

typedef struct {
    const AccountThread *view;
    const AccountTree *tree;
    const AccountRate *rates;
    double cycle_ns;
    Holder *holders;     /* by node */
    double *timed_ns;    /* by count */
    gboolean *sighted;   /* by count */
    GHashTable *sampled; /* the pairs of count and holder that have a certain claim */
    GArray *claims;
    GArray *portions;
} Split;

static gboolean is_rich(const Split *split, gint holder)
{
    return split->view->nodes[holder].samples >= ACCOUNT_RICH;
}

static gpointer pair_of(const Split *split, gint count, gint holder)
{
    return GSIZE_TO_POINTER((gsize)count * split->view->node_count + holder);
}

static Claim *claim_at(const Split *split, gint index)
{
    return index < 0 ? NULL : PA_AT(split->claims, Claim, index);
}

static void append_claims(Split *split, gint holder, gint first, gint last, double expected_ns)
{
    Holder *list = &split->holders[holder];
    *(list->last < 0 ? &list->first : &claim_at(split, list->last)->next) = first;
    list->last = last;
    list->expected_ns += expected_ns;
}

static void add_claim(Split *split, gint holder, Claim claim)
{
    claim.next = -1;
    g_array_append_val(split->claims, claim);
    append_claims(split, holder, (gint)split->claims->len - 1, (gint)split->claims->len - 1,
                  claim.expected_ns);
}

/* In a holder with few samples each one is too large a lump, so it counts only where nothing else is known.
 */
static void claim_by_samples(Split *split)
{
    for (guint i = 0; i < split->view->hits->len; i++) {
        const AccountHit *hit = PA_AT(split->view->hits, AccountHit, i);
        Claim claim = {.context = hit->context,
                       .samples = hit->share * (double)hit->sample->samples,
                       .sampled_ns = hit->share * (double)hit->sample->ns};
        split->holders[hit->holder].other_samples += hit->own ? 0 : claim.samples;
        split->holders[hit->holder].other_sampled_ns += hit->own ? 0 : claim.sampled_ns;
        if (hit->own) {
            split->holders[hit->holder].own_samples += claim.samples;
            split->holders[hit->holder].own_sampled_ns += claim.sampled_ns;
        } else if (is_rich(split, hit->holder)) {
            claim.method = account_rates_method(&split->rates[hit->part]);
            claim.certain = claim.method == PA_METHOD_SAMPLED;
            if (claim.certain)
                g_hash_table_add(split->sampled, pair_of(split, hit->count, hit->holder));
            add_claim(split, hit->holder, claim);
        } else if (!split->sighted[hit->count]) {
            claim.method = PA_METHOD_SAMPLED;
            claim.expected_ns = claim.sampled_ns;
            add_claim(split, hit->holder, claim);
        }
    }
}

static gint compare_places(gconstpointer a, gconstpointer b)
{
    const Place *left = a, *right = b;
    return left->count != right->count ? left->count - right->count : left->holder - right->holder;
}

static GArray *list_places(Split *split)
{
    const AccountThread *view = split->view;
    GArray *places = g_array_new(FALSE, FALSE, sizeof(Place));
    for (guint i = 0; i < view->thread->sightings->len; i++) {
        const PaSighting *sighting = PA_AT(view->thread->sightings, PaSighting, i);
        gint holder = account_thread_node(view, sighting->holder);
        if (holder < 0 || sighting->node <= 0 || account_thread_node(view, sighting->node) != sighting->node)
            continue;
        const AccountNode *node = &view->nodes[sighting->node];
        Place place = {node->count, holder, node->context, sighting->placed, (double)sighting->entries};
        if (place.entries > 0 &&
            account_thread_untimed_work(PA_AT(view->thread->counts, PaCount, node->count))) {
            split->sighted[place.count] = TRUE;
            g_array_append_val(places, place);
        }
    }
    g_array_sort(places, compare_places);
    return places;
}

/* The places of one count under one holder. Those whose callers are known speak for the others. */
static void claim_under_holder(Split *split, const Place *places, guint length, double ns_per_entry)
{
    if (g_hash_table_contains(split->sampled, pair_of(split, places->count, places->holder)))
        return;
    double all = 0, placed = 0;
    for (guint i = 0; i < length; i++) {
        all += places[i].entries;
        placed += places[i].placed ? places[i].entries : 0;
    }
    PaMethod method = account_rates_method(&split->rates[split->view->parts[places->count]]);
    for (guint i = 0; i < length; i++) {
        double entries = placed == 0        ? places[i].entries
                         : places[i].placed ? places[i].entries * all / placed
                                            : 0;
        if (entries > 0)
            add_claim(split, places->holder,
                      (Claim){.context = places[i].context,
                              .method = method,
                              .expected_ns = entries * ns_per_entry});
    }
}

static void claim_by_counts(Split *split, const GArray *list)
{
    const Place *places = (const Place *)list->data;
    for (guint first = 0, end = 0; first < list->len; first = end) {
        gint count = places[first].count;
        double entries = 0;
        for (; end < list->len && places[end].count == count; end++)
            entries += places[end].entries;
        double ns = (double)account_thread_untimed_work(PA_AT(split->view->thread->counts, PaCount, count)) *
                    account_rates_ns(&split->rates[split->view->parts[count]], split->cycle_ns);
        for (guint from = first, to = first; from < end; from = to) {
            while (to < end && places[to].holder == places[from].holder)
                to++;
            claim_under_holder(split, places + from, to - from, ns / entries);
        }
    }
}

/* What the holder's own instructions should take. */
static double own_expected_ns(const Split *split, const AccountNode *node)
{
    if (node->count < 0 || node->ns == 0)
        return 0;
    double work = (double)account_thread_timed_work(PA_AT(split->view->thread->counts, PaCount, node->count));
    return work * account_rates_own_ns(&split->rates[node->part], split->cycle_ns) * (double)node->ns /
           split->timed_ns[node->count];
}

static gboolean may_call(const Split *split, const AccountNode *node)
{
    return node->part < 0 || split->tree->parts[node->part].calls;
}

/* Whether the samples of all threads together show what a holder does with all its time. */
static gboolean is_known(const Split *split, const AccountNode *node)
{
    if (node->part < 0)
        return FALSE;
    const AccountRate *rate = &split->rates[node->part];
    return may_call(split, node) ? account_rates_stays_awake(rate) : rate->held.samples >= ACCOUNT_RICH;
}

static void give(Split *split, gint holder, const Claim *claim, double ns, guint64 *left)
{
    AccountPortion portion = {holder, claim->context, claim->method,
                              ns < (double)*left ? (guint64)ns : *left};
    *left -= portion.ns;
    g_array_append_val(split->portions, portion);
}

/* Claims that are not certain, and a holder that no sample hit, are too rare to be judged singly. Their
 * samples together say what they took, and each gets the mean of its shares of those samples and of what is
 * expected. */
static void split_by_samples(Split *split, gint index, guint64 *left)
{
    const AccountNode *node = &split->view->nodes[index];
    const Holder *holder = &split->holders[index];
    double certain_ns = holder->own_sampled_ns, rare_samples = 0, rare_ns = 0;
    double expected_ns = holder->expected_ns + (holder->own_samples > 0 ? 0 : own_expected_ns(split, node));
    for (const Claim *claim = claim_at(split, holder->first); claim; claim = claim_at(split, claim->next)) {
        *(claim->certain ? &certain_ns : &rare_ns) += claim->sampled_ns;
        rare_samples += claim->certain ? 0 : claim->samples;
    }
    double sample_ns = (certain_ns + rare_ns) / (double)node->samples, pool_ns = rare_ns;
    if (rare_samples < ACCOUNT_ENOUGH_SAMPLES)
        pool_ns = CLAMP(expected_ns, rare_ns / 2, rare_ns + MAX_UNSEEN * sample_ns);
    double all_ns = certain_ns + pool_ns, ns = (double)node->ns;
    gboolean fills =
        !may_call(split, node) || account_rates_explain((AccountWeight){(double)node->samples, all_ns}, ns);
    double scale = fills && all_ns > 0 ? ns / all_ns : 1;
    double views = (rare_ns > 0) + (expected_ns > 0);
    for (const Claim *claim = claim_at(split, holder->first); claim; claim = claim_at(split, claim->next)) {
        double share = (rare_ns > 0 ? claim->sampled_ns / rare_ns : 0) +
                       (expected_ns > 0 ? claim->expected_ns / expected_ns : 0);
        give(split, index, claim,
             scale * (claim->certain ? claim->sampled_ns : pool_ns * share / MAX(views, 1)), left);
    }
}

/* All claims shrink alike if the holder has too little, and grow alike if samples show what it does with its
 * time. Otherwise only the modelled ones grow: to what it has where nothing else can have run, and elsewhere
 * to what its few samples prove, which is all but one of those outside its own code. */
static void split_by_counts(Split *split, gint index, guint64 *left)
{
    const AccountNode *node = &split->view->nodes[index];
    const Holder *holder = &split->holders[index];
    double ns = (double)node->ns, own_ns = own_expected_ns(split, node), modelled_ns = 0;
    double all_ns = holder->expected_ns + own_ns, spare_ns = ns - all_ns;
    for (const Claim *claim = claim_at(split, holder->first); claim; claim = claim_at(split, claim->next))
        modelled_ns += claim->method == PA_METHOD_MODELLED ? claim->expected_ns : 0;
    if (may_call(split, node)) {
        double proven_ns = holder->other_sampled_ns * (1 - 1 / MAX(holder->other_samples, 1));
        spare_ns = MIN(spare_ns, proven_ns - holder->expected_ns);
    } else {
        modelled_ns += own_ns;
    }
    gboolean alike = all_ns > ns || (all_ns > 0 && is_known(split, node));
    double scale = alike ? ns / all_ns : 1;
    double growth = !alike && spare_ns > 0 && modelled_ns > 0 ? 1 + spare_ns / modelled_ns : 1;
    for (const Claim *claim = claim_at(split, holder->first); claim; claim = claim_at(split, claim->next))
        give(split, index, claim,
             claim->expected_ns * (claim->method == PA_METHOD_MODELLED ? scale * growth : scale), left);
}

/* A look may have met a short part during one of its few timed entries. What it stands for then happened in
 * the untimed ones, under a holder further out. */
static gboolean pass_up(Split *split, gint index)
{
    const AccountNode *node = &split->view->nodes[index];
    Holder *holder = &split->holders[index];
    if (index == 0 || holder->first < 0 || is_rich(split, index) ||
        holder->expected_ns <= 2 * (double)node->ns)
        return FALSE;
    const PaCount *count = PA_AT(split->view->thread->counts, PaCount, node->count);
    if (node->ns && !account_thread_untimed_work(count))
        return FALSE;
    append_claims(split, node->parent, holder->first, holder->last, holder->expected_ns);
    return TRUE;
}

static void split_holder(Split *split, gint index)
{
    const AccountNode *node = &split->view->nodes[index];
    guint64 left = node->ns;
    if (is_rich(split, index))
        split_by_samples(split, index, &left);
    else if (!pass_up(split, index))
        split_by_counts(split, index, &left);
    AccountPortion kept = {index, node->context, PA_METHOD_TIMED, left};
    g_array_append_val(split->portions, kept);
}

void account_split(const AccountThread *view, const AccountTree *tree, const AccountRate *rates,
                   double cycle_ns, GArray *portions)
{
    g_autofree Holder *holders = g_new0(Holder, view->node_count);
    g_autofree double *timed_ns = g_new0(double, view->thread->counts->len);
    g_autofree gboolean *sighted = g_new0(gboolean, view->thread->counts->len);
    g_autoptr(GHashTable) sampled = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) claims = g_array_new(FALSE, FALSE, sizeof(Claim));
    Split split = {view, tree, rates, cycle_ns, holders, timed_ns, sighted, sampled, claims, portions};
    for (guint i = 0; i < view->node_count; i++) {
        holders[i].first = holders[i].last = -1;
        if (view->nodes[i].count >= 0)
            timed_ns[view->nodes[i].count] += (double)view->nodes[i].ns;
    }
    g_autoptr(GArray) places = list_places(&split);
    claim_by_samples(&split);
    claim_by_counts(&split, places);
    for (gint i = (gint)view->node_count - 1; i >= 0; i--)
        if (view->nodes[i].stands_for == i)
            split_holder(&split, i);
}
