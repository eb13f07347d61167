/* Two passes over the threads: the first pools what their samples say of each part, and the second splits
 * each thread's time and adds it up. */
#include "analysis/account.h"

#include "analysis/account_calls.h"
#include "analysis/account_method.h"
#include "analysis/account_outside.h"
#include "analysis/account_split.h"

#include <math.h>

enum { MAX_EVENTS = 64 };

/* Roughly what a probe adds, in ticks, fitted to the benchmark's workloads and to Lua. Inside a nest with no
 * calls the records' address is at hand, and the probe overlaps with the loop's own work. */
#define NESTED_ENTRY_CYCLES 0.6
#define ENTRY_CYCLES 1.5
#define CALL_CYCLES 12.0

typedef struct {
    AccountEvidence evidence;
    double samples, setup_samples;
    gint share; /* its latest element of PaAccount.shares, or -1 */
} Ledger;

typedef struct {
    PaAccount *account;
    AccountTree tree;
    AccountRate *rates;
    Ledger *ledgers;
    GHashTable *event_indexes; /* by interned name, plus 1 */
    /* Of the thread at hand. */
    guint process, thread, first_share;
    GArray *portions; /* AccountPortion */
    GArray *totals;   /* guint64 by context: its total plus 1, or 0 if it is not in `touched` */
    GArray *touched;  /* gint */
} Books;

static PaPartAccount *part_at(const Books *books, gint part)
{
    return PA_AT(books->account->parts, PaPartAccount, part);
}

static guint64 *new_block(const Books *books, guint length)
{
    guint64 *block = g_new0(guint64, MAX(length, 1));
    g_ptr_array_add(books->account->blocks, block);
    return block;
}

static PaThreadShare *share_of(Books *books, gint part)
{
    GArray *shares = books->account->shares;
    if (books->ledgers[part].share < (gint)books->first_share) {
        PaThreadShare share = {.process = books->process, .thread = books->thread, .part = part};
        books->ledgers[part].share = (gint)shares->len;
        g_array_append_val(shares, share);
    }
    return PA_AT(shares, PaThreadShare, books->ledgers[part].share);
}

static void list_events(Books *books, const PaProcess *process)
{
    GArray *events = books->account->events;
    for (guint i = 0; i < process->events->len; i++) {
        const PaEvent *event = PA_AT(process->events, PaEvent, i);
        guint after = GPOINTER_TO_UINT(g_hash_table_lookup(books->event_indexes, event->name));
        if (after && !*event->missing)
            *PA_AT(events, PaEvent, after - 1) = *event;
        if (after || events->len == MAX_EVENTS)
            continue;
        g_array_append_val(events, *event);
        g_hash_table_insert(books->event_indexes, (gpointer)event->name, GUINT_TO_POINTER(events->len));
    }
}

static void add_readings(Books *books, const PaProcess *process, const AccountThread *view)
{
    for (guint i = 0; i < view->thread->readings->len; i++) {
        const PaReading *reading = PA_AT(view->thread->readings, PaReading, i);
        gint number = account_thread_part(view, reading->count);
        if (number < 0 || reading->event < 0 || (guint)reading->event >= process->events->len)
            continue;
        const char *name = PA_AT(process->events, PaEvent, reading->event)->name;
        guint after = GPOINTER_TO_UINT(g_hash_table_lookup(books->event_indexes, name));
        if (!after)
            continue;
        PaPartAccount *part = part_at(books, number);
        if (!part->events)
            part->events = new_block(books, books->account->events->len);
        part->events[after - 1] += reading->value;
        part->events_known |= G_GUINT64_CONSTANT(1) << (after - 1);
    }
}

static void add_counts(Books *books, const AccountThread *view, double cycle_ns)
{
    double cycles = 0;
    for (guint i = 0; i < view->thread->counts->len; i++) {
        const PaCount *count = PA_AT(view->thread->counts, PaCount, i);
        gint number = view->parts[i];
        if (number < 0 || (!count->entries && !count->trips))
            continue;
        share_of(books, number);
        part_at(books, number)->entries += count->entries;
        part_at(books, number)->trips += count->trips;
        part_at(books, number)->measured_entries += count->measured_entries;
        books->ledgers[number].evidence.measured_trips += count->measured_trips;
        const AccountPart *part = &books->tree.parts[number];
        gboolean nested = part->parent >= 0 && !books->tree.parts[part->parent].calls;
        cycles += (double)count->entries * (part->is_function ? CALL_CYCLES
                                            : nested          ? NESTED_ENTRY_CYCLES
                                                              : ENTRY_CYCLES);
        cycles += part->calls && !part->is_function ? (double)count->trips : 0;
    }
    books->account->probe_ns += view->thread->probe_ns + (guint64)MIN(cycles * cycle_ns, 1e18);
}

static void add_instruction_samples(const Books *books, const AccountHit *hit)
{
    const AccountPart *part = &books->tree.parts[hit->part];
    const GArray *instructions = part->function ? part->function->instructions : NULL;
    if (!instructions || hit->sample->instruction < 0 || (guint)hit->sample->instruction >= instructions->len)
        return;
    PaPartAccount *first = part_at(books, part->first);
    if (books->tree.parts[part->first].function != part->function)
        return;
    if (!first->instruction_samples)
        first->instruction_samples = new_block(books, instructions->len);
    first->instruction_samples[hit->sample->instruction] += hit->sample->samples;
}

static void add_samples(Books *books, const AccountThread *view)
{
    books->account->samples += view->samples;
    for (guint i = 0; i < view->hits->len; i++) {
        const AccountHit *hit = PA_AT(view->hits, AccountHit, i);
        const AccountOwners *owners = PA_AT(books->tree.owners, AccountOwners, hit->context);
        if (hit->setup)
            books->ledgers[hit->part].setup_samples += hit->share * (double)hit->sample->samples;
        else if (owners->loop >= 0)
            books->ledgers[owners->loop].samples += hit->share * (double)hit->sample->samples;
        if (owners->function >= 0)
            books->ledgers[owners->function].samples += hit->share * (double)hit->sample->samples;
        if (hit->part >= 0 && (i == 0 || hit[-1].sample != hit->sample))
            add_instruction_samples(books, hit);
    }
}

/* For the run, the function, and the totals from a context up. */
static void add_around(Books *books, gint context, guint64 ns)
{
    const AccountOwners *owners = PA_AT(books->tree.owners, AccountOwners, context);
    books->account->run_ns += ns;
    if (owners->function >= 0)
        share_of(books, owners->function)->self_ns += ns;
    for (gint at = context; at >= 0 && !*PA_AT(books->totals, guint64, at);
         at = PA_AT(books->account->contexts, PaContext, at)->parent) {
        *PA_AT(books->totals, guint64, at) = 1;
        g_array_append_val(books->touched, at);
    }
    *PA_AT(books->totals, guint64, context) += ns;
}

static void add_self(Books *books, gint context, guint64 ns)
{
    gint loop = PA_AT(books->tree.owners, AccountOwners, context)->loop;
    PA_AT(books->account->contexts, PaContext, context)->self_ns += ns;
    if (loop >= 0)
        share_of(books, loop)->self_ns += ns;
    else
        books->account->outside_ns += ns;
    add_around(books, context, ns);
}

static gint compare_descending(gconstpointer a, gconstpointer b)
{
    return *(const gint *)b - *(const gint *)a;
}

static void add_totals(Books *books)
{
    g_array_sort(books->touched, compare_descending);
    for (guint i = 0; i < books->touched->len; i++) {
        gint index = *PA_AT(books->touched, gint, i);
        PaContext *context = PA_AT(books->account->contexts, PaContext, index);
        guint64 ns = *PA_AT(books->totals, guint64, index) - 1;
        *PA_AT(books->totals, guint64, index) = 0;
        context->total_ns += ns;
        if (context->parent >= 0)
            *PA_AT(books->totals, guint64, context->parent) += ns;
        if (PA_AT(books->tree.owners, AccountOwners, index)->outermost)
            part_at(books, context->part)->total_ns += ns;
    }
    g_array_set_size(books->touched, 0);
}

static void note_move(Books *books, gint from, gint to, const AccountPortion *portion)
{
    if (from >= 0 && from != to)
        books->ledgers[from].evidence.moved_ns[portion->method] += portion->ns;
    if (to >= 0 && from != to)
        books->ledgers[to].evidence.moved_ns[portion->method] += portion->ns;
}

/* `loop` is the part whose self time gets the portion, or -1. */
static void note_moves(Books *books, const AccountThread *view, const AccountPortion *portion, gint loop)
{
    const AccountOwners *from =
        PA_AT(books->tree.owners, AccountOwners, view->nodes[portion->holder].context);
    note_move(books, from->loop, loop, portion);
    note_move(books, from->function, PA_AT(books->tree.owners, AccountOwners, portion->context)->function,
              portion);
}

static void note_methods(Books *books, const AccountThread *view, const AccountPortion *portion)
{
    gint part = PA_AT(books->account->contexts, PaContext, portion->context)->part;
    if (portion->method == PA_METHOD_TIMED || part < 0)
        return;
    books->ledgers[part].evidence.drawn_ns[portion->method] += portion->ns;
    note_moves(books, view, portion, PA_AT(books->tree.owners, AccountOwners, portion->context)->loop);
}

/* What a part drew from a holder includes the time of its set-up, which is taken out here. */
static void take_setup(Books *books, const AccountThread *view, AccountPortion *portion, double cycle_ns)
{
    PaContext *context = PA_AT(books->account->contexts, PaContext, portion->context);
    if (portion->method == PA_METHOD_TIMED || context->part < 0 || !books->tree.parts[context->part].has_loop)
        return;
    AccountPortion setup = *portion;
    double ns = (double)portion->ns * account_rates_setup(&books->rates[context->part], cycle_ns);
    setup.ns = ns < (double)portion->ns ? (guint64)ns : portion->ns;
    if (!setup.ns)
        return;
    portion->ns -= setup.ns;
    context->setup_ns += setup.ns;
    share_of(books, context->part)->setup_ns += setup.ns;
    add_around(books, context->parent, setup.ns);
    note_moves(books, view, &setup, -1);
}

static void add_times(Books *books, const AccountThread *view, double cycle_ns)
{
    g_array_set_size(books->portions, 0);
    g_array_set_size(books->totals, books->account->contexts->len);
    account_split(view, &books->tree, books->rates, cycle_ns, books->portions);
    guint64 in_no_part = 0;
    for (guint i = 0; i < books->portions->len; i++) {
        AccountPortion *portion = PA_AT(books->portions, AccountPortion, i);
        take_setup(books, view, portion, cycle_ns);
        if (portion->ns)
            add_self(books, portion->context, portion->ns);
        in_no_part += portion->context == 0 ? portion->ns : 0;
        note_methods(books, view, portion);
    }
    add_self(books, 0, view->thread->probe_ns);
    add_totals(books);
    account_outside_add_thread(books->account->outside, view, in_no_part);
}

static gint compare_shares(gconstpointer a, gconstpointer b)
{
    return (gint)((const PaThreadShare *)a)->part - (gint)((const PaThreadShare *)b)->part;
}

static void pool_thread(Books *books, const PaProcess *process, const AccountThread *view)
{
    account_rates_add(books->rates, view, process->sampler && !g_str_equal(process->sampler, "none"));
}

static void add_thread(Books *books, const PaProcess *process, const AccountThread *view)
{
    GArray *shares = books->account->shares;
    double cycle_ns = process->hertz ? 1e9 / (double)process->hertz : 0.4;
    books->first_share = shares->len;
    add_counts(books, view, cycle_ns);
    add_samples(books, view);
    add_readings(books, process, view);
    add_times(books, view, cycle_ns);
    account_calls_add_thread(books->account->calls, view);
    if (shares->len > books->first_share)
        qsort(PA_AT(shares, PaThreadShare, books->first_share), shares->len - books->first_share,
              sizeof(PaThreadShare), compare_shares);
}

static void each_thread(Books *books, const PaRuns *runs,
                        void (*visit)(Books *, const PaProcess *, const AccountThread *))
{
    for (books->process = 0; books->process < runs->processes->len; books->process++) {
        const PaProcess *process = PA_AT(runs->processes, PaProcess, books->process);
        for (books->thread = 0; books->thread < process->threads->len; books->thread++) {
            AccountThread view;
            account_thread_init(&view, &books->tree, PA_AT(process->threads, PaThread, books->thread));
            visit(books, process, &view);
            account_thread_clear(&view);
        }
    }
}

static void finish_parts(const Books *books)
{
    for (guint i = 0; i < books->account->shares->len; i++) {
        const PaThreadShare *share = PA_AT(books->account->shares, PaThreadShare, i);
        PaPartAccount *part = part_at(books, (gint)share->part);
        part->self_ns += share->self_ns;
        part->setup_ns += share->setup_ns;
    }
    for (gint i = 0; i < (gint)books->tree.part_count; i++) {
        const AccountPart *from = &books->tree.parts[i];
        PaPartAccount *part = part_at(books, i);
        part->samples = (guint64)MIN(round(books->ledgers[i].samples), 1e18);
        part->setup_samples = (guint64)MIN(round(books->ledgers[i].setup_samples), 1e18);
        part->setup_method = account_rates_method(&books->rates[i]);
        if (books->tree.parts[from->first].function == from->function)
            part->instruction_samples = part_at(books, from->first)->instruction_samples;
        account_method_choose(part, &books->ledgers[i].evidence);
    }
}

static void open_books(Books *books, const GPtrArray *maps, const PaCost *costs)
{
    PaAccount *account = g_new0(PaAccount, 1);
    *books = (Books){.account = account};
    account_tree_init(&books->tree, account, maps);
    account->parts =
        g_array_set_size(g_array_new(FALSE, TRUE, sizeof(PaPartAccount)), books->tree.part_count);
    account->shares = g_array_new(FALSE, FALSE, sizeof(PaThreadShare));
    account->outside = g_array_new(FALSE, FALSE, sizeof(PaOutside));
    account->calls = g_array_new(FALSE, FALSE, sizeof(PaCall));
    account->events = g_array_new(FALSE, FALSE, sizeof(PaEvent));
    account->blocks = g_ptr_array_new_with_free_func(g_free);
    books->rates = g_new0(AccountRate, books->tree.part_count);
    books->ledgers = g_new0(Ledger, books->tree.part_count);
    for (guint i = 0; i < books->tree.part_count; i++) {
        books->rates[i].cost = (PaCost){costs[i].trip > 0 ? costs[i].trip : 1, costs[i].setup};
        books->ledgers[i].share = -1;
    }
    books->event_indexes = g_hash_table_new(NULL, NULL);
    books->portions = g_array_new(FALSE, FALSE, sizeof(AccountPortion));
    books->totals = g_array_new(FALSE, TRUE, sizeof(guint64));
    books->touched = g_array_new(FALSE, FALSE, sizeof(gint));
}

static void close_books(Books *books)
{
    account_tree_clear(&books->tree);
    g_free(books->rates);
    g_free(books->ledgers);
    g_hash_table_unref(books->event_indexes);
    g_array_unref(books->portions);
    g_array_unref(books->totals);
    g_array_unref(books->touched);
}

PaAccount *account_new(const GPtrArray *maps, const PaRuns *runs, const PaCost *costs)
{
    Books books;
    open_books(&books, maps, costs);
    for (guint i = 0; i < runs->processes->len; i++)
        list_events(&books, PA_AT(runs->processes, PaProcess, i));
    each_thread(&books, runs, pool_thread);
    each_thread(&books, runs, add_thread);
    finish_parts(&books);
    account_outside_finish(books.account->outside, &books.tree);
    account_calls_finish(books.account->calls, &books.tree);
    close_books(&books);
    return books.account;
}

void account_free(PaAccount *account)
{
    g_free(account->first_part);
    g_array_unref(account->parts);
    g_array_unref(account->contexts);
    g_array_unref(account->shares);
    g_array_unref(account->outside);
    g_array_unref(account->calls);
    g_array_unref(account->events);
    g_ptr_array_unref(account->blocks);
    g_free(account);
}
