#include "input/data_thread.h"

#include "format/map.h"

#include <string.h>

/* What is known of a count beyond its PaCount. */
typedef struct {
    const PaFunction *function;
    gboolean open;
    guint slot;
} Detail;

typedef struct {
    DataFile *file;
    const PaThreadHeader *header;
    PaProcess *process;
    PaThread *thread;
    GHashTable *slots; /* the index of a slot's count, plus 1 */
    GArray *details;   /* Detail, by count */
    const PaCell *cells;
    guint cell_count;
    gint *node_of;  /* by cell, or -1. A node whose part is not known gives its parent. */
    gboolean *text; /* by cell: it holds text */
} Decoder;

guint64 data_thread_ns(const DataFile *file, guint64 from, guint64 to)
{
    return to > from ? (guint64)((__uint128_t)(to - from) * file->header->tick_ns >> 32) : 0;
}

static const guint8 *chunk_at(const Decoder *decoder, PaZone zone, guint chunk)
{
    guint32 page = decoder->header->pages[zone][chunk];
    return page ? decoder->file->bytes + (gsize)page * PA_PAGE : NULL;
}

/* A zone's chunks up to the first that is missing. Cuts `count` elements of `size` down to what they hold. */
static gpointer join_chunks(const Decoder *decoder, PaZone zone, gsize size, guint64 *count)
{
    guint chunks = 0;
    while (chunks < PA_CHUNKS && chunk_at(decoder, zone, chunks))
        chunks++;
    *count = MIN(*count, pa_chunk_start(chunks) / size);
    guint8 *bytes = g_malloc(*count * size);
    for (guint chunk = 0; pa_chunk_start(chunk) < *count * size; chunk++)
        memcpy(bytes + pa_chunk_start(chunk), chunk_at(decoder, zone, chunk),
               MIN(pa_chunk_start(chunk + 1), *count * size) - pa_chunk_start(chunk));
    return bytes;
}

/* What a record counted outside pauses. */
static PaSkip read_counted(const Decoder *decoder, const PaRecord *record, guint slot)
{
    PaSkip counted = {(guint64)record->granted - (guint64)record->front.down, pa_record_work(record), 0, 0},
           skip = {0};
    if (decoder->header->held == slot + 1)
        counted.entries = decoder->header->held_entries;
    counted.covered = record->covered + (pa_record_is_open(record) ? counted.work : 0);
    guint chunk = pa_chunk_of(slot * sizeof skip);
    const guint8 *skips = chunk_at(decoder, PA_ZONE_SKIPS, chunk);
    if (skips)
        skip = *(const PaSkip *)(skips + slot * sizeof skip - pa_chunk_start(chunk));
    guint64 running = !decoder->header->paused;
    return (PaSkip){running * counted.entries - skip.entries, running * counted.work - skip.work,
                    running * counted.covered - skip.covered, 0};
}

static void add_count(Decoder *decoder, const PaRecord *record, guint slot)
{
    const PaMap *map = g_hash_table_lookup(decoder->file->context->maps, &record->map);
    const PaFunction *function = map && record->function < map->functions->len
                                     ? PA_AT(map->functions, PaFunction, record->function)
                                     : NULL;
    if (!function || record->record >= function->part_count) {
        decoder->file->lacks_maps = TRUE;
        return;
    }
    PaCount count = {.map = map->id, .part = function->first_part + record->record};
    const PaPart *part = PA_AT(map->parts, PaPart, count.part);
    Detail detail = {function, pa_record_is_open(record), slot};
    PaSkip counted = read_counted(decoder, record, slot);
    guint64 work = counted.work, covered = MIN(work, counted.covered);
    count.entries = counted.entries;
    if (part->kind == PA_PART_FUNCTION) {
        count.trips = count.entries;
        count.measured_trips = MIN(covered, count.entries);
    } else {
        count.trips = (part->step ? work / part->step : 0) + part->bias * count.entries;
        count.measured_trips = part->step ? covered / part->step : 0;
    }
    g_array_append_val(decoder->thread->counts, count);
    g_array_append_val(decoder->details, detail);
    g_hash_table_insert(decoder->slots, GUINT_TO_POINTER(slot), GUINT_TO_POINTER(decoder->details->len));
}

gboolean data_thread_check_pieces(DataFile *file, const PaThreadHeader *header, gsize size, gsize *used)
{
    guint64 count = header->cell_count;
    g_autofree PaCell *cells =
        join_chunks(&(Decoder){.file = file, .header = header}, PA_ZONE_CELLS, sizeof *cells, &count);
    for (guint64 i = PA_ROOT; i < count; i++) {
        const PaCell *piece = &cells[i];
        if (piece->kind != PA_CELL_PIECE)
            continue;
        *used += (gsize)piece->b * PA_PAGE;
        if (*used > size || piece->c > size / PA_PAGE - piece->b ||
            (guint64)piece->a + piece->b > G_MAXUINT16)
            return FALSE;
    }
    return TRUE;
}

static void read_records(Decoder *decoder)
{
    for (guint i = PA_ROOT; i < decoder->cell_count; i++) {
        const PaCell *piece = &decoder->cells[i];
        if (piece->kind != PA_CELL_PIECE)
            continue;
        const PaRecord *records = (const PaRecord *)(decoder->file->bytes + piece->c * PA_PAGE);
        for (guint at = 0; at < piece->b * PA_PAGE_RECORDS; at++)
            if (records[at].map)
                add_count(decoder, &records[at], piece->a * PA_PAGE_RECORDS + at);
    }
}

static gint count_of(const Decoder *decoder, guint32 slot)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(decoder->slots, GUINT_TO_POINTER(slot))) - 1;
}

static gint node_of(const Decoder *decoder, guint32 cell)
{
    return cell < decoder->cell_count ? decoder->node_of[cell] : -1;
}

static void add_node(Decoder *decoder, guint index)
{
    const PaCell *cell = &decoder->cells[index];
    GArray *nodes = decoder->thread->nodes;
    PaNode node = {-1, -1, 0};
    if (index != PA_ROOT)
        node = (PaNode){MAX(node_of(decoder, cell->a), 0), count_of(decoder, cell->b), 0};
    if (node.count >= 0) {
        PaCount *count = PA_AT(decoder->thread->counts, PaCount, node.count);
        count->measured_entries = MIN(count->measured_entries + cell->values[1], count->entries);
        g_array_append_val(nodes, node);
    }
    decoder->node_of[index] = node.count >= 0 ? (gint)nodes->len - 1 : MAX(node.parent, 0);
    PA_AT(nodes, PaNode, decoder->node_of[index])->ns += data_thread_ns(decoder->file, 0, cell->values[0]);
}

/* The text that follows a cell. */
static char *read_text(const Decoder *decoder, guint index)
{
    guint64 cells = MIN(decoder->cells[index].values[2], decoder->cell_count - index - 1);
    return g_strndup((const char *)&decoder->cells[index + 1], MIN(cells * sizeof(PaCell), 4096));
}

/* A scope is in no object file, so its map is made here. */
static void add_scope(const Decoder *decoder, guint index)
{
    const DataContext *context = decoder->file->context;
    if (g_hash_table_contains(context->maps, &decoder->cells[index].c))
        return;
    g_autofree char *name = read_text(decoder, index);
    PaMap *map = map_new_scope(decoder->cells[index].c, name);
    g_hash_table_insert(context->maps, &map->id, map);
    g_ptr_array_add(context->owner, map);
}

static void read_texts(Decoder *decoder)
{
    for (guint i = PA_ROOT; i < decoder->cell_count; i++) {
        const PaCell *cell = &decoder->cells[i];
        if (cell->kind == PA_CELL_SCOPE)
            add_scope(decoder, i);
        guint64 left = cell->kind == PA_CELL_MODULE || cell->kind == PA_CELL_SCOPE ? cell->values[2] : 0;
        for (; left && i + 1 < decoder->cell_count; left--)
            decoder->text[++i] = TRUE;
    }
}

static void read_nodes(Decoder *decoder)
{
    PaNode root = {-1, -1, 0};
    g_array_append_val(decoder->thread->nodes, root);
    for (guint i = 0; i < decoder->cell_count; i++)
        decoder->node_of[i] = -1;
    for (guint i = PA_ROOT; i < decoder->cell_count; i++) {
        if (!decoder->text[i] && decoder->cells[i].kind == PA_CELL_NODE)
            add_node(decoder, i);
    }
    if (!decoder->header->ended)
        PA_AT(decoder->thread->nodes, PaNode, MAX(node_of(decoder, decoder->header->top), 0))->ns +=
            data_thread_ns(decoder->file, decoder->header->clock, decoder->file->end);
}

static void add_implied_trips(const Decoder *decoder)
{
    for (guint i = 0; i < decoder->thread->counts->len; i++) {
        PaCount *count = PA_AT(decoder->thread->counts, PaCount, i);
        const PaMap *map = g_hash_table_lookup(decoder->file->context->maps, &count->map);
        const PaPart *part = PA_AT(map->parts, PaPart, count->part);
        if (part->kind != PA_PART_FUNCTION)
            count->measured_trips += part->bias * count->measured_entries;
        gint inner =
            part->plus ? count_of(decoder, PA_AT(decoder->details, Detail, i)->slot + part->plus) : -1;
        if (inner < 0)
            continue;
        /* The runtime does not know which of these the clock covered, so they go by the timed entries. */
        guint64 trips = PA_AT(decoder->thread->counts, PaCount, inner)->entries;
        count->trips += trips;
        count->measured_trips += count->measured_entries == count->entries
                                     ? trips
                                     : trips / count->entries * count->measured_entries;
    }
}

static void name_code(const Decoder *decoder, const PaCell *place, const char **library,
                      const char **function)
{
    *library = *function = g_intern_static_string("");
    guint index = place->b;
    const PaCell *module = index > PA_ROOT && index < decoder->cell_count ? &decoder->cells[index] : NULL;
    if (!module || module->kind != PA_CELL_MODULE)
        return;
    g_autofree char *path = read_text(decoder, index);
    g_autofree char *name = g_path_get_basename(path);
    *library = g_intern_string(name);
    *function = data_symbols_name(decoder->file->context->symbols, path, module->values[0], module->values[1],
                                  place->c);
}

static gint find_instruction(const Decoder *decoder, gint node, guint64 place)
{
    gint count = PA_AT(decoder->thread->nodes, PaNode, node)->count;
    const GArray *instructions =
        count < 0 ? NULL : PA_AT(decoder->details, Detail, count)->function->instructions;
    guint32 offset = (guint32)place;
    for (guint32 at = place >> 32; instructions && at < instructions->len; at++) {
        const PaInstruction *instruction = PA_AT(instructions, PaInstruction, at);
        /* A jump ends its span, and probes may have made it longer. */
        if (offset < instruction->length || (instruction->flags & PA_INSN_BRANCH))
            return (gint)at;
        offset -= instruction->length;
    }
    return -1;
}

static gboolean is_sample(const Decoder *decoder, guint index)
{
    const PaCell *cell = &decoder->cells[index];
    return !decoder->text[index] && cell->values[0] && node_of(decoder, cell->a) >= 0 &&
           (cell->kind == PA_CELL_OUTSIDE ||
            (cell->kind == PA_CELL_SAMPLE && node_of(decoder, cell->b) >= 0));
}

/* A wait for a core falls on one sample by chance. So each sample weighs its CPU time, stretched by the waits
 * of all the samples of its holder. */
static void read_samples(Decoder *decoder)
{
    g_autofree double *cpu = g_new0(double, decoder->thread->nodes->len);
    g_autofree double *awake = g_new0(double, decoder->thread->nodes->len);
    for (guint i = PA_ROOT; i < decoder->cell_count; i++) {
        if (is_sample(decoder, i)) {
            cpu[node_of(decoder, decoder->cells[i].a)] += (double)decoder->cells[i].values[1];
            awake[node_of(decoder, decoder->cells[i].a)] += (double)decoder->cells[i].values[2];
        }
    }
    for (guint node = 0; node < decoder->thread->nodes->len; node++)
        decoder->thread->waited_ns += (guint64)CLAMP(awake[node] - cpu[node], 0, 1e18);
    const char *none = g_intern_static_string("");
    for (guint i = PA_ROOT; i < decoder->cell_count; i++) {
        const PaCell *cell = &decoder->cells[i];
        if (!is_sample(decoder, i))
            continue;
        PaSample sample = {node_of(decoder, cell->a), 0, -1, none, none, cell->values[0], 0};
        if (cell->values[1])
            sample.ns =
                (guint64)MIN((double)cell->values[1] / cpu[sample.holder] * awake[sample.holder], 1e18);
        if (cell->kind == PA_CELL_OUTSIDE) {
            name_code(decoder, cell, &sample.library, &sample.function);
        } else {
            sample.node = node_of(decoder, cell->b);
            sample.instruction = find_instruction(decoder, sample.node, cell->c);
        }
        g_array_append_val(decoder->thread->samples, sample);
    }
}

static void add_arc(const Decoder *decoder, const PaCell *cell)
{
    const char *none = g_intern_static_string("");
    PaArc arc = {-1, count_of(decoder, cell->a), none, none,
                 (decoder->header->paused ? 0 : cell->values[0]) - cell->values[1]};
    if (cell->kind == PA_CELL_ARC)
        arc.caller = count_of(decoder, cell->b);
    else
        name_code(decoder, cell, &arc.library, &arc.function);
    if (arc.callee >= 0 && arc.calls)
        g_array_append_val(decoder->thread->arcs, arc);
}

static void read_cell(const Decoder *decoder, const PaCell *cell)
{
    if (cell->kind == PA_CELL_SIGHTING) {
        PaSighting sighting = {node_of(decoder, cell->a), node_of(decoder, cell->b), cell->c != 0,
                               cell->values[0]};
        if (sighting.holder >= 0 && sighting.node > 0)
            g_array_append_val(decoder->thread->sightings, sighting);
    } else if (cell->kind == PA_CELL_READING) {
        /* An entry that was running at the end is among the measured ones, and its events were not read. */
        PaReading reading = {count_of(decoder, cell->a), (gint)cell->b, cell->values[0]};
        if (reading.count >= 0 && cell->b < decoder->process->events->len &&
            !PA_AT(decoder->details, Detail, reading.count)->open)
            g_array_append_val(decoder->thread->readings, reading);
    } else if (cell->kind == PA_CELL_ARC || cell->kind == PA_CELL_FAR_ARC) {
        add_arc(decoder, cell);
    } else if (cell->kind == PA_CELL_BUILD) {
        PaUse use = {cell->c};
        g_array_append_val(decoder->process->uses, use);
    }
}

static gint compare_slices(gconstpointer a, gconstpointer b)
{
    const PaSlice *left = a, *right = b;
    if (left->start != right->start)
        return left->start < right->start ? -1 : 1;
    return (left->ns < right->ns) - (left->ns > right->ns);
}

static void read_slices(const Decoder *decoder)
{
    const DataFile *file = decoder->file;
    guint64 count = decoder->header->slice_count;
    g_autofree PaRunSlice *slices = join_chunks(decoder, PA_ZONE_SLICES, sizeof *slices, &count);
    /* They were written as they ended. Backwards, the outer of two equal ones comes first. */
    for (guint64 i = count; i > 0; i--) {
        const PaRunSlice *from = &slices[i - 1];
        guint64 start = data_thread_ns(file, file->header->start, from->start);
        guint64 end = data_thread_ns(file, file->header->start, from->start + from->ticks);
        PaSlice slice = {count_of(decoder, from->slot), start, end - start};
        if (slice.count >= 0 && end >= start)
            g_array_append_val(decoder->thread->slices, slice);
    }
    g_array_sort(decoder->thread->slices, compare_slices);
    decoder->process->dropped_slices += decoder->header->dropped_slices;
    decoder->process->dropped_below =
        MAX(decoder->process->dropped_below, data_thread_ns(file, 0, decoder->header->shortest_slice));
}

void data_thread_decode(DataFile *file, const PaThreadHeader *header, PaProcess *process)
{
    PaThread thread = {.number = process->threads->len,
                       .threads = header->threads,
                       .probe_ns = data_thread_ns(file, 0, header->probe_ticks)};
    runs_init_thread(&thread);
    g_autoptr(GHashTable) slots = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) details = g_array_new(FALSE, FALSE, sizeof(Detail));
    Decoder decoder = {.file = file,
                       .header = header,
                       .process = process,
                       .thread = &thread,
                       .slots = slots,
                       .details = details};
    guint64 cell_count = header->cell_count;
    g_autofree PaCell *cells = join_chunks(&decoder, PA_ZONE_CELLS, sizeof *cells, &cell_count);
    g_autofree gint *nodes = g_new(gint, cell_count);
    g_autofree gboolean *text = g_new0(gboolean, cell_count);
    decoder.cells = cells;
    decoder.cell_count = cell_count;
    decoder.node_of = nodes;
    decoder.text = text;

    read_texts(&decoder);
    read_records(&decoder);
    read_nodes(&decoder);
    add_implied_trips(&decoder);
    read_samples(&decoder);
    for (guint i = PA_ROOT; i < cell_count; i++)
        if (!text[i])
            read_cell(&decoder, &cells[i]);
    read_slices(&decoder);
    g_array_append_val(process->threads, thread);
}
