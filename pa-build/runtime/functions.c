/* Both tables only grow, and an element is whole before it is linked in, so samples read them with no lock.
 */
#include "runtime/functions.h"

#include "runtime/module.h"
#include "runtime/process.h"

enum { BUCKETS = 4096, GRANULE = 512, BLOCK = 1 << 20, MAX_SLOTS = PA_RECORDS_SIZE / PA_RECORD_SIZE };

typedef struct Function {
    PaKnownFunction known;
    uint32_t record_count;
    struct Function *next;
    const PaCode *code; /* with `module`: where it was last loaded */
    uint64_t module;
} Function;

typedef struct {
    const Function *function;
    uint64_t module;
    uint32_t span_count;
    PaSpan spans[];
} Fragment;

/* Lists a fragment under one granule of the addresses that it covers. */
typedef struct Cover {
    uintptr_t start, size; /* the fragment's, so that a search touches little memory */
    const Fragment *fragment;
    struct Cover *next;
} Cover;

static struct {
    char *free;
    size_t left;
    uint32_t slots;
    bool full;
    Function *by_identity[BUCKETS];
    Cover *by_address[BUCKETS];
} functions;

static void *allocate(size_t size)
{
    /* In a sandbox, no more may be had. */
    static uint64_t first[BLOCK / 32];
    if (!functions.free) {
        functions.free = (char *)first;
        functions.left = sizeof first;
    }
    size = (size + 7) & ~(size_t)7;
    if (size > functions.left) {
        char *block = pa_sys_reserve(NULL, size + BLOCK);
        if (!block)
            return NULL;
        functions.free = block;
        functions.left = size + BLOCK;
    }
    functions.left -= size;
    functions.free += size;
    return functions.free - size;
}

static void add_fragment(const Function *function, const PaFragment *from)
{
    Fragment *fragment = allocate(sizeof *fragment + from->span_count * sizeof(PaSpan));
    if (!fragment || !from->size)
        return;
    fragment->function = function;
    fragment->module = function->module;
    fragment->span_count = from->span_count;
    pa_sys_copy(fragment->spans, pa_functions_follow(&from->spans), from->span_count * sizeof(PaSpan));
    uintptr_t start = (uintptr_t)pa_functions_follow(&from->start);
    for (uintptr_t at = start / GRANULE; at <= (start + from->size - 1) / GRANULE; at++) {
        Cover *cover = allocate(sizeof *cover);
        if (!cover)
            return;
        cover->start = start;
        cover->size = from->size;
        cover->fragment = fragment;
        cover->next = functions.by_address[at % BUCKETS];
        __atomic_store_n(&functions.by_address[at % BUCKETS], cover, __ATOMIC_RELEASE);
    }
}

static Function **bucket_of(uint64_t map, uint32_t index)
{
    return &functions.by_identity[(map / 2 + index) % BUCKETS];
}

static Function *find(uint64_t map, uint32_t index, uint32_t record_count)
{
    Function *function = __atomic_load_n(bucket_of(map, index), __ATOMIC_ACQUIRE);
    while (function && (function->known.map != map || function->known.index != index ||
                        function->record_count != record_count))
        function = function->next;
    return function;
}

/* A function with no room counts on in the dummy zone, which then no longer catches every first probe. So
 * none is added after it. */
static Function *find_or_add(uint64_t map, uint32_t index, uint32_t record_count)
{
    Function *function = functions.full ? NULL : find(map, index, record_count);
    if (function)
        return function;
    if (!functions.full && functions.slots + record_count <= MAX_SLOTS)
        function = allocate(sizeof *function);
    if (!function) {
        functions.full = true;
        pa_process_lose(PA_LOSS_RECORDS);
        return NULL;
    }
    function->known.map = map;
    function->known.index = index;
    function->known.slot = functions.slots;
    function->record_count = record_count;
    function->next = *bucket_of(map, index);
    functions.slots += record_count;
    __atomic_store_n(bucket_of(map, index), function, __ATOMIC_RELEASE);
    return function;
}

long pa_functions_find_scope(uint64_t id)
{
    const Function *function = find(id, 0, 1);
    return function ? (long)function->known.slot : -1;
}

long pa_functions_add_scope(uint64_t id)
{
    pa_thread_lock();
    find_or_add(id, 0, 1);
    pa_thread_unlock();
    return pa_functions_find_scope(id);
}

void pa_functions_add(const PaCode *code, bool whole)
{
    uint64_t *word = pa_functions_follow(&code->word);
    PaModule module;
    pa_module_find((uintptr_t)pa_functions_follow(&code->fragments[0].start), &module);
    pa_thread_lock();
    const PaMapHeader *map = pa_functions_follow(&code->map);
    Function *function = find_or_add(map->id, code->index, code->record_count);
    if (function) {
        function->known.whole |= whole;
        if (function->code != code || function->module != module.identity) {
            function->code = code;
            function->module = module.identity;
            for (uint32_t i = 0; i < code->fragment_count; i++)
                add_fragment(function, &code->fragments[i]);
        }
        __atomic_store_n(word, PA_DUMMY_SIZE + (uint64_t)function->known.slot * PA_RECORD_SIZE,
                         __ATOMIC_RELEASE);
    }
    pa_thread_unlock();
}

static const PaSpan *find_span(const Fragment *fragment, uint32_t offset)
{
    uint32_t low = 0, high = fragment->span_count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(fragment->spans[middle].start <= offset ? &low : &high) = middle;
    }
    return &fragment->spans[low];
}

static void locate_in(const Fragment *fragment, uint32_t offset, bool interrupted, PaPlace *place)
{
    const PaSpan *span = find_span(fragment, offset);
    if (interrupted && offset && !(span->joins && span->start == offset))
        span = find_span(fragment, --offset);
    place->function = &fragment->function->known;
    place->span = span;
    place->offset = span->instruction < 0 ? 0 : offset - span->start;
}

void pa_functions_locate(uintptr_t address, bool interrupted, PaPlace *place)
{
    place->function = NULL;
    place->span = NULL;
    const Cover *cover =
        __atomic_load_n(&functions.by_address[address / GRANULE % BUCKETS], __ATOMIC_ACQUIRE);
    for (; cover; cover = cover->next) {
        if (address - cover->start >= cover->size)
            continue;
        PaModule module;
        pa_module_find(address, &module);
        /* What ran before the first constructor has no identity, and is never unloaded. */
        if (module.identity == cover->fragment->module || !cover->fragment->module) {
            locate_in(cover->fragment, address - cover->start, interrupted, place);
            return;
        }
    }
}
