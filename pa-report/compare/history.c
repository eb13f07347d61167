#include "compare/history.h"

#include "compare/comparison.h"
#include "compare/conditions.h"
#include "compare/match.h"

static void free_track(gpointer data)
{
    HistoryTrack *track = data;
    g_array_unref(track->points);
    g_free(track);
}

History *history_new(void)
{
    History *history = g_new0(History, 1);
    history->releases = g_array_new(FALSE, FALSE, sizeof(HistoryRelease));
    history->tracks = g_ptr_array_new_with_free_func(free_track);
    history->warnings = g_ptr_array_new_with_free_func(g_free);
    history->strings = g_string_chunk_new(4096);
    return history;
}

void history_free(History *history)
{
    if (!history)
        return;
    g_array_unref(history->releases);
    g_ptr_array_unref(history->tracks);
    g_ptr_array_unref(history->warnings);
    g_clear_pointer(&history->last, model_free);
    g_free(history->track_of);
    g_string_chunk_free(history->strings);
    g_free(history);
}

static const char *keep(const History *history, const char *text)
{
    return g_string_chunk_insert_const(history->strings, text);
}

static void add_release(History *history, const Model *model, const char *name)
{
    const ModelBuild *build = model->builds->len > 0 ? model->builds->pdata[0] : NULL;
    double repeats = MAX(model->repeats, 1);
    HistoryRelease release = {
        keep(history, name), keep(history, model->revision), keep(history, build ? build->compiler : ""),
        model->date,         model->seconds / repeats,       model->error / repeats};
    g_autoptr(GPtrArray) warnings = history->last ? conditions_compare(history->last, model) : NULL;

    for (guint i = 0; warnings && i < warnings->len; i++)
        g_ptr_array_add(history->warnings,
                        g_strdup_printf("At %s: %s", name, (const char *)warnings->pdata[i]));
    g_array_append_val(history->releases, release);
}

static HistoryPoint *add_point(const History *history, HistoryTrack *track, const Model *model,
                               const ModelLoop *loop)
{
    Side side = comparison_side(model, loop);
    HistoryPoint point = {
        .release = history->releases->len - 1,
        .seconds = side.seconds,
        .error = side.error,
        .iterations = side.iterations,
        .marks = keep(history, loop->marks),
        .method = model_method_name(loop->time.method),
    };

    track->path = keep(history, loop->file->path);
    track->function = keep(history, loop->function);
    track->line = loop->first_line;
    track->peak = fmax(track->peak, model_percent(model, loop->time.self) / 100);
    g_array_append_val(track->points, point);
    return PA_AT(track->points, HistoryPoint, track->points->len - 1);
}

void history_add(History *history, Model *model, const char *name)
{
    g_autoptr(Match) match = history->last ? match_new(history->last, model) : NULL;
    HistoryTrack **track_of = g_new0(HistoryTrack *, model->loops->len + 1);

    add_release(history, model, name);
    for (guint id = 1; id <= model->loops->len; id++) {
        const ModelLoop *loop = model->loops->pdata[id - 1];
        const ModelLoop *before = match ? match->old_of[id] : NULL;
        track_of[id] = before ? history->track_of[before->id] : NULL;
        if (!track_of[id] && loop->state != MODEL_LOOP_RAN)
            continue;
        if (!track_of[id]) {
            track_of[id] = g_new0(HistoryTrack, 1);
            track_of[id]->points = g_array_new(FALSE, FALSE, sizeof(HistoryPoint));
            g_ptr_array_add(history->tracks, track_of[id]);
        }
        HistoryPoint *point = add_point(history, track_of[id], model, loop);
        point->decided = track_of[id]->points->len > 1 && comparison_decisions_differ(before, loop);
        point->edited = before && match->edited[id];
    }
    g_clear_pointer(&history->last, model_free);
    g_free(history->track_of);
    history->last = model;
    history->track_of = track_of;
}

static gint compare_tracks(gconstpointer a, gconstpointer b)
{
    double left = (*(const HistoryTrack *const *)a)->peak;
    double right = (*(const HistoryTrack *const *)b)->peak;
    return (left < right) - (left > right);
}

void history_finish(History *history)
{
    g_ptr_array_sort(history->tracks, compare_tracks);
}
