/* Self time by thread, test, repeat and rank; the spread over threads; the error over repeats. */
#include "assemble/passes.h"

#include <string.h>

/* Sums a loop's slices by some property of their threads. */
typedef struct {
    guint *of_thread; /* each thread's group */
    guint count;
    double *sums; /* by group; all NAN between loops */
} Grouping;

static int compare_tests(gconstpointer a, gconstpointer b)
{
    return strcmp(((const ModelTest *)a)->name, ((const ModelTest *)b)->name);
}

static void add_tests(const Passes *passes)
{
    Model *model = passes->model;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint p = 0; p < passes->runs.processes->len; p++) {
        ModelTest test = {.name = model_text(model, PA_AT(passes->runs.processes, PaProcess, p)->test)};
        if (g_hash_table_add(seen, (gpointer)test.name))
            g_array_append_val(model->tests, test);
    }
    g_array_sort(model->tests, compare_tests);
}

static void add_process(Model *model, const PaProcess *process, guint number)
{
    ModelThread thread = {.rank = process->rank,
                          .process = number,
                          .host = model_text(model, process->host),
                          .program = model_text(model, process->program),
                          .pid = process->pid,
                          .cut_short = process->cut_short};
    g_array_binary_search(model->tests, &(ModelTest){.name = model_text(model, process->test)}, compare_tests,
                          &thread.test);
    ModelTest *test = PA_AT(model->tests, ModelTest, thread.test);
    test->processes++;
    for (guint t = 0; t < process->threads->len; t++) {
        const PaThread *from = PA_AT(process->threads, PaThread, t);
        guint64 ns = from->probe_ns;
        for (guint n = 0; n < from->nodes->len; n++)
            ns += PA_AT(from->nodes, PaNode, n)->ns;
        thread.thread = from->number;
        thread.seconds = SECONDS(ns);
        test->seconds += thread.seconds;
        if (from->samples->len)
            add_measured(&model->waited_seconds, SECONDS(MIN(from->waited_ns, ns)));
        g_array_append_val(model->threads, thread);
    }
}

static void add_slices(const Passes *passes, const guint *first_thread)
{
    for (guint i = 0; i < passes->account->shares->len; i++) {
        const PaThreadShare *from = PA_AT(passes->account->shares, PaThreadShare, i);
        const ModelPart *part = passes->part_of[from->part];
        for (guint s = 0; part && s < part->shares->len; s++) {
            const ModelShare *share = PA_AT(part->shares, ModelShare, s);
            if (!share->loop || share->loop->state != MODEL_LOOP_RAN)
                continue;
            GArray *slices = share->loop->by_thread;
            ModelSlice slice = {first_thread[from->process] + from->thread,
                                SECONDS(from->self_ns) * share->ratio + (s ? 0 : SECONDS(from->setup_ns))};
            PA_AT(passes->model->threads, ModelThread, slice.index)->in_loops += slice.self;
            if (slices->len && PA_AT(slices, ModelSlice, slices->len - 1)->index == slice.index)
                PA_AT(slices, ModelSlice, slices->len - 1)->self += slice.self;
            else
                g_array_append_val(slices, slice);
        }
    }
}

static int compare_slices(gconstpointer a, gconstpointer b)
{
    return ORDER(((const ModelSlice *)a)->index, ((const ModelSlice *)b)->index);
}

static void regroup(GArray *grouped, const GArray *slices, const Grouping *grouping)
{
    g_array_set_size(grouped, 0);
    for (guint s = 0; s < slices->len; s++) {
        const ModelSlice *slice = PA_AT(slices, ModelSlice, s);
        ModelSlice group = {.index = grouping->of_thread[slice->index]};
        if (isnan(grouping->sums[group.index]))
            g_array_append_val(grouped, group);
        add_measured(&grouping->sums[group.index], slice->self);
    }
    for (guint g = 0; g < grouped->len; g++) {
        ModelSlice *group = PA_AT(grouped, ModelSlice, g);
        group->self = grouping->sums[group->index];
        grouping->sums[group->index] = NAN;
    }
    g_array_sort(grouped, compare_slices);
}

static void set_spread(ModelSpread *spread, const GArray *slices)
{
    double sum = 0;
    if (slices->len == 0)
        return;
    for (guint s = 0; s < slices->len; s++) {
        double seconds = PA_AT(slices, ModelSlice, s)->self;
        spread->min = fmin(spread->min, seconds);
        spread->max = fmax(spread->max, seconds);
        sum += seconds;
    }
    spread->count = slices->len;
    spread->mean = sum / slices->len;
    spread->imbalance = spread->max > 0 ? fmax(spread->max - spread->mean, 0) / spread->max : 0;
}

/* The standard error of the sum over the repeats. One that is not in the list took no time. */
static double error_of_sum(const GArray *slices, guint repeats)
{
    double sum = 0, squares = 0;
    for (guint s = 0; s < slices->len; s++)
        sum += PA_AT(slices, ModelSlice, s)->self;
    double mean = sum / repeats;
    for (guint s = 0; s < slices->len; s++)
        squares += pow(PA_AT(slices, ModelSlice, s)->self - mean, 2);
    squares += (repeats - slices->len) * mean * mean;
    return sqrt(squares / (repeats - 1) * repeats);
}

enum { BY_TEST, BY_REPEAT, BY_RANK, BY_LANE, GROUPINGS };

/* A lane is a rank and a thread number: the same worker in each test and repeat. */
static void make_groupings(const Passes *passes, Grouping *groupings)
{
    const Model *model = passes->model;
    for (guint g = 0; g < GROUPINGS; g++) {
        Grouping *grouping = &groupings[g];
        g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
        *grouping = (Grouping){.of_thread = g_new(guint, model->threads->len)};
        for (guint t = 0; t < model->threads->len; t++) {
            const ModelThread *thread = PA_AT(model->threads, ModelThread, t);
            guint repeat = PA_AT(passes->runs.processes, PaProcess, thread->process - 1)->repeat;
            gpointer key =
                GSIZE_TO_POINTER((gsize)(guint)thread->rank << 32 | (g == BY_LANE ? thread->thread : 0));
            if (!g_hash_table_contains(numbers, key))
                g_hash_table_insert(numbers, key, GUINT_TO_POINTER(g_hash_table_size(numbers)));
            grouping->of_thread[t] = g == BY_TEST     ? thread->test
                                     : g == BY_REPEAT ? MIN(repeat, model->repeats - 1)
                                                      : GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
            grouping->count = MAX(grouping->count, grouping->of_thread[t] + 1);
        }
        grouping->sums = g_new(double, grouping->count);
        for (guint i = 0; i < grouping->count; i++)
            grouping->sums[i] = NAN;
    }
}

static const ModelThread *thread_of(const Model *model, const GArray *slices, guint index)
{
    return index < slices->len ? PA_AT(model->threads, ModelThread, PA_AT(slices, ModelSlice, index)->index)
                               : NULL;
}

/* Leaves out the serial runs of a loop, which would look like work that only thread 0 got. */
static void choose_parallel(GArray *chosen, const Model *model, const GArray *slices, gboolean ranks_only)
{
    g_array_set_size(chosen, 0);
    for (guint s = 0; s < slices->len; s++) {
        const ModelThread *thread = thread_of(model, slices, s);
        const ModelThread *before = thread_of(model, slices, s - 1), *after = thread_of(model, slices, s + 1);
        gboolean team =
            (before && before->process == thread->process) || (after && after->process == thread->process);
        if (thread->rank >= 0 || (team && !ranks_only))
            g_array_append_vals(chosen, PA_AT(slices, ModelSlice, s), 1);
    }
}

static void slice_loop(const Model *model, ModelLoop *loop, const Grouping *groupings, GArray *chosen,
                       GArray *grouped)
{
    regroup(loop->by_test, loop->by_thread, &groupings[BY_TEST]);
    regroup(loop->by_repeat, loop->by_thread, &groupings[BY_REPEAT]);
    if (model->repeats > 1)
        loop->time.error = error_of_sum(loop->by_repeat, model->repeats);
    choose_parallel(chosen, model, loop->by_thread, TRUE);
    regroup(grouped, chosen, &groupings[BY_RANK]);
    set_spread(&loop->over_ranks, grouped);
    choose_parallel(chosen, model, loop->by_thread, FALSE);
    regroup(grouped, chosen, &groupings[BY_LANE]);
    if (grouped->len == 0)
        g_array_append_vals(grouped, &(ModelSlice){0, loop->time.self}, 1);
    set_spread(&loop->over_threads, grouped);
}

void pass_threads(Passes *passes)
{
    Model *model = passes->model;
    g_autofree guint *first_thread = g_new(guint, passes->runs.processes->len);
    add_tests(passes);
    for (guint p = 0; p < passes->runs.processes->len; p++) {
        first_thread[p] = model->threads->len;
        add_process(model, PA_AT(passes->runs.processes, PaProcess, p), p + 1);
    }
    add_slices(passes, first_thread);
    /* This is the peak of a large report's memory, and no later pass reads the shares. */
    g_array_unref(passes->account->shares);
    passes->account->shares = g_array_new(FALSE, FALSE, sizeof(PaThreadShare));

    Grouping groupings[GROUPINGS];
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(ModelSlice));
    g_autoptr(GArray) grouped = g_array_new(FALSE, FALSE, sizeof(ModelSlice));
    make_groupings(passes, groupings);
    for (guint t = 0; t < model->threads->len; t++)
        g_array_append_vals(chosen, &(ModelSlice){t, PA_AT(model->threads, ModelThread, t)->seconds}, 1);
    regroup(grouped, chosen, &groupings[BY_REPEAT]);
    if (model->repeats > 1)
        model->error = error_of_sum(grouped, model->repeats);
    for (guint l = 0; l < model->hottest->len; l++)
        slice_loop(model, model->hottest->pdata[l], groupings, chosen, grouped);
    for (guint g = 0; g < GROUPINGS; g++) {
        g_free(groupings[g].of_thread);
        g_free(groupings[g].sums);
    }
}
