/* The time outside source loops. It is summed from its own pieces and not taken as what is left of the run,
 * so that a test of the two against the run can fail. */
#include "assemble/passes.h"

static void add_place(Model *model, const char *name, double seconds, gint64 samples)
{
    ModelPlace place = {model_text(model, name), seconds,
                        model->samples == MODEL_NO_COUNT ? MODEL_NO_COUNT : samples};
    if (seconds > 0)
        g_array_append_val(model->outside, place);
    model->outside_loops += seconds;
}

static void add_statements(Model *model)
{
    double seconds = 0, samples = 0;
    for (guint p = 0; p < model->parts->len; p++) {
        const ModelPart *part = model->parts->pdata[p];
        if (!part->loop && !isnan(part->time.self)) {
            seconds += part->time.self * PA_AT(part->shares, ModelShare, 0)->ratio;
            samples += (double)part->time.samples * PA_AT(part->shares, ModelShare, 0)->ratio;
        }
    }
    add_place(model, "(plain statements in ranges)", seconds, llround(samples));
}

static void add_stale(const Passes *passes)
{
    guint64 ns = 0;
    gint64 samples = 0;
    for (const Unit *unit = passes->units; unit < passes->units + passes->unit_count; unit++) {
        for (guint p = 0; unit->usage->stale && p < unit->map->parts->len; p++) {
            const PaPartAccount *account = PA_AT(passes->account->parts, PaPartAccount, unit->first_part + p);
            if (PA_AT(unit->map->parts, PaPart, p)->kind != PA_PART_FUNCTION) {
                ns += account->self_ns + account->setup_ns;
                add_count(&samples, account->samples + account->setup_samples);
            }
        }
    }
    add_place(passes->model, "(loops of older builds)", SECONDS(ns), samples);
}

static int compare_places(gconstpointer a, gconstpointer b)
{
    return ORDER(((const ModelPlace *)b)->seconds, ((const ModelPlace *)a)->seconds);
}

void pass_outside(Passes *passes)
{
    Model *model = passes->model;
    model->outside_loops = 0;
    for (guint i = 0; i < passes->account->outside->len; i++) {
        const PaOutside *place = PA_AT(passes->account->outside, PaOutside, i);
        g_autofree char *library =
            place->library && *place->library ? g_path_get_basename(place->library) : NULL;
        const char *function = place->function && *place->function ? place->function : NULL;
        g_autofree char *both = library && function ? g_strdup_printf("%s (%s)", function, library) : NULL;
        add_place(model,
                  both       ? both
                  : function ? function
                             : library,
                  SECONDS(place->ns), (gint64)MIN(place->samples, G_MAXINT64));
    }
    add_statements(model);
    add_stale(passes);
    g_array_sort(model->outside, compare_places);
}
