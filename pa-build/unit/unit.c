#include "unit/unit.h"

#include "code/decode.h"
#include "code/unit.h"
#include "format/probe.h"
#include "patch/patch.h"
#include "unit/entry.h"

static gboolean write_text(const char *path, const GString *text, GError **error)
{
    return g_file_set_contents_full(path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_NONE, 0666,
                                    error);
}

static gboolean analyse(const UnitJob *job, CodeUnit *unit, GError **error)
{
    g_autofree char *source = g_build_filename(job->scratch, "trial.s", NULL);
    g_autofree char *object = g_build_filename(job->scratch, "trial.o", NULL);
    g_autoptr(GString) text = decode_label_text(unit->text, unit->bodies);
    if (!write_text(source, text, error) || !job->assemble(source, object, job->assemble_data, error))
        return FALSE;
    g_autoptr(ObjectImage) trial = image_open(object, error);
    if (trial)
        code_unit_analyse(unit, trial, job->paths, job->outline);
    return trial != NULL;
}

static LivenessConvention convention_of(const UnitJob *job)
{
    if (job->own_convention)
        return LIVENESS_UNKNOWN;
    return map_is_from_llvm(job->map) ? LIVENESS_LLVM : LIVENESS_GCC;
}

static void probe_function(const UnitJob *job, Origin *origin, const CodeFunction *function, Edits *edits)
{
    PaMap *map = job->map;
    g_autoptr(Regions) regions = origin_find_regions(origin, function);
    entry_add_function_part(map, function, regions);
    g_autofree char *too_many = regions->regions->len > PA_MAX_RECORDS
                                    ? g_strdup_printf("it has more than %d parts", PA_MAX_RECORDS)
                                    : NULL;
    const char *refusal = too_many ? too_many : function->refusal;
    if (refusal && (regions->regions->len || !function->insns->len))
        map_add_note(map, regions->name, refusal);
    if (refusal || !regions->regions->len)
        return;
    if (!patch_function(edits, function, regions, map->functions->len, convention_of(job)))
        map_add_note(map, regions->name, "part of it is entered by a jump that no probe can be put on");
    entry_record(map, function, regions);
}

static void tell_ranges(const PaMap *map)
{
    for (guint r = 0; r < map->ranges->len; r++) {
        const PaRange *range = PA_AT(map->ranges, PaRange, r);
        if (range->matched)
            g_printerr("pa-build: range %u (%s, %s) is in %s\n", r + 1, range->file, range->module,
                       map->source);
        for (guint i = 0; range->matched && i < map->parts->len; i++) {
            const PaPart *part = PA_AT(map->parts, PaPart, i);
            if (part->range != r + 1)
                continue;
            g_printerr("pa-build:   child in %s at line %u: %s, %s, %u vector bits%s\n",
                       PA_AT(map->functions, PaFunction, part->function)->name,
                       part->loop < 0 ? part->first_line : PA_AT(map->loops, PaLoop, part->loop)->first_line,
                       map_part_kinds[part->kind], map_roles[part->role], part->vector_bits,
                       part->probed ? "" : ", not measured");
        }
    }
}

gboolean unit_probe(const UnitJob *job, GError **error)
{
    g_autoptr(CodeUnit) unit = code_unit_read(job->input, error);
    if (!unit || (unit->bodies->len && !analyse(job, unit, error)))
        return FALSE;
    PaMap *map = job->map;
    g_autoptr(Edits) edits = edits_new(unit->text);
    g_autoptr(Origin) origin = origin_new(map, job->outline, job->remarks);
    for (guint i = 0; i < unit->functions->len; i++)
        probe_function(job, origin, unit->functions->pdata[i], edits);
    origin_finish(origin);
    if (!map_check(map, error))
        return FALSE;
    if (job->verbose)
        tell_ranges(map);
    g_autoptr(GString) text = edits_apply(edits);
    /* A unit with nothing to tell stays free of the runtime. Its empty section shows the link that it was
     * read. */
    if (map->parts->len || map->loops->len || map->notes->len || map->ranges->len)
        unit_embed(text, map);
    else
        g_string_append(text, "\n\t.section " PA_MAP_SECTION ",\"aR\",@progbits\n");
    return write_text(job->output, text, error);
}
