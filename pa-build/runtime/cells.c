#include "runtime/cells.h"

#include "runtime/process.h"

enum {
    MAX_CELLS = PA_CELLS_SIZE / sizeof(PaCell),
    /* Past this, new contexts hang on the root: totals suffer, and self times still have room. */
    CELLS_FOR_CONTEXTS = MAX_CELLS / 2,
    DISTINCT = 2, /* the value of a node that says how many different parts its path holds */
};

static uint32_t *bucket_of(PaThreadState *thread, PaCellKind kind, uint32_t a, uint32_t b, uint64_t c)
{
    return &thread->buckets[pa_sys_mix(pa_sys_mix(c + kind, (uint64_t)a << 32 | b), 0) % PA_BUCKETS];
}

static PaCell *find(PaThreadState *thread, PaCellKind kind, uint32_t a, uint32_t b, uint64_t c)
{
    for (uint32_t at = *bucket_of(thread, kind, a, b, c); at; at = thread->cells[at].next) {
        PaCell *cell = &thread->cells[at];
        if (cell->kind == kind && cell->a == a && cell->b == b && cell->c == c)
            return cell;
    }
    return NULL;
}

/* The first of `count` new cells, or 0. A signal handler may take cells meanwhile, to count its calls. */
static uint32_t take(PaThreadState *thread, uint32_t count)
{
    if (thread->header->cell_count + count + 1024 > MAX_CELLS) {
        pa_process_lose(PA_LOSS_CONTEXTS);
        return 0;
    }
    uint32_t first = __atomic_fetch_add(&thread->header->cell_count, count, __ATOMIC_RELAXED);
    pa_thread_grow(thread, PA_ZONE_CELLS, first * sizeof(PaCell), (first + count) * sizeof(PaCell));
    return first;
}

PaCell *pa_cells_get(PaThreadState *thread, PaCellKind kind, uint32_t a, uint32_t b, uint64_t c)
{
    PaCell *cell = find(thread, kind, a, b, c);
    if (cell)
        return cell;
    uint32_t index = take(thread, 1), *bucket = bucket_of(thread, kind, a, b, c);
    if (!index)
        return NULL;
    cell = &thread->cells[index];
    cell->a = a;
    cell->b = b;
    cell->c = c;
    cell->next = *bucket;
    pa_sys_order();
    cell->kind = kind;
    *bucket = index;
    return cell;
}

uint32_t pa_cells_add_text(PaThreadState *thread, const char *text, size_t length)
{
    uint32_t count = length / sizeof(PaCell) + 1, first = take(thread, count);
    if (!first)
        return 0;
    pa_sys_copy(&thread->cells[first], text, length);
    return count;
}

/* Recursion goes back to the nearest node of the same part if that node's path already holds every part of
 * the longer one. So the tree stays small, and no total loses any time. */
static uint32_t add_child(PaThreadState *thread, uint32_t parent, uint32_t slot)
{
    uint64_t distinct = thread->cells[parent].values[DISTINCT];
    uint32_t same = parent;
    while (same != PA_ROOT && thread->cells[same].b != slot)
        same = thread->cells[same].a;
    bool folds = same != PA_ROOT && thread->cells[same].values[DISTINCT] == distinct;
    PaCell *cell = pa_cells_get(thread, folds ? PA_CELL_FOLD : PA_CELL_NODE, parent, slot, 0);
    if (!cell)
        return 0;
    if (folds)
        return cell->values[0] = same;
    cell->values[DISTINCT] = distinct + (same == PA_ROOT);
    return cell - thread->cells;
}

uint32_t pa_cells_child(PaThreadState *thread, uint32_t parent, uint32_t slot)
{
    PaCell *cell = find(thread, PA_CELL_NODE, parent, slot, 0);
    if (cell)
        return cell - thread->cells;
    cell = find(thread, PA_CELL_FOLD, parent, slot, 0);
    if (cell)
        return cell->values[0];
    if (parent == PA_ROOT || thread->header->cell_count < CELLS_FOR_CONTEXTS)
        return add_child(thread, parent, slot);
    pa_process_lose(PA_LOSS_CONTEXTS);
    cell = find(thread, PA_CELL_NODE, PA_ROOT, slot, 0);
    return cell ? (uint32_t)(cell - thread->cells) : add_child(thread, PA_ROOT, slot);
}
