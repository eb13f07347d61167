/* Gives the account's figures to the parts, and the parts' self times to the source loops. */
#include "assemble/passes.h"

ModelMethod tally_method_of(PaMethod method)
{
    static const ModelMethod methods[] = {[PA_METHOD_NONE] = MODEL_UNMEASURED,
                                          [PA_METHOD_TIMED] = MODEL_TIMED,
                                          [PA_METHOD_SAMPLED] = MODEL_SAMPLED,
                                          [PA_METHOD_MODELLED] = MODEL_MODELLED};
    return methods[method];
}

void tally_add(Tally *tally, double seconds, ModelMethod method, double samples)
{
    tally->seconds += seconds;
    tally->by_method[method] += seconds + G_MINDOUBLE; /* a time of 0 has a method too */
    tally->samples += MAX(samples, 0);
}

ModelMethod tally_method(const Tally *tally)
{
    ModelMethod most = MODEL_UNMEASURED;
    for (ModelMethod method = MODEL_MODELLED; method <= MODEL_TIMED; method++)
        if (tally->by_method[method] > (most == MODEL_UNMEASURED ? 0 : tally->by_method[most]))
            most = method;
    return most;
}

void tally_store(const Tally *tally, const Model *model, ModelTime *time)
{
    time->method = tally_method(tally);
    if (time->method == MODEL_UNMEASURED && tally->seconds == 0)
        return;
    time->self = tally->seconds;
    time->samples = model->samples == MODEL_NO_COUNT ? MODEL_NO_COUNT : llround(tally->samples);
    /* The clock gives the whole, and samples only share it out. So what has nearly all of them errs little.
     */
    double others = fmax((double)model->samples - tally->samples, 0) + 1;
    if (time->method == MODEL_SAMPLED && tally->samples > 0)
        time->error = time->self * sqrt(others / (others + tally->samples) / MAX(tally->samples, 1));
}

static void add_account(const Model *model, ModelPart *part, const PaPartAccount *account)
{
    add_count(&part->entries, account->entries);
    add_count(&part->trips, account->trips);
    add_count(&part->measured_entries, account->measured_entries);
    for (guint e = 0; account->events && e < model->events->len; e++)
        if (account->events_known >> e & 1)
            add_measured(&part->events[e], (double)account->events[e]);
}

static void gather_samples(const Passes *passes, const Unit *unit, guint index)
{
    const PaFunction *function = PA_AT(unit->map->functions, PaFunction, index);
    Code *code = PA_AT(passes->codes, Code, unit->codes[index]);
    const guint64 *samples = NULL;
    for (guint p = 0; p < function->part_count && !samples; p++)
        samples = PA_AT(passes->account->parts, PaPartAccount, unit->first_part + function->first_part + p)
                      ->instruction_samples;
    if (samples && !code->samples)
        code->samples = g_new0(guint64, function->instructions->len);
    for (guint i = 0; samples && i < function->instructions->len; i++)
        code->samples[i] += samples[i];
}

void pass_part_times(Passes *passes)
{
    Model *model = passes->model;
    model->seconds = SECONDS(passes->account->run_ns);
    model->probe_seconds = SECONDS(passes->account->probe_ns);
    if (passes->account->samples)
        add_count(&model->samples, passes->account->samples);
    g_autofree Tally *selves = g_new0(Tally, model->parts->len);
    g_autofree Tally *totals = g_new0(Tally, model->parts->len);
    g_autofree gint *groups = g_new(gint, passes->number_count);
    for (guint n = 0; n < passes->number_count; n++) {
        ModelPart *part = passes->part_of[n];
        const PaPartAccount *account = PA_AT(passes->account->parts, PaPartAccount, n);
        groups[n] = part ? (gint)part->id - 1 : -1;
        if (!part)
            continue;
        add_account(model, part, account);
        tally_add(&selves[groups[n]], SECONDS(account->self_ns), tally_method_of(account->self_method),
                  (double)account->samples);
        tally_add(&totals[groups[n]], SECONDS(account->total_ns), tally_method_of(account->total_method), 0);
    }
    g_autofree guint64 *total_ns = account_group_totals(passes->account, groups, model->parts->len);
    for (guint p = 0; p < model->parts->len; p++) {
        ModelPart *part = model->parts->pdata[p];
        tally_store(&selves[p], model, &part->time);
        part->time.total = isnan(part->time.self) ? NAN : MAX(SECONDS(total_ns[p]), part->time.self);
        source_of(passes, part)->total_method = tally_method(&totals[p]);
    }
    for (const Unit *unit = passes->units; unit < passes->units + passes->unit_count; unit++)
        for (guint f = 0; !unit->usage->stale && f < unit->map->functions->len; f++)
            if (unit->codes[f] >= 0)
                gather_samples(passes, unit, f);
}

/* A share of a timed part is no better than the ratio that it was cut by. */
static ModelMethod share_method(const ModelPart *part, const ModelShare *share)
{
    ModelMethod cut = part->basis == MODEL_BASIS_SAMPLES ? MODEL_SAMPLED : MODEL_MODELLED;
    return part->shares->len == 1 || (share->ratio == 1 && share->loop == part->loop)
               ? part->time.method
               : MIN(part->time.method, cut);
}

/* A loop that was unrolled away may leave nothing but the loops inside it. It ran if they did, and has no
 * time of its own. With ranges it could have more code, without probes. */
static void wake_parents(const Passes *passes, Tally *tallies)
{
    for (guint u = 0; u < passes->unit_count; u++)
        if (!passes->units[u].usage->stale && passes->units[u].map->ranges->len)
            return;
    for (guint l = 0; l < passes->model->loops->len; l++) {
        const ModelLoop *loop = passes->model->loops->pdata[l];
        for (ModelLoop *above = loop->parent;
             loop->state == MODEL_LOOP_RAN && above && above->state != MODEL_LOOP_RAN &&
             (above->flags & PA_LOOP_UNROLLED_AWAY);
             above = above->parent) {
            above->state = MODEL_LOOP_RAN;
            tally_add(&tallies[above->id - 1], 0, MODEL_MODELLED, 0);
        }
    }
}

static void give_share(Tally *tally, const ModelPart *part, const ModelShare *share)
{
    share->loop->state = MODEL_LOOP_RAN;
    tally_add(tally, part->time.self * share->ratio, share_method(part, share),
              (double)part->time.samples * share->ratio);
}

static void give_setups(const Passes *passes, Tally *selves)
{
    const Model *model = passes->model;
    g_autofree Tally *setups = g_new0(Tally, model->loops->len);
    for (guint n = 0; n < passes->number_count; n++) {
        const PaPartAccount *account = PA_AT(passes->account->parts, PaPartAccount, n);
        const ModelLoop *loop = passes->part_of[n] ? passes->part_of[n]->loop : NULL;
        if (!loop || !account->setup_ns)
            continue;
        ModelMethod method = tally_method_of(account->setup_method);
        tally_add(&setups[loop->id - 1], SECONDS(account->setup_ns), method, (double)account->setup_samples);
        tally_add(&selves[loop->id - 1], SECONDS(account->setup_ns), method, (double)account->setup_samples);
    }
    for (guint l = 0; l < model->loops->len; l++)
        tally_store(&setups[l], model, &((ModelLoop *)model->loops->pdata[l])->setup);
}

/* A part's events include those of the parts inside it, and cannot be parted among fused loops. */
static void give_events(const Model *model, ModelLoop *loop)
{
    const ModelPart *hottest = NULL;
    for (guint p = 0; p < loop->parts->len; p++) {
        const ModelPart *part = loop->parts->pdata[p];
        if (!isnan(part->time.self) && (!hottest || part->time.self > hottest->time.self))
            hottest = part;
        if ((part->parent && part->parent->loop == loop) || (loop->flags & PA_LOOP_FUSED))
            continue;
        for (guint e = 0; e < model->events->len; e++)
            add_measured(&loop->events[e], part->events[e]);
    }
    loop->build = hottest ? hottest->build : loop->build;
}

static int compare_heat(gconstpointer left, gconstpointer right)
{
    const ModelLoop *a = *(ModelLoop *const *)left, *b = *(ModelLoop *const *)right;
    return ORDER(b->time.self, a->time.self);
}

void pass_loop_times(Passes *passes)
{
    Model *model = passes->model;
    g_autofree Tally *tallies = g_new0(Tally, model->loops->len);
    for (guint p = 0; p < model->parts->len; p++) {
        const ModelPart *part = model->parts->pdata[p];
        for (guint s = 0; !isnan(part->time.self) && s < part->shares->len; s++) {
            const ModelShare *share = PA_AT(part->shares, ModelShare, s);
            if (share->loop)
                give_share(&tallies[share->loop->id - 1], part, share);
        }
    }
    give_setups(passes, tallies);
    wake_parents(passes, tallies);
    model->in_loops = 0;
    for (guint l = 0; l < model->loops->len; l++) {
        ModelLoop *loop = model->loops->pdata[l];
        if (loop->state != MODEL_LOOP_RAN)
            continue;
        tally_store(&tallies[l], model, &loop->time);
        loop->time.self = tallies[l].seconds;
        give_events(model, loop);
        add_measured(&loop->file->self, loop->time.self);
        model->in_loops += loop->time.self;
        g_ptr_array_add(model->hottest, loop);
    }
    g_ptr_array_sort(model->hottest, compare_heat);
}
