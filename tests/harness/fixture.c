#include "tests/harness/fixture.h"

#include "input/sources.h"

#include <string.h>

/* Appends a record with its defaults to the list `name` of `record`. */
static void *add(const RecordType *type, void *record, const char *name)
{
    const RecordField *field = type->fields;
    while (!g_str_equal(field->name, name))
        field++;
    GArray *list = RECORD_VALUE(GArray *, record, field);
    g_array_set_size(list, list->len + 1);
    void *added = list->data + (list->len - 1) * field->element->size;
    record_init(field->element, added);
    return added;
}

Profile *fixture_profile(const char *table)
{
    Profile *profile = profile_new();
    ProfileTable *added = add(&profile_type, profile, "tables");
    added->name = g_intern_string("fixture");
    sources_split_lines(added->lines, table, strlen(table));
    return profile;
}

PaMap *fixture_unit(Profile *profile, guint64 id, const char *source)
{
    PaMap *map = add(&profile_type, profile, "maps");
    map->id = id;
    map->source = g_intern_string(source);
    map->compiler = g_intern_string("cc 1.0");
    fixture_file(map, source, "1");
    return map;
}

gint fixture_file(PaMap *map, const char *path, const char *hash)
{
    *(PaFile *)add(&map_type, map, "files") = (PaFile){g_intern_string(path), g_intern_string(hash)};
    return (gint)map->files->len - 1;
}

gint fixture_loop(PaMap *map, gint file, guint first_line, guint last_line, gint parent)
{
    PaLoop *loop = add(&map_type, map, "loops");
    loop->file = file;
    loop->line = loop->first_line = first_line;
    loop->last_line = last_line;
    loop->parent = parent;
    loop->function = g_intern_string("work");
    return (gint)map->loops->len - 1;
}

void fixture_function(PaMap *map, const char *symbol, gint file)
{
    PaFunction *function = add(&map_type, map, "functions");
    function->symbol = function->name = g_intern_string(symbol);
    function->file = file;
    function->first_part = map->parts->len;
}

gint fixture_part(PaMap *map, gint loop, gint parent)
{
    PaPart *part = add(&map_type, map, "parts");
    part->function = (gint)map->functions->len - 1;
    part->loop = loop;
    part->parent = parent;
    part->factor = part->step = 1;
    part->probed = TRUE;
    PA_AT(map->functions, PaFunction, part->function)->part_count++;
    fixture_instruction(map, (gint)map->parts->len - 1, loop, "nop", 0);
    return (gint)map->parts->len - 1;
}

void fixture_share(PaMap *map, gint part, PaShare share)
{
    g_array_append_val(PA_AT(map->parts, PaPart, part)->shares, share);
}

void fixture_instruction(PaMap *map, gint part, gint loop, const char *mnemonic, guint flags)
{
    PaInstruction instruction = {.part = part,
                                 .loop = loop,
                                 .file = loop < 0 ? -1 : PA_AT(map->loops, PaLoop, loop)->file,
                                 .line = loop < 0 ? 0 : PA_AT(map->loops, PaLoop, loop)->line,
                                 .length = 1,
                                 .flags = flags,
                                 .mnemonic = g_intern_string(mnemonic),
                                 .operands = g_intern_string(""),
                                 .text = g_intern_string(mnemonic)};
    g_array_append_val(PA_AT(map->functions, PaFunction, map->functions->len - 1)->instructions, instruction);
}

void fixture_range(PaMap *map, PaMode mode, gboolean matched)
{
    PaRange *range = add(&map_type, map, "ranges");
    range->file = g_intern_string("a.c");
    range->module = g_intern_string("*");
    range->mode = mode;
    range->row = map->ranges->len;
    range->matched = matched;
}

PaProcess *fixture_process(Profile *profile, guint64 start, guint first_unit)
{
    PaUse use = {(guint64)first_unit << 32 | profile->maps->len};
    if (profile->builds->len == 0 ||
        PA_AT(profile->builds, PaBuild, profile->builds->len - 1)->id != use.build) {
        PaBuild *build = add(&profile_type, profile, "builds");
        build->id = use.build;
        for (guint m = first_unit; m < profile->maps->len; m++)
            g_array_append_vals(build->maps, &(PaLoaded){PA_AT(profile->maps, PaMap, m)->id}, 1);
    }
    PaProcess *process = add(&profile_type, profile, "processes");
    process->program = g_intern_string("/bin/program");
    process->sampler = g_intern_string("timer");
    process->start = start;
    process->hertz = 1000000000;
    g_array_append_val(process->uses, use);
    return process;
}

PaThread *fixture_thread(PaProcess *process, guint64 outside_ns)
{
    PaThread *thread = add(&profile_process_type, process, "threads");
    thread->number = process->threads->len - 1;
    thread->threads = 1;
    g_array_append_vals(thread->nodes, &(PaNode){.parent = -1, .count = -1, .ns = outside_ns}, 1);
    return thread;
}

gint fixture_run(PaThread *thread, FixtureRun run)
{
    PaCount count = {run.map, run.part, run.entries, run.trips, run.entries, run.trips};
    PaNode node = {.parent = run.under, .count = (gint)thread->counts->len, .ns = run.ns};
    g_array_append_val(thread->counts, count);
    g_array_append_val(thread->nodes, node);
    return (gint)thread->nodes->len - 1;
}
