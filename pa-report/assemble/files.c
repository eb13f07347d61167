/* Merges the units' files. A file is its path below the source root and its hash. */
#include "assemble/passes.h"
#include "input/root.h"

#include <string.h>

typedef struct {
    const char *path; /* as shown */
    const PaFile *file;
    ModelFile **slot;
} Mention;

static const char *shown_path(const GPtrArray *roots, const char *path)
{
    const char *shortest = path;
    for (guint r = 0; r < roots->len; r++) {
        const char *below = root_strip(roots->pdata[r], path);
        shortest = below && below > shortest ? below : shortest;
    }
    return shortest;
}

static int compare_mentions(gconstpointer left, gconstpointer right)
{
    const Mention *a = left, *b = right;
    int order = a->path == b->path ? 0 : strcmp(a->path, b->path);
    return order || a->file->hash == b->file->hash ? order : strcmp(a->file->hash, b->file->hash);
}

static void set_text(Model *model, ModelFile *file, const ProfileSource *source)
{
    static const ModelTextState states[] = {[SOURCE_MISSING] = MODEL_TEXT_MISSING,
                                            [SOURCE_CHANGED] = MODEL_TEXT_CHANGED,
                                            [SOURCE_WITHHELD] = MODEL_TEXT_WITHHELD,
                                            [SOURCE_KEPT] = MODEL_TEXT_SHOWN};
    file->state = states[source->state];
    for (guint i = 0; source->state == SOURCE_KEPT && i < source->lines->len; i++)
        g_ptr_array_add(file->lines,
                        (gpointer)model_kept_text(model, PA_AT(source->lines, ProfileLine, i)->text));
    if (source->state == SOURCE_CHANGED)
        model_add_note(model, MODEL_NOTE_WARNING, file->path,
                       "the file has changed since it was compiled, so its text is not shown");
    else if (source->state == SOURCE_MISSING)
        model_add_note(model, MODEL_NOTE_INFO, file->path,
                       "the file was not found; if the tree has moved, name it with --source-root");
}

static void add_file(Passes *passes, const Mention *first, const Mention *end)
{
    ModelFile *file = model_add_file(passes->model, first->path);
    file->hash = model_text(passes->model, first->file->hash);
    file->outside = g_path_is_absolute(first->path);
    const ProfileSource *best = NULL;
    for (const Mention *mention = first; mention < end; mention++) {
        *mention->slot = file;
        if (mention > first && mention->file->path == mention[-1].file->path)
            continue;
        const ProfileSource *source = profile_find_source(passes->profile, mention->file);
        best = source && (!best || source->state > best->state) ? source : best;
    }
    if (best)
        set_text(passes->model, file, best);
}

static void add_notes(Model *model, const Unit *unit, const GPtrArray *roots)
{
    if (unit->usage->stale) {
        model_add_note(model, MODEL_NOTE_WARNING, shown_path(roots, unit->usage->stale),
                       "data of an older build of this file is left out");
        return;
    }
    const char *source = shown_path(roots, *unit->map->source ? unit->map->source : unit->map->output);
    for (guint n = 0; n < unit->map->notes->len; n++) {
        const PaNote *note = PA_AT(unit->map->notes, PaNote, n);
        model_add_note(model, MODEL_NOTE_UNPROBED, *note->subject ? note->subject : source, "%s",
                       note->reason);
    }
    if (*unit->map->ranges_file)
        model->ranges_file = model_text(model, shown_path(roots, unit->map->ranges_file));
}

void pass_files(Passes *passes)
{
    g_autoptr(GPtrArray) roots = g_ptr_array_new_with_free_func(g_free);
    for (guint r = 0; r < passes->profile->roots->len; r++)
        g_ptr_array_add(roots, g_strdup(PA_AT(passes->profile->roots, ProfileLine, r)->text));
    if (roots->len == 0)
        g_ptr_array_add(roots, root_guess(passes->profile));
    passes->model->source_root = model_text(passes->model, roots->pdata[0]);

    g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(Mention));
    for (const Unit *unit = passes->units; unit < passes->units + passes->unit_count; unit++) {
        add_notes(passes->model, unit, roots);
        for (guint f = 0; !unit->usage->stale && f < unit->map->files->len; f++) {
            const PaFile *file = PA_AT(unit->map->files, PaFile, f);
            Mention mention = {shown_path(roots, file->path), file, &unit->files[f]};
            g_array_append_val(mentions, mention);
        }
    }
    g_array_sort(mentions, compare_mentions);
    const Mention *all = (const Mention *)mentions->data;
    for (guint first = 0, end = 0; first < mentions->len; first = end) {
        while (end < mentions->len && compare_mentions(&all[first], &all[end]) == 0)
            end++;
        add_file(passes, &all[first], &all[end]);
    }
}
