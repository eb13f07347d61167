#include "runtime/records.h"

#include "runtime/cells.h"
#include "runtime/folder.h"
#include "runtime/process.h"

enum { PAGES = PA_RECORDS_SIZE / PA_PAGE, LONGEST_PIECE = 256 };

typedef struct {
    PaThreadState *thread;
    uint32_t first, count;
} Piece;

bool pa_records_are_kept(const PaThreadState *thread, uint32_t page)
{
    return thread->kept[page / 64] >> page % 64 & 1;
}

/* Takes at least `count` pages, up to the next that is kept. A piece that goes on from others is as long as
 * they are, so a long run takes few mappings, and a lone record takes one page. */
static void keep_piece(void *argument)
{
    const Piece *wanted = argument;
    PaThreadState *thread = wanted->thread;
    uint32_t first = wanted->first, before = 0, count = 0;
    while (before < first && before < LONGEST_PIECE && pa_records_are_kept(thread, first - before - 1))
        before++;
    for (uint32_t at = first; count < before || count < wanted->count; at++, count++) {
        if (at == PAGES || pa_records_are_kept(thread, at))
            break;
        thread->kept[at / 64] |= UINT64_C(1) << at % 64;
    }
    if (!count)
        return;
    uint32_t page = pa_folder_back(&thread->records[first * PA_PAGE_RECORDS], (size_t)count * PA_PAGE);
    if (!page || !pa_cells_get(thread, PA_CELL_PIECE, first, count, page))
        pa_process_lose(PA_LOSS_FILE);
}

void pa_records_keep(PaThreadState *thread, uint32_t first, uint32_t end)
{
    for (uint32_t page = first; page < end && page < PAGES; page++)
        if (!pa_records_are_kept(thread, page))
            pa_thread_aside(keep_piece, &(Piece){thread, page, end - page});
}

void pa_records_name(PaThreadState *thread, uint32_t slot, const PaRecordName *name)
{
    PaRecord *record = &thread->records[slot];
    pa_records_keep(thread, slot / PA_PAGE_RECORDS, slot / PA_PAGE_RECORDS + 1);
    record->function = name->function;
    record->record = name->record;
    record->exit = name->exit;
    record->depth = name->depth < UINT8_MAX ? name->depth : UINT8_MAX;
    if (name->exit == PA_EXIT_MARK) {
        record->front.mark = PA_NO_MARK;
        pa_sys_add(&record->front.ticks, PA_TICKS);
    }
    pa_sys_order();
    record->map = name->map;
}
