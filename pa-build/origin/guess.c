#include "origin/guess.h"

#include "origin/work.h"

/* The innermost scope that holds every located instruction of a loop. */
static const ObjectScope *common_scope(const Survey *survey, const GArray *own)
{
    const ObjectScope *scope = NULL;
    for (guint i = 0; i < own->len; i++) {
        guint insn = SURVEY_INDEX(own, i);
        const ObjectPlace *place = &CODE_INSN(survey->function, insn)->place;
        if (!place->line || !place->scope)
            continue;
        scope = scope ? scope : place->scope;
        while (scope->call.scope && !survey_place_in(survey, insn, scope))
            scope = scope->call.scope;
    }
    return scope;
}

/* The position of the first test that ends each trip, else of the first instruction. */
static const ObjectPlace *position_of(const Survey *survey, guint loop, const ObjectScope *scope)
{
    const ObjectPlace *best = NULL;
    gboolean best_leaves = FALSE;
    for (guint i = 0; i < survey->own[loop]->len; i++) {
        guint insn = SURVEY_INDEX(survey->own[loop], i), block = CODE_INSN(survey->function, insn)->block;
        const ObjectPlace *place = survey_place_in(survey, insn, scope);
        gboolean leaves = (gint)insn == survey_last(survey, block) && survey_leaves(survey, loop, block);
        if (place && (!best || leaves > best_leaves || (leaves == best_leaves && place->line < best->line))) {
            best = place;
            best_leaves = leaves;
        }
    }
    return best;
}

static GArray *work_places(const Survey *survey, guint loop)
{
    GArray *keys = keys_new();
    for (guint i = 0; i < survey->own[loop]->len; i++) {
        guint insn = SURVEY_INDEX(survey->own[loop], i);
        const CodeInsn *code = CODE_INSN(survey->function, insn);
        if (code->place.line && work_is_real(survey, insn) &&
            (code->is.computes || code->is.flags & PA_INSN_STORE))
            keys_add(keys, work_key(survey, insn));
    }
    keys_sort(keys);
    return keys;
}

/* A nearby loop with the same work is another part of the same source loop. */
static Instance *name_of_sibling(const Survey *survey, guint loop)
{
    enum { NEARBY = 8 };
    const FlowLoop *loops = survey->function->loops->loops;
    g_autoptr(GArray) keys = work_places(survey, loop);
    for (guint back = 1; back <= NEARBY && back <= loop; back++) {
        Instance *name = survey->names[loop - back];
        if (!name || name->source->routine || loops[loop - back].parent != loops[loop].parent)
            continue;
        g_autoptr(GArray) other = work_places(survey, loop - back);
        if (keys_meet(keys, other))
            return name;
    }
    return NULL;
}

static Instance *new_name(Survey *survey, guint loop, const ObjectScope *scope)
{
    const CodeFunction *function = survey->function;
    Instance *parent = NULL;
    for (gint outer = (gint)loop; !parent && outer >= 0; outer = function->loops->loops[outer].parent)
        parent = survey->names[outer];
    const ObjectPlace *found = position_of(survey, loop, scope);
    /* With no line table, the column only keeps the loops of a unit apart. */
    ObjectPlace nowhere = {survey->map->source, 0, sources_all(survey->sources)->len, scope};
    const ObjectPlace *place = found ? found : &nowhere;
    const OutlineRoutine *routine = sources_routine_at(survey->sources, place->file, place->line);
    const char *name = routine ? routine->name : scope && *scope->name ? scope->name : function->symbol;
    Source *source =
        sources_guess(survey->sources, place, name, parent && parent->scope == scope ? parent->source : NULL);
    return survey_instance(survey, source, scope, parent);
}

Instance *guess_name(Survey *survey, guint loop)
{
    const GArray *own = survey->own[loop];
    Instance *name = name_of_sibling(survey, loop);
    if (!name)
        name = new_name(survey, loop, common_scope(survey, own));
    OutlineLoop *written = &name->source->written;
    for (guint i = 0; i < own->len; i++) {
        guint insn = SURVEY_INDEX(own, i);
        const ObjectPlace *place = survey_place_in(survey, insn, name->scope);
        if (!survey->sites[insn].instance)
            survey->sites[insn].instance = name;
        if (place && place->file == written->file && work_is_real(survey, insn)) {
            written->first_line = MIN(written->first_line, place->line);
            written->last_line = MAX(written->last_line, place->line);
        }
    }
    return name;
}
