#include "unit/entry.h"

#include "code/layout.h"
#include "ranges/ranges.h"

#include <string.h>

enum { LONGEST_TEXT = 200 };

/* Whether a range names the function and no lines. */
static gboolean is_named(const PaMap *map, const Regions *regions)
{
    gboolean fortran = strstr(map->compiler, "fortran") || strstr(map->compiler, "flang");
    for (guint i = 0; regions->file >= 0 && i < map->ranges->len; i++) {
        const PaRange *range = PA_AT(map->ranges, PaRange, i);
        if (!range->first_line && strcmp(range->module, "*") != 0 &&
            ranges_match_file(range, PA_AT(map->files, PaFile, regions->file)->path) &&
            ranges_match_module(range, regions->name, "", fortran))
            return TRUE;
    }
    return FALSE;
}

void entry_add_function_part(PaMap *map, const CodeFunction *function, Regions *regions)
{
    gboolean chosen = map->with_functions && (!map->ranges->len || regions->regions->len);
    if (!function->insns->len || !(chosen || is_named(map, regions)))
        return;
    for (guint i = 0; i < regions->regions->len; i++) {
        PaPart *part = &PA_AT(regions->regions, Region, i)->part;
        part->parent++;
        part->twin += part->twin >= 0;
    }
    for (guint i = 0; i < function->insns->len; i++) {
        regions->insns[i].region += regions->insns[i].region >= 0;
        regions->insns[i].serves.first++;
    }
    Region whole = {.part = {.parent = -1,
                             .loop = -1,
                             .kind = PA_PART_FUNCTION,
                             .twin = -1,
                             .probed = TRUE,
                             .file = regions->file,
                             .first_line = regions->line,
                             .last_line = regions->line},
                    .loop = -1};
    g_array_prepend_val(regions->regions, whole);
}

static const char *text_of(const CodeFunction *function, const CodeInsn *insn)
{
    const TextLine *line = TEXT_LINE(function->layout->text, insn->last_line);
    char text[LONGEST_TEXT];
    if (line->kind == TEXT_INLINE)
        return g_intern_static_string("(inline assembly)");
    g_snprintf(text, sizeof text, "%.*s %.*s", (int)line->word.length, line->word.start,
               (int)line->arguments.length, line->arguments.start);
    return record_keep(g_strchomp(text));
}

static GArray *list_instructions(const CodeFunction *function, const Regions *regions, guint first_part)
{
    GArray *listed = g_array_new(FALSE, FALSE, sizeof(PaInstruction));
    for (guint i = 0; i < function->insns->len; i++) {
        const CodeInsn *insn = CODE_INSN(function, i);
        const RegionInsn *origin = &regions->insns[i];
        if (!origin_lists(origin))
            continue;
        gboolean setup = origin->serves.members != 0;
        PaInstruction entry = {.part = (gint)first_part + (setup ? origin->serves.first : origin->region),
                               .loop = origin->loop,
                               .file = origin->file,
                               .line = origin->line,
                               .length = insn->length,
                               .flags = insn->is.flags | (origin->shared ? PA_INSN_SHARED : 0) |
                                        (setup ? PA_INSN_SETUP : 0),
                               .mnemonic = insn->is.mnemonic,
                               .operands = insn->is.operands,
                               .text = text_of(function, insn)};
        g_array_append_val(listed, entry);
    }
    return listed;
}

void entry_record(PaMap *map, const CodeFunction *function, Regions *regions)
{
    guint first = map->parts->len;
    PaFunction entry = {.symbol = function->symbol,
                        .name = regions->name,
                        .file = regions->file,
                        .line = regions->line,
                        .first_part = first,
                        .part_count = regions->regions->len,
                        .instructions = list_instructions(function, regions, first)};
    for (guint i = 0; i < regions->regions->len; i++) {
        PaPart *found = &PA_AT(regions->regions, Region, i)->part;
        PaPart part = *found;
        found->shares = NULL;
        part.shares = part.shares ? part.shares : g_array_new(FALSE, FALSE, sizeof(PaShare));
        part.function = (gint)map->functions->len;
        part.parent += part.parent >= 0 ? (gint)first : 0;
        part.twin += part.twin >= 0 ? (gint)first : 0;
        g_array_append_val(map->parts, part);
    }
    g_array_append_val(map->functions, entry);
}
