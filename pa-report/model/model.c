#include "model/model.h"

#include "model/clean.h"

#include <string.h>

enum { STRING_BLOCK = 1 << 16, PER_THOUSAND = 1000, PERCENT = 100 };

static const ModelTime no_time = {NAN, NAN, NAN, MODEL_UNMEASURED, MODEL_NO_COUNT};
static const ModelSpread no_spread = {0, NAN, NAN, NAN, NAN};

static void free_file(gpointer item)
{
    ModelFile *file = item;
    g_ptr_array_unref(file->lines);
    g_ptr_array_unref(file->loops);
    g_ptr_array_unref(file->remarks);
    g_free(file);
}

static void free_loop(gpointer item)
{
    ModelLoop *loop = item;
    g_ptr_array_unref(loop->children);
    g_ptr_array_unref(loop->parts);
    g_ptr_array_unref(loop->hosts);
    g_array_unref(loop->setup_code);
    g_ptr_array_unref(loop->remarks);
    g_array_unref(loop->by_test);
    g_array_unref(loop->by_thread);
    g_array_unref(loop->by_repeat);
    g_free(loop);
}

static void free_part(gpointer item)
{
    ModelPart *part = item;
    g_array_unref(part->instructions);
    g_array_unref(part->shares);
    g_free(part);
}

static void free_range(gpointer item)
{
    g_ptr_array_unref(((ModelRange *)item)->children);
    g_free(item);
}

static void free_function(gpointer item)
{
    ModelFunction *function = item;
    g_ptr_array_unref(function->callers);
    g_ptr_array_unref(function->callees);
    g_free(function);
}

static void free_context(gpointer item)
{
    g_ptr_array_unref(((ModelContext *)item)->children);
    g_free(item);
}

Model *model_new(void)
{
    Model *model = g_new0(Model, 1);
    model->release = model->revision = model->source_root = model->ranges_file = "";
    model->processor = model->table = "";
    model->hertz = model->seconds = model->error = NAN;
    model->in_loops = model->outside_loops = model->probe_seconds = model->waited_seconds = NAN;
    model->samples = MODEL_NO_COUNT;
    model->repeats = 1;
    model->builds = g_ptr_array_new();
    model->files = g_ptr_array_new_with_free_func(free_file);
    model->loops = g_ptr_array_new_with_free_func(free_loop);
    model->hottest = g_ptr_array_new();
    model->parts = g_ptr_array_new_with_free_func(free_part);
    model->remarks = g_ptr_array_new();
    model->ranges = g_ptr_array_new_with_free_func(free_range);
    model->functions = g_ptr_array_new_with_free_func(free_function);
    model->arcs = g_ptr_array_new();
    model->tests = g_array_new(FALSE, TRUE, sizeof(ModelTest));
    model->threads = g_array_new(FALSE, TRUE, sizeof(ModelThread));
    model->events = g_array_new(FALSE, TRUE, sizeof(ModelEvent));
    model->outside = g_array_new(FALSE, TRUE, sizeof(ModelPlace));
    model->trace = g_array_new(FALSE, TRUE, sizeof(ModelSpan));
    model->notes = g_array_new(FALSE, TRUE, sizeof(ModelNote));
    model->blocks = g_ptr_array_new_with_free_func(g_free);
    model->strings = g_string_chunk_new(STRING_BLOCK);
    model->context = model_add_context(NULL);
    return model;
}

void model_free(Model *model)
{
    if (!model)
        return;
    GPtrArray *lists[] = {model->builds,  model->files,  model->loops,     model->hottest, model->parts,
                          model->remarks, model->ranges, model->functions, model->arcs,    model->blocks};
    for (guint i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    GArray *arrays[] = {model->tests,   model->threads, model->events,
                        model->outside, model->trace,   model->notes};
    for (guint i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    free_context(model->context);
    g_string_chunk_free(model->strings);
    g_free(model);
}

void *model_alloc(Model *model, gsize size)
{
    void *block = g_malloc0(size);
    if (block)
        g_ptr_array_add(model->blocks, block);
    return block;
}

const char *model_text(Model *model, const char *text)
{
    gsize length = text ? strlen(text) : 0;
    if (length == 0)
        return "";
    if (clean_already(text, length))
        return g_string_chunk_insert_const(model->strings, text);
    g_autofree char *clean = clean_text(text, length);
    return g_string_chunk_insert_const(model->strings, clean);
}

const char *model_kept_text(Model *model, const char *text)
{
    return text && clean_already(text, strlen(text)) ? text : model_text(model, text);
}

static double *no_events(Model *model)
{
    double *events = model_alloc(model, model->events->len * sizeof *events);
    for (guint i = 0; i < model->events->len; i++)
        events[i] = NAN;
    return events;
}

ModelFile *model_add_file(Model *model, const char *path)
{
    ModelFile *file = g_new(ModelFile, 1);
    *file = (ModelFile){.index = model->files->len,
                        .path = model_text(model, path),
                        .hash = "",
                        .state = MODEL_TEXT_UNUSED,
                        .lines = g_ptr_array_new(),
                        .loops = g_ptr_array_new(),
                        .remarks = g_ptr_array_new(),
                        .self = NAN};
    g_ptr_array_add(model->files, file);
    return file;
}

ModelLoop *model_add_loop(Model *model)
{
    ModelLoop *loop = g_new0(ModelLoop, 1);
    loop->id = model->loops->len + 1;
    loop->function = loop->marks = "";
    loop->state = MODEL_LOOP_UNPROBED;
    loop->children = g_ptr_array_new();
    loop->parts = g_ptr_array_new();
    loop->hosts = g_ptr_array_new();
    loop->setup_code = g_array_new(FALSE, FALSE, sizeof(ModelInstruction));
    loop->remarks = g_ptr_array_new();
    loop->time = loop->setup = no_time;
    loop->entries = loop->iterations = MODEL_NO_COUNT;
    for (guint role = 0; role <= PA_ROLE_FALLBACK; role++)
        loop->role_iterations[role] = MODEL_NO_COUNT;
    loop->events = no_events(model);
    loop->by_test = g_array_new(FALSE, FALSE, sizeof(ModelSlice));
    loop->by_thread = g_array_new(FALSE, FALSE, sizeof(ModelSlice));
    loop->by_repeat = g_array_new(FALSE, FALSE, sizeof(ModelSlice));
    loop->over_threads = loop->over_ranks = no_spread;
    g_ptr_array_add(model->loops, loop);
    return loop;
}

ModelPart *model_add_part(Model *model)
{
    ModelPart *part = g_new0(ModelPart, 1);
    part->id = model->parts->len + 1;
    part->label = part->function = part->symbol = part->callee = "";
    part->entries = part->trips = part->measured_entries = part->iterations = MODEL_NO_COUNT;
    part->time = no_time;
    part->events = no_events(model);
    part->instructions = g_array_new(FALSE, FALSE, sizeof(ModelInstruction));
    part->cycles = NAN;
    part->shares = g_array_new(FALSE, FALSE, sizeof(ModelShare));
    g_ptr_array_add(model->parts, part);
    return part;
}

ModelRange *model_add_range(Model *model)
{
    ModelRange *range = g_new0(ModelRange, 1);
    range->number = range->file = range->module = range->remark = "";
    range->children = g_ptr_array_new();
    range->shown = TRUE;
    range->entries = range->measured_entries = MODEL_NO_COUNT;
    range->time = no_time;
    range->events = no_events(model);
    g_ptr_array_add(model->ranges, range);
    return range;
}

ModelFunction *model_add_function(Model *model)
{
    ModelFunction *function = g_new(ModelFunction, 1);
    *function = (ModelFunction){.id = model->functions->len + 1,
                                .name = "",
                                .symbol = "",
                                .calls = MODEL_NO_COUNT,
                                .time = no_time,
                                .in_loops = NAN,
                                .callers = g_ptr_array_new(),
                                .callees = g_ptr_array_new()};
    g_ptr_array_add(model->functions, function);
    return function;
}

ModelContext *model_add_context(ModelContext *parent)
{
    ModelContext *context = g_new0(ModelContext, 1);
    context->parent = parent;
    context->children = g_ptr_array_new_with_free_func(free_context);
    if (parent)
        g_ptr_array_add(parent->children, context);
    return context;
}

void model_add_note(Model *model, ModelNoteKind kind, const char *subject, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    ModelNote note = {kind, model_text(model, subject), model_text(model, text)};
    g_array_append_val(model->notes, note);
}

const char *model_method_name(ModelMethod method)
{
    static const char *const names[] = {"", "modelled", "sampled", "timed"};
    return names[method];
}

const char *model_basis_name(ModelBasis basis)
{
    return basis == MODEL_BASIS_SAMPLES ? "samples" : "table";
}

double model_percent(const Model *model, double seconds)
{
    return model->seconds > 0 ? PERCENT * seconds / model->seconds : NAN;
}

const char *model_line(const ModelFile *file, guint line)
{
    return file && line >= 1 && line <= file->lines->len ? file->lines->pdata[line - 1] : NULL;
}

/* The count of the first of `names` that was counted. */
static double first_counted(const Model *model, const double *events, const char *const *names)
{
    for (; *names; names++)
        for (guint i = 0; i < model->events->len; i++)
            if (!isnan(events[i]) &&
                g_ascii_strcasecmp(PA_AT(model->events, ModelEvent, i)->name, *names) == 0)
                return events[i];
    return NAN;
}

ModelDerived model_derive(const Model *model, const double *events)
{
    static const char *const cycles[] = {"PAPI_TOT_CYC", "perf::CYCLES", "perf::CPU-CYCLES", NULL};
    static const char *const instructions[] = {"PAPI_TOT_INS", "perf::INSTRUCTIONS", NULL};
    static const char *const misses[] = {"PAPI_L3_TCM", "perf::CACHE-MISSES", "PAPI_L2_TCM", "PAPI_L2_DCM",
                                         "PAPI_L1_TCM", "PAPI_L1_DCM",        NULL};
    ModelDerived derived = {.cycles = first_counted(model, events, cycles),
                            .instructions = first_counted(model, events, instructions),
                            .cache_misses = first_counted(model, events, misses)};
    derived.instructions_per_cycle = derived.cycles > 0 ? derived.instructions / derived.cycles : NAN;
    derived.misses_per_thousand =
        derived.instructions > 0 ? PER_THOUSAND * derived.cache_misses / derived.instructions : NAN;
    return derived;
}
