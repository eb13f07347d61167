/* The files of a data folder. The runtime writes them and input/data.h reads them. Needs libc only.
 *
 *     BUILD.map              the PA_MAP_SECTION of one executable or library; BUILD is 16 hex digits
 *     HOST-PID-CLOCK.run     one process, mapped into it while it runs
 *
 * A .run file is a PaRunHeader on page 0, and chunks. Each thread has three zones, which it sees as
 * contiguous memory. A zone's chunks double in size, and only those that were used are in the file. A thread
 * may use few of its records, so those lie in pieces of any number of pages, which its cells name. The file
 * is valid after every store, so a process may end in any way. Clock values are ticks of the time stamp
 * counter, less those of pauses. */
#ifndef PA_FORMAT_DATA_H
#define PA_FORMAT_DATA_H

#include "format/probe.h"

#define PA_RUN_MAGIC "PArun\r\n"
#define PA_RUN_SUFFIX ".run"
#define PA_MAP_SUFFIX ".map"

enum { PA_RUN_VERSION = 1, PA_PAGE = 4096, PA_CHUNKS = 20, PA_MAX_EVENTS = 12 };

/* Chunk k of a zone ends where chunk k + 1 starts. */
static inline uint64_t pa_chunk_start(unsigned chunk)
{
    return chunk ? (uint64_t)(PA_PAGE / 2) << chunk : 0;
}

static inline unsigned pa_chunk_of(uint64_t offset)
{
    return offset < PA_PAGE ? 0 : (52 - (unsigned)__builtin_clzll(offset)) & 31;
}

typedef enum { PA_SAMPLER_NONE, PA_SAMPLER_TIMER, PA_SAMPLER_PERF } PaSampler;

typedef enum {
    PA_LOSS_FILE = 1 << 0,     /* the file could not grow */
    PA_LOSS_RECORDS = 1 << 1,  /* more parts ran than a zone holds */
    PA_LOSS_CONTEXTS = 1 << 2, /* the context tree is full */
    PA_LOSS_MEMORY = 1 << 3,   /* a thread got no address space */
    PA_LOSS_SAMPLES = 1 << 4,  /* a thread had no sampling clock */
    PA_LOSS_EVENTS = 1 << 5,   /* a thread could not read its events */
    PA_LOSS_EARLY = 1 << 6,    /* probes ran before there was thread-local storage */
    PA_LOSS_CLOCK = 1 << 7,    /* the time stamp counter was taken away */
    PA_LOSS_CHILD = 1 << 8,    /* a forked descendant could not write its file */
} PaLoss;

typedef struct {
    char name[96];
    char missing[96];
} PaRunEvent;

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t last_thread; /* the page of the newest PaThreadHeader */
    uint64_t start_ns;    /* since the epoch */
    uint64_t start, end;  /* the end is 0 until exit() is done */
    uint64_t tick_ns;     /* the length of a tick, times 2^32 */
    uint32_t pid;
    int32_t rank;
    uint32_t family, model;
    uint32_t loss; /* PaLoss */
    uint8_t forked, traced;
    uint8_t sampler; /* PaSampler */
    uint8_t event_count;
    char vendor[16], processor[56], host[72], program[512], test[1024];
    PaRunEvent events[PA_MAX_EVENTS];
} PaRunHeader;

typedef enum { PA_ZONE_CELLS, PA_ZONE_SKIPS, PA_ZONE_SLICES, PA_ZONES } PaZone;

#define PA_TIMED (UINT64_C(1) << 63) /* in `sum` */
#define PA_TICKS (UINT64_C(1) << 60) /* `ticks` counts down from a multiple of this */
#define PA_NO_MARK UINT64_MAX

enum { PA_PAGE_RECORDS = PA_PAGE / PA_RECORD_SIZE };

/* Its index among the thread's records is its slot. */
typedef struct {
    PaRecordFront front;
    int64_t granted; /* entries = granted - down */
    uint64_t map;    /* 0 until the record is used */
    uint32_t function;
    uint16_t record;
    uint8_t exit;  /* PaExit */
    uint8_t depth; /* saturates */
    /* The work done under the clock. While the record is open, the work so far must be added. */
    uint64_t covered;
    int32_t credit; /* the runtime's own */
    uint32_t grant;
} PaRecord;

/* Whether a timed entry of the part is running. */
static inline int pa_record_is_open(const PaRecord *record)
{
    return record->exit == PA_EXIT_MARK ? record->front.mark != PA_NO_MARK
                                        : (record->front.sum & PA_TIMED) != 0;
}

/* What trips are computed from: the probes' sum, or for a function its entries. */
static inline uint64_t pa_record_work(const PaRecord *record)
{
    if (record->depth == 0)
        return (uint64_t)record->granted - (uint64_t)record->front.down;
    return record->exit == PA_EXIT_MARK ? -record->front.sum % PA_TICKS : record->front.sum & ~PA_TIMED;
}

/* An element of PA_ZONE_SKIPS: what the record of the same slot counted during pauses. While the thread is
 * paused, the record's own values must be added. The second value of an arc is the same for its calls. */
typedef struct {
    uint64_t entries, work, covered, reserved;
} PaSkip;

/* A cell is found by its kind, a, b and c. Nodes and modules go by the index of their cell; 0 is none. */
typedef enum {
    PA_CELL_NODE = 1, /* a: parent, b: slot;      ticks as the innermost timed entry, timed entries */
    PA_CELL_FOLD,     /* the runtime's own */
    PA_CELL_SAMPLE,   /* a: holder, b: node, c: PaSpan.instruction << 32 | bytes past it;  samples, CPU ns, ns
                       */
    PA_CELL_OUTSIDE,  /* a: holder, b: module, c: address in the module's file;            the same */
    PA_CELL_SIGHTING, /* a: holder, b: node, c: placed;   entries */
    PA_CELL_READING,  /* a: slot, b: event;               value */
    PA_CELL_ARC,      /* a: callee's slot, b: caller's;   calls */
    PA_CELL_FAR_ARC,  /* a: callee's slot, b: module, c: address in its file;   calls */
    PA_CELL_MODULE, /* file size, modification time in ns, the number of following cells that hold its path */
    PA_CELL_BUILD,  /* c: the BUILD of a .map file */
    PA_CELL_SCOPE,  /* c: the `map` of its record; the third value as for a module, for its name */
    PA_CELL_PIECE,  /* a: its first page among the records, b: its number of pages, c: its page in the file */
} PaCellKind;

typedef struct {
    uint32_t next; /* the runtime's own */
    uint32_t kind;
    uint32_t a, b;
    uint64_t c;
    uint64_t values[3];
} PaCell;

/* Stands at the start of PA_ZONE_CELLS, in the place of the cells before the root node. */
typedef struct {
    uint32_t previous;                   /* the page of the thread before, or 0 */
    uint32_t pages[PA_ZONES][PA_CHUNKS]; /* where each chunk lies in the file, or 0 */
    uint32_t threads;                    /* that used these zones, one after another */
    uint32_t cell_count;
    uint32_t top;   /* the node that the time after `clock` belongs to */
    uint32_t ended; /* if not, the thread ran to the end of the process */
    uint32_t held;  /* slot + 1 of a record whose `granted` and `down` are being changed */
    uint32_t paused, reserved;
    int64_t held_entries;
    uint64_t clock, probe_ticks;
    uint64_t slice_count, dropped_slices;
    uint64_t shortest_slice; /* shorter ones are dropped */
} PaThreadHeader;

enum { PA_ROOT = 9 };

typedef struct {
    uint64_t start, ticks;
    uint32_t slot, reserved;
} PaRunSlice;

_Static_assert(sizeof(PaRunHeader) <= PA_PAGE, "the header is one page");
_Static_assert(sizeof(PaRecord) == PA_RECORD_SIZE, "probes know the size of a record");
_Static_assert(sizeof(PaThreadHeader) <= PA_ROOT * sizeof(PaCell), "the root follows the header");

#endif
