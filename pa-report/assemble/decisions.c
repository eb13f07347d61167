/* What the compiler did to each source loop: its state, flags, marks and remarks. A unit whose copy of a loop
 * the linker dropped has no say. */
#include "assemble/passes.h"
#include "model/marks.h"

#include <string.h>

static gboolean has_say(const Unit *unit, gint loop, const gboolean *compiled)
{
    return !unit_loop(unit, loop) || unit->has_code[loop] || !compiled[unit->loops[loop]->id - 1];
}

static int compare_remarks(gconstpointer left, gconstpointer right)
{
    const ModelRemark *a = left, *b = right;
    int order = ORDER(a->file->index, b->file->index);
    order = order ? order : ORDER(a->line, b->line);
    order = order ? order : ORDER(a->column, b->column);
    order = order ? order : ORDER(a->loop ? a->loop->id : 0, b->loop ? b->loop->id : 0);
    order = order ? order : ORDER(b->done, a->done);
    order = order ? order : strcmp(a->kind, b->kind);
    order = order ? order : ORDER(b->amount, a->amount);
    return order ? order : strcmp(a->message, b->message);
}

static void gather_remarks(Model *model, GArray *remarks, const Unit *unit, const gboolean *compiled)
{
    for (guint r = 0; r < unit->map->remarks->len; r++) {
        const PaRemark *said = PA_AT(unit->map->remarks, PaRemark, r);
        ModelLoop *loop = unit_loop(unit, said->loop);
        if ((said->file < 0 && !loop) || !has_say(unit, said->loop, compiled))
            continue;
        ModelRemark remark = {.file = said->file < 0 ? loop->file : unit->files[said->file],
                              .line = said->file < 0 ? loop->line : said->line,
                              .column = said->file < 0 ? loop->column : said->column,
                              .loop = loop,
                              .function = loop && !*said->function ? loop->function
                                                                   : model_kept_text(model, said->function),
                              .kind = model_kept_text(model, said->kind),
                              .message = model_kept_text(model, said->message),
                              .cause = model_kept_text(model, said->cause),
                              .done = said->done,
                              .inferred = said->inferred,
                              .amount = said->amount};
        g_array_append_val(remarks, remark);
    }
}

static void keep_remarks(Model *model, GArray *remarks)
{
    g_array_sort(remarks, compare_remarks);
    for (guint r = 0; r < remarks->len; r++) {
        if (r && compare_remarks(PA_AT(remarks, ModelRemark, r - 1), PA_AT(remarks, ModelRemark, r)) == 0)
            continue;
        ModelRemark *remark = model_alloc(model, sizeof *remark);
        *remark = *PA_AT(remarks, ModelRemark, r);
        g_ptr_array_add(model->remarks, remark);
        g_ptr_array_add(remark->file->remarks, remark);
        if (remark->loop)
            g_ptr_array_add(remark->loop->remarks, remark);
    }
}

static void widen(ModelLoop *loop, const GPtrArray *parts)
{
    for (guint p = 0; p < parts->len; p++) {
        const ModelPart *part = parts->pdata[p];
        if (part->vector_bits > loop->vector_bits ||
            (part->vector_bits == loop->vector_bits && part->vector_bits && part->lanes > loop->lanes)) {
            loop->vector_bits = part->vector_bits;
            loop->lanes = part->lanes;
        }
    }
}

static void settle_loop(Model *model, ModelLoop *loop, gboolean compiled)
{
    if (compiled)
        loop->flags &= ~(guint)PA_LOOP_DELETED;
    if (loop->parts->len || loop->hosts->len)
        loop->state = MODEL_LOOP_IDLE;
    else if (loop->flags & PA_LOOP_DELETED)
        loop->state = MODEL_LOOP_DELETED;
    widen(loop, loop->parts);
    widen(loop, loop->hosts);
    g_autofree char *marks = marks_of_loop(loop);
    loop->marks = model_text(model, marks);
}

void pass_decisions(Passes *passes)
{
    Model *model = passes->model;
    const Unit *end = passes->units + passes->unit_count;
    g_autofree gboolean *compiled = g_new0(gboolean, model->loops->len);
    for (const Unit *unit = passes->units; unit < end; unit++)
        for (guint l = 0; !unit->usage->stale && l < unit->map->loops->len; l++)
            if (unit->has_code[l] && unit->loops[l])
                compiled[unit->loops[l]->id - 1] = TRUE;

    g_autoptr(GArray) remarks = g_array_new(FALSE, FALSE, sizeof(ModelRemark));
    for (const Unit *unit = passes->units; unit < end; unit++) {
        if (unit->usage->stale)
            continue;
        for (gint l = 0; l < (gint)unit->map->loops->len; l++) {
            ModelLoop *loop = unit->loops[l];
            if (loop && has_say(unit, l, compiled)) {
                loop->flags |= PA_AT(unit->map->loops, PaLoop, l)->flags;
                loop->build = loop->build ? loop->build : unit->build;
            }
        }
        gather_remarks(model, remarks, unit, compiled);
    }
    keep_remarks(model, remarks);
    for (guint l = 0; l < model->loops->len; l++)
        settle_loop(model, model->loops->pdata[l], compiled[l]);
}
