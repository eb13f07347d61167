#include "origin/sites.h"

#include <string.h>

typedef struct {
    Survey *survey;
    GHashTable *compiled;
    GHashTable *routines; /* ObjectScope -> OutlineRoutine, or NULL if its symbol is not known */
} Placer;

static const OutlineRoutine *routine_of(Placer *placer, const ObjectScope *scope)
{
    gpointer routine = NULL;
    if (!g_hash_table_lookup_extended(placer->routines, scope, NULL, &routine)) {
        routine =
            (gpointer)sources_routine_named(placer->survey->sources, scope->symbol ? scope->symbol : "");
        g_hash_table_insert(placer->routines, (gpointer)scope, routine);
    }
    return routine;
}

/* GCC gives an instruction with no position that of the one before it, which may stand in another inlined
 * copy. A loop must not get an instance in a scope that belongs to another routine. */
static gboolean can_hold(Placer *placer, const ObjectScope *scope, const Source *source)
{
    const OutlineRoutine *routine = scope && !placer->survey->llvm ? routine_of(placer, scope) : NULL;
    return !routine || routine == source->routine || strstr(source->function, scope->name);
}

static Instance *locate(Placer *placer, const ObjectPlace *at, const OutlinePlace **place);

static Instance *instance_of(Placer *placer, Source *source, const ObjectScope *scope)
{
    Instance *instance = survey_find_instance(placer->survey, source, scope);
    if (instance)
        return instance;
    const OutlinePlace *call = NULL;
    Instance *parent = source->parent ? instance_of(placer, source->parent, scope)
                       : scope        ? locate(placer, &scope->call, &call)
                                      : NULL;
    instance = survey_instance(placer->survey, source, scope, parent);
    instance->call = call;
    return instance;
}

static Instance *locate(Placer *placer, const ObjectPlace *at, const OutlinePlace **place)
{
    for (;; at = &at->scope->call) {
        Source *source =
            at->line ? sources_find(placer->survey->sources, at->file, at->line, at->column, place) : NULL;
        if (source && can_hold(placer, at->scope, source))
            return instance_of(placer, source, at->scope);
        if (!at->scope || !at->scope->call.scope)
            break;
    }
    *place = NULL;
    return NULL;
}

/* Clang's line tables name no symbols, so a routine is also known by its lines. */
static void note_routines(Placer *placer, const ObjectPlace *at)
{
    for (; at->scope; at = &at->scope->call) {
        const OutlineRoutine *routine = routine_of(placer, at->scope);
        if (!routine && at->line)
            routine = sources_routine_at(placer->survey->sources, at->file, at->line);
        if (routine)
            g_hash_table_add(placer->compiled, (gpointer)routine);
    }
}

static gboolean same_place(const ObjectPlace *a, const ObjectPlace *b)
{
    return a->file == b->file && a->line == b->line && a->column == b->column && a->scope == b->scope;
}

void sites_place(Survey *survey, GHashTable *compiled)
{
    const CodeFunction *function = survey->function;
    g_autoptr(GHashTable) routines = g_hash_table_new(NULL, NULL);
    Placer placer = {survey, compiled, routines};
    const OutlineRoutine *routine = sources_routine_named(survey->sources, function->symbol);
    if (routine && function->scope)
        g_hash_table_add(compiled, (gpointer)routine);
    for (guint i = 0; i < function->insns->len; i++) {
        const ObjectPlace *at = &CODE_INSN(function, i)->place;
        Site *site = &survey->sites[i];
        if (i > 0 && same_place(at, &CODE_INSN(function, i - 1)->place)) {
            *site = site[-1];
            continue;
        }
        site->instance = locate(&placer, at, &site->place);
        note_routines(&placer, at);
    }
}
