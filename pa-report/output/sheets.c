#include "output/sheets.h"

#include "output/sheet.h"

enum { PERCENT_PLACES = 3, RATIO_PLACES = 9, CYCLE_PLACES = 2 };

static gboolean is_listed(const Model *model, const ModelLoop *loop)
{
    return loop->state == (model->ran ? MODEL_LOOP_RAN : MODEL_LOOP_IDLE);
}

/* Every id that a file names has a row in loops.csv. */
static gboolean is_part_listed(const Model *model, const ModelPart *part)
{
    return !part->loop || is_listed(model, part->loop);
}

static void put_loop_id(Sheet *sheet, const Model *model, const ModelLoop *loop)
{
    sheet_count(sheet, loop && is_listed(model, loop) ? (gint64)loop->id : MODEL_NO_COUNT);
}

static void put_positive(Sheet *sheet, guint number)
{
    sheet_count(sheet, number ? (gint64)number : MODEL_NO_COUNT);
}

static void put_path(Sheet *sheet, const ModelFile *file)
{
    sheet_text(sheet, file ? file->path : "");
}

static void put_events(Sheet *sheet, const Model *model, const double *events)
{
    for (guint e = 0; e < model->events->len; e++)
        sheet_number(sheet, events[e], 0);
}

static void write_loops(Sheet *sheet, const Model *model)
{
    const GPtrArray *loops = model->ran ? model->hottest : model->loops;
    for (guint l = 0; l < loops->len; l++) {
        const ModelLoop *loop = loops->pdata[l];
        const ModelLoop *parent = loop->parent;
        if (!is_listed(model, loop))
            continue;
        while (parent && !is_listed(model, parent))
            parent = parent->parent;
        put_loop_id(sheet, model, loop);
        put_loop_id(sheet, model, parent);
        put_path(sheet, loop->file);
        sheet_text(sheet, loop->function);
        sheet_count(sheet, loop->first_line);
        sheet_count(sheet, loop->last_line);
        sheet_seconds(sheet, loop->time.self);
        sheet_seconds(sheet, loop->time.total);
        sheet_number(sheet, model_percent(model, loop->time.self), PERCENT_PLACES);
        sheet_text(sheet, model_method_name(loop->time.method));
        sheet_count(sheet, loop->time.samples);
        sheet_count(sheet, loop->iterations);
        sheet_text(sheet, loop->marks);
        sheet_seconds(sheet, loop->time.error);
        sheet_count(sheet, loop->vector_bits);
        sheet_number(sheet, loop->iterations > 0 ? loop->time.self * 1e9 / (double)loop->iterations : NAN,
                     PERCENT_PLACES);
        sheet_seconds(sheet, loop->setup.self);
        sheet_end_row(sheet);
    }
}

static void write_parts(Sheet *sheet, const Model *model)
{
    for (guint p = 0; p < model->parts->len; p++) {
        const ModelPart *part = model->parts->pdata[p];
        if (!is_part_listed(model, part))
            continue;
        sheet_text(sheet, part->label);
        sheet_text(sheet, part->range ? part->range->number : "");
        put_loop_id(sheet, model, part->loop);
        put_path(sheet, part->file);
        sheet_text(sheet, part->function);
        sheet_text(sheet, map_part_kinds[part->kind]);
        sheet_text(sheet, map_roles[part->role]);
        sheet_count(sheet, part->vector_bits);
        sheet_count(sheet, part->entries);
        sheet_count(sheet, part->trips);
        sheet_count(sheet, part->measured_entries);
        sheet_seconds(sheet, part->time.self);
        sheet_seconds(sheet, part->time.total);
        sheet_text(sheet, model_method_name(part->time.method));
        put_positive(sheet, part->factor);
        sheet_count(sheet, part->time.samples);
        sheet_number(sheet, part->cycles, CYCLE_PLACES);
        sheet_text(sheet, part->callee);
        sheet_text(sheet, part->symbol);
        put_events(sheet, model, part->events);
        sheet_end_row(sheet);
    }
}

static void write_ranges(Sheet *sheet, const Model *model)
{
    for (guint r = 0; r < model->ranges->len; r++) {
        const ModelRange *range = model->ranges->pdata[r];
        if (!range->shown)
            continue;
        sheet_text(sheet, range->number);
        sheet_text(sheet, range->file);
        sheet_text(sheet, range->module);
        put_positive(sheet, range->first_line);
        put_positive(sheet, range->last_line);
        sheet_count(sheet, range->entries);
        sheet_count(sheet, range->measured_entries);
        sheet_seconds(sheet, range->time.total);
        sheet_text(sheet, model_method_name(range->time.method));
        sheet_text(sheet, range->part ? map_part_kinds[range->part->kind] : "");
        sheet_text(sheet, range->part ? map_roles[range->part->role] : "");
        sheet_text(sheet, range->remark);
        put_events(sheet, model, range->events);
        sheet_end_row(sheet);
    }
}

static void write_distribution(Sheet *sheet, const Model *model)
{
    for (guint p = 0; p < model->parts->len; p++) {
        const ModelPart *part = model->parts->pdata[p];
        /* Without its instructions, nothing is known of the ratios of a part that never ran. */
        gboolean known = part->shares->len == 1 || part->instructions->len;
        for (guint s = 0; is_part_listed(model, part) && s < part->shares->len; s++) {
            const ModelShare *share = PA_AT(part->shares, ModelShare, s);
            if (share->loop && !is_listed(model, share->loop))
                continue;
            sheet_text(sheet, part->label);
            put_loop_id(sheet, model, share->loop);
            sheet_number(sheet, known ? share->ratio : NAN, RATIO_PLACES);
            sheet_text(sheet, known ? model_basis_name(part->basis) : "");
            sheet_end_row(sheet);
        }
    }
}

static void write_remarks(Sheet *sheet, const Model *model)
{
    for (guint r = 0; r < model->remarks->len; r++) {
        const ModelRemark *remark = model->remarks->pdata[r];
        put_path(sheet, remark->file);
        put_positive(sheet, remark->line);
        put_positive(sheet, remark->column);
        sheet_text(sheet, remark->function);
        sheet_text(sheet, remark->kind);
        sheet_text(sheet, remark->done ? "done" : "missed");
        sheet_text(sheet, remark->message);
        put_loop_id(sheet, model, remark->loop);
        sheet_text(sheet, remark->cause);
        sheet_text(sheet, remark->inferred ? "code" : "compiler");
        sheet_end_row(sheet);
    }
}

static void write_tests(Sheet *sheet, const Model *model)
{
    for (guint l = 0; l < model->hottest->len; l++) {
        const ModelLoop *loop = model->hottest->pdata[l];
        for (guint s = 0; s < loop->by_test->len; s++) {
            const ModelSlice *slice = PA_AT(loop->by_test, ModelSlice, s);
            sheet_text(sheet, PA_AT(model->tests, ModelTest, slice->index)->name);
            sheet_count(sheet, loop->id);
            sheet_seconds(sheet, slice->self);
            sheet_end_row(sheet);
        }
    }
}

static void write_threads(Sheet *sheet, const Model *model)
{
    for (guint l = 0; l < model->hottest->len; l++) {
        const ModelLoop *loop = model->hottest->pdata[l];
        for (guint s = 0; s < loop->by_thread->len; s++) {
            const ModelSlice *slice = PA_AT(loop->by_thread, ModelSlice, s);
            const ModelThread *thread = PA_AT(model->threads, ModelThread, slice->index);
            sheet_count(sheet, thread->rank);
            sheet_count(sheet, thread->process);
            sheet_count(sheet, thread->thread);
            sheet_count(sheet, loop->id);
            sheet_seconds(sheet, slice->self);
            sheet_end_row(sheet);
        }
    }
}

static void write_functions(Sheet *sheet, const Model *model)
{
    for (guint f = 0; f < model->functions->len; f++) {
        const ModelFunction *function = model->functions->pdata[f];
        sheet_text(sheet, function->name);
        put_path(sheet, function->file);
        put_positive(sheet, function->line);
        sheet_count(sheet, function->calls);
        sheet_seconds(sheet, function->time.self);
        sheet_seconds(sheet, function->time.total);
        sheet_text(sheet, model_method_name(function->time.method));
        sheet_text(sheet, function->symbol);
        sheet_end_row(sheet);
    }
}

static void write_calls(Sheet *sheet, const Model *model)
{
    for (guint a = 0; a < model->arcs->len; a++) {
        const ModelArc *arc = model->arcs->pdata[a];
        sheet_text(sheet, arc->caller ? arc->caller->name : "");
        sheet_text(sheet, arc->callee->name);
        sheet_count(sheet, arc->calls);
        sheet_seconds(sheet, arc->total);
        sheet_end_row(sheet);
    }
}

static void write_outside(Sheet *sheet, const Model *model)
{
    for (guint p = 0; p < model->outside->len; p++) {
        const ModelPlace *place = PA_AT(model->outside, ModelPlace, p);
        sheet_text(sheet, place->name);
        sheet_seconds(sheet, place->seconds);
        sheet_number(sheet, model_percent(model, place->seconds), PERCENT_PLACES);
        sheet_count(sheet, place->samples);
        sheet_end_row(sheet);
    }
}

static void write_processes(Sheet *sheet, const Model *model)
{
    for (guint t = 0; t < model->threads->len; t++) {
        const ModelThread *thread = PA_AT(model->threads, ModelThread, t);
        sheet_count(sheet, thread->rank);
        sheet_count(sheet, thread->process);
        sheet_count(sheet, thread->thread);
        sheet_text(sheet, PA_AT(model->tests, ModelTest, thread->test)->name);
        sheet_text(sheet, thread->program);
        sheet_text(sheet, thread->host);
        sheet_count(sheet, (gint64)thread->pid);
        sheet_seconds(sheet, thread->seconds);
        sheet_seconds(sheet, thread->in_loops);
        sheet_count(sheet, thread->cut_short != FALSE);
        sheet_end_row(sheet);
    }
}

typedef enum { ALWAYS, WITH_RUNS, WITH_FUNCTIONS } Need;

static const struct {
    const char *name, *header;
    void (*write)(Sheet *sheet, const Model *model);
    Need need;
    gboolean has_events;
} sheets[] = {
    {"loops.csv",
     "id,parent_id,file,function,first_line,last_line,self_s,total_s,self_pct,method,samples,iterations,"
     "marks,"
     "error_s,vector_bits,ns_per_iteration,setup_s",
     write_loops, ALWAYS, FALSE},
    {"parts.csv",
     "part,range,loop_id,file,function,kind,role,vector_bits,entries,trips,measured_entries,self_s,total_s,"
     "method,"
     "factor,samples,table_cycles,callee,symbol",
     write_parts, ALWAYS, TRUE},
    {"ranges.csv",
     "range,file,module,first_line,last_line,entries,measured_entries,total_s,method,kind,role,note",
     write_ranges, ALWAYS, TRUE},
    {"distribution.csv", "part,loop_id,ratio,basis", write_distribution, ALWAYS, FALSE},
    {"remarks.csv", "file,line,column,function,kind,outcome,message,loop_id,cause,from", write_remarks,
     ALWAYS, FALSE},
    {"tests.csv", "test,loop_id,self_s", write_tests, WITH_RUNS, FALSE},
    {"threads.csv", "rank,process,thread,loop_id,self_s", write_threads, WITH_RUNS, FALSE},
    {"processes.csv", "rank,process,thread,test,program,host,pid,run_s,in_loops_s,cut_short", write_processes,
     WITH_RUNS, FALSE},
    {"outside.csv", "place,self_s,self_pct,samples", write_outside, WITH_RUNS, FALSE},
    {"functions.csv", "function,file,line,calls,self_s,total_s,method,symbol", write_functions,
     WITH_FUNCTIONS, FALSE},
    {"calls.csv", "caller,callee,calls,total_s", write_calls, WITH_FUNCTIONS, FALSE},
};

gboolean sheets_write(const Model *model, const char *directory, GError **error)
{
    for (guint i = 0; i < G_N_ELEMENTS(sheets); i++) {
        if ((sheets[i].need == WITH_RUNS && !model->ran) ||
            (sheets[i].need == WITH_FUNCTIONS && !model->functions->len))
            continue;
        Sheet sheet = sheet_open(directory, sheets[i].name, sheets[i].header);
        for (guint e = 0; sheets[i].has_events && e < model->events->len; e++)
            sheet_text(&sheet, PA_AT(model->events, ModelEvent, e)->name);
        sheet_end_row(&sheet);
        sheets[i].write(&sheet, model);
        if (!sheet_close(&sheet, error))
            return FALSE;
    }
    return TRUE;
}
