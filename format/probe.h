/* What probed code and the runtime agree on. Needs libc only.
 *
 * Each part has one record in each thread. Probes reach the records of their function through
 *
 *     R = pa_thread.base + function's word
 *
 * Both start out so that R points at zeros. Zeros send every first probe to the slow path, which sets up the
 * thread and the function and puts the true R into the probe's register. So no probe tests for set-up, and
 * code that runs before any constructor is counted too.
 *
 *     entry              subq $1,down(R) ; js slow       PA_SITE_ENTER
 *     exit, no calls     add delta,sum(R) ; js slow      PA_SITE_LEAVE; the top bit of sum means "timed"
 *     trip, with calls   subq $1,ticks(R) ; js slow      PA_SITE_TICK
 *     exit, with calls   cmp mark(R),FRAME ; jae slow    PA_SITE_LEAVE; may be taken needlessly
 *
 * Inside a loop with no calls, a block's entry needs no slow path (PaSite.quiet), and an inner loop may
 * gather `down` and `sum` in registers, which it adds to the record before each slow path.
 *
 * R is loaded anew after a call, so fork and a move to another thread cannot leave it stale. The slow path is
 *
 *     lea -128(%rsp),%rsp ; call *pa_slow@GOTPCREL(%rip) ; nopl site(%rip) ; lea 128(%rsp),%rsp
 *
 * pa_slow finds its PaSite through the seven-byte nop at its return address. It keeps errno and every
 * register but the arithmetic flags and R, and takes any stack alignment. */
#ifndef PA_FORMAT_PROBE_H
#define PA_FORMAT_PROBE_H

#include <stdint.h>

/* The runtime's one thread-local object, `pa_thread`, in the initial-exec model. */
typedef struct {
    char *base;
    uint64_t way;   /* probes only: 0 or PA_RECORD_SIZE, to choose between a part and its twin */
    uint64_t frame; /* of the innermost timed entry; all ones if there is none */
} PaThreadWords;

enum { PA_RECORD_SIZE = 64, PA_MAX_RECORDS = 32768 /* in one function */ };

/* The front of a record. The rest of it is the runtime's. */
typedef struct {
    int64_t down; /* entries left until the slow path */
    union {
        uint64_t sum;  /* PA_EXIT_SUM and PA_EXIT_NONE: grows; added to only after the entry probe ran */
        int64_t ticks; /* PA_EXIT_MARK: trips left until the slow path; the number of ticks is the sum */
    };
    uint64_t mark; /* PA_EXIT_MARK: the frame register at the innermost timed entry; all ones if none.
                    * PA_EXIT_SUM: probes may keep a value here from entry to exit. */
} PaRecordFront;

typedef enum {
    PA_SITE_ENTER,
    PA_SITE_LEAVE,
    PA_SITE_TICK,
    PA_SITE_UNWOUND, /* a landing pad or a return from setjmp: only `depth` parts of this frame still run */
} PaSiteKind;

/* How the end of an entry is seen. */
typedef enum {
    PA_EXIT_NONE, /* not at all, so the part is never timed */
    PA_EXIT_SUM,
    PA_EXIT_MARK,
} PaExit;

enum { PA_NO_REGISTER = 0xff, PA_RSP = 4, PA_RBP = 5 }; /* registers go by their number in the encoding */

/* Fields of type PaOffset hold a target's distance from the field itself, so they need no load-time fix. */
typedef int32_t PaOffset;

typedef struct {
    PaOffset function; /* PaCode */
    uint16_t record;   /* index among the function's records */
    uint16_t depth;    /* 1 for an outermost part of the function, and so on; 0 for the function itself */
    uint8_t kind;      /* PaSiteKind */
    uint8_t exit;      /* PaExit */
    uint8_t base;      /* the register that holds R, or PA_NO_REGISTER */
    uint8_t frame;     /* PA_RSP or PA_RBP */
    int32_t cfa;       /* the frame's identity is the program's value of `frame` plus this */
    uint16_t skip;     /* the program's %rsp less the %rsp at the call of pa_slow */
    uint16_t twin;     /* 1: the register holds R + pa_thread.way, and way selects `record` or the next */
    uint32_t quiet;    /* bit n: record + 1 + n is a block of this loop whose probes never call the runtime */
} PaSite;

/* A function that is measured as a whole has that part as record 0, at depth 0, with PA_EXIT_MARK. Its probes
 * stand where %rsp points at the return address, so the flags and the red zone are dead:
 *
 *     first instruction   call *pa_call@GOTPCREL(%rip) ; nopl site(%rip)      after endbr64, before any label
 *     before each ret     call *pa_return@GOTPCREL(%rip)          needless if the frame is below
 * pa_thread.frame before a tail jump  pushq TARGET ; call *pa_tail@GOTPCREL(%rip) ; jmp ...
 *
 * The site is a PA_SITE_ENTER with PA_NO_REGISTER, PA_RSP, a cfa of 8 and a skip of 0. TARGET is the operand
 * of a jump through a register or memory. For a jump to a symbol it is $0, and the jump must be unconditional
 * and follow at once, because the runtime reads it. pa_tail pops TARGET. All three keep every register but
 * the flags. Code of such a function that no part holds belongs to record 0. */

enum { PA_NO_RECORD = UINT16_MAX };

/* A run of machine code, up to the start of the next. */
typedef struct {
    uint32_t start;      /* from the start of its fragment */
    int32_t instruction; /* its first in PaFunction.instructions, which follow on by length; or -1 */
    uint16_t record;     /* the innermost part that holds it, or PA_NO_RECORD */
    uint8_t twin;        /* 1: the next record is the same code */
    uint8_t joins;       /* 1: a jump may lead to its start, so what ran before that is not known */
    /* Bit i: it is set-up code or a probe of the part `first_served` + i, and stands outside that part. */
    uint16_t first_served, serves;
} PaSpan;

/* A contiguous piece of a function: the function proper, or its cold half. */
typedef struct {
    PaOffset start;
    uint32_t size;
    PaOffset spans; /* PaSpan[span_count], in order of address; the first starts at 0 */
    uint32_t span_count;
} PaFragment;

/* One probed function. Only its own sites refer to it, so the linker drops it with the function. */
typedef struct {
    PaOffset word;  /* the function's word: a uint64_t, at first 0 */
    PaOffset map;   /* its unit's PaMapHeader */
    uint32_t index; /* in PaMap.functions */
    uint32_t record_count;
    uint32_t fragment_count;
    PaFragment fragments[];
} PaCode;

/* Each unit puts one encoded map into the section PA_MAP_SECTION, aligned to 8 bytes. One constructor in each
 * executable or shared library calls pa_register(start of that section, its end). */
#define PA_MAP_SECTION "pa_map"
#define PA_MAP_MAGIC "PAmap\r\n"

enum { PA_MAP_VERSION = 1 };
enum { PA_MAP_HAS_RANGES = 1, PA_MAP_HAS_FUNCTIONS = 2 };

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t flags;
    uint64_t id;        /* PaMap.id */
    uint64_t size;      /* of header and body; a multiple of 8 */
    uint32_t directory; /* bytes of the --data-dir path that follows, with its NUL; 0: none. Then the body. */
    uint32_t reserved;
} PaMapHeader;

#endif
