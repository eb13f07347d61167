/* The map of one unit (one run of the assembler): its source loops, the parts made of them, the origin of
 * each instruction, and what the compiler said. pa-build embeds it in the object file; pa-report reads it.
 *
 * No record owns a string. Each is interned (g_intern_string), but an instruction's text and a remark's
 * message may come from record_keep. NULL is stored as "". Lists are GArrays of structs, owned by their
 * record. An index of -1 means none. Each field has a row in map_fields.c. */
#ifndef PA_FORMAT_MAP_H
#define PA_FORMAT_MAP_H

#include "format/record.h"

/* A pointer to element `index` of a GArray of `Type`. */
#define PA_AT(array, Type, index) (&g_array_index(array, Type, index))

typedef struct {
    const char *path; /* where the compiler read it: absolute and canonical, with prefix maps undone */
    const char *hash; /* SHA-256 of its bytes at build time, in hex; "" if it could not be read */
} PaFile;

/* What was done to a source loop, as far as the code shows. */
typedef enum {
    PA_LOOP_DELETED = 1 << 0, /* its function was compiled here, and no instruction is left of it */
    PA_LOOP_GUESSED = 1 << 1, /* named from the optimized code, for want of an outline */
    PA_LOOP_FUSED = 1 << 2,
    PA_LOOP_DISTRIBUTED = 1 << 3,
    PA_LOOP_VERSIONED = 1 << 4,
    PA_LOOP_UNSWITCHED = 1 << 5,
    PA_LOOP_UNROLLED = 1 << 6,
    PA_LOOP_UNROLLED_AWAY = 1 << 7,
    PA_LOOP_JAMMED = 1 << 8,
    PA_LOOP_INTERCHANGED = 1 << 9,
    PA_LOOP_INLINED = 1 << 10,
    PA_LOOP_OUTLINED = 1 << 11, /* into an OpenMP body */
} PaLoopFlag;

/* A source loop. File, line and column identify it across units. */
typedef struct {
    gint file;
    guint line, column;
    guint first_line, last_line;
    const char *function; /* as the source names it, without template arguments or parameters */
    gint parent;          /* the source loop around it in the same function; stands earlier in the list */
    guint flags;          /* PaLoopFlag */
} PaLoop;

typedef enum {
    PA_INSN_LOAD = 1 << 0,
    PA_INSN_STORE = 1 << 1,
    PA_INSN_DIVIDE = 1 << 2, /* or square root */
    PA_INSN_GATHER = 1 << 3, /* or scatter */
    PA_INSN_SPILL = 1 << 4,  /* moves a register to or from a fixed slot of the frame */
    PA_INSN_CALL = 1 << 5,
    PA_INSN_BRANCH = 1 << 6,
    PA_INSN_VECTOR = 1 << 7, /* works on several elements */
    PA_INSN_SHARED = 1 << 8, /* serves the part's own loop and each loop fused with it equally */
    PA_INSN_SETUP = 1 << 9,  /* a guard or other code of the part's loop that stands outside its parts */
} PaInsnFlag;

/* One row of the code correspondence table. */
typedef struct {
    gint
        part; /* the innermost that holds it; of two twins, the first; for set-up, the first that it serves */
    gint loop; /* the part's loop or one of its shares; -1 in a part with no loop */
    gint file; /* with `line`: the position inside `loop`, which for inlined code is the call */
    guint line;
    guint length;
    guint flags;          /* PaInsnFlag */
    const char *mnemonic; /* Intel's, in lower case */
    const char *operands; /* their form in Intel order, of r8..r64 m8..m512 m xmm ymm zmm k st mm imm rel */
    const char *text;     /* as the compiler wrote it */
} PaInstruction;

typedef struct {
    const char *symbol; /* "" for a named scope */
    const char *name;   /* as the source names it */
    gint file;
    guint line;
    guint first_part, part_count; /* record i of the function belongs to part first_part + i */
    GArray *instructions; /* PaInstruction: those of parts and set-up, in order of the assembly text */
} PaFunction;

typedef enum { PA_PART_LOOP, PA_PART_BLOCK, PA_PART_CALL, PA_PART_FUNCTION } PaPartKind;
typedef enum { PA_ROLE_BODY, PA_ROLE_PEEL, PA_ROLE_REMAINDER, PA_ROLE_FALLBACK } PaRole;
typedef enum { PA_SHARE_FUSED, PA_SHARE_UNROLLED } PaShareKind;

/* Another source loop whose work a part does. */
typedef struct {
    gint loop;
    guint kind;   /* PaShareKind */
    guint factor; /* iterations of that loop in one trip; 0 if not certain */
} PaShare;

typedef struct {
    gint function;
    gint
        parent; /* the part around it in the same function; stands earlier. Siblings go in execution order. */
    gint loop;  /* the source loop that it mainly comes from; -1 for plain statements and functions */
    guint copy; /* equal for the parts of one compiled copy of a source loop; counts within the function */
    guint piece; /* counts the pieces of a copy that was distributed: each piece runs all iterations */
    guint kind;  /* PaPartKind */
    guint role;  /* PaRole */
    guint vector_bits;
    guint lanes;  /* elements in one vector; 0 for scalar code or if not known */
    guint factor; /* iterations of `loop` in one trip; 0 if not certain */
    guint fixed;  /* the iterations that follow each entry of the body, with its peel and remainder; or 0 */
    guint copies; /* PA_PART_BLOCK: the trips that its instructions hold between them; 0 is as 1 */
    gint twin;    /* the same code entered in another role. Twins are neighbours, the remainder first. */
    guint range;  /* the number of the range that takes it, or 0 */
    gboolean
        probed; /* FALSE: left out by the range's mode, and kept only so that children keep their numbers */
    guint step, bias;   /* trips = sum / step + bias * entries */
    guint plus;         /* if not 0, the entries of the part that many places later are trips too */
    const char *callee; /* PA_PART_CALL: the library function */
    gint file;          /* with the lines: where the code of a part with no loop stands */
    guint first_line, last_line;
    GArray *shares; /* PaShare */
} PaPart;

typedef enum { PA_MODE_ALL, PA_MODE_ENTIRE, PA_MODE_MAIN, PA_MODE_MOD } PaMode;

/* A line of the ranges file. Each unit lists them all; range n is element n - 1. */
typedef struct {
    const char *file, *module;   /* as typed; the module is "*" if left out */
    guint first_line, last_line; /* 0 if left out */
    guint mode;                  /* PaMode */
    guint row;                   /* its line in the ranges file */
    gboolean matched;            /* it took code or a deleted loop of this unit */
    gint cuts;                   /* a source loop that it cuts through */
} PaRange;

typedef struct {
    gint file;
    guint line, column;
    gint loop;
    const char *function;
    const char *kind;  /* "vectorization", "distribution", "unrolling", ... */
    gboolean done;     /* FALSE: missed */
    gboolean inferred; /* read from the code; the compiler did not say it */
    const char *message;
    const char *cause; /* why it was missed, as a word of remarks/remarks.h; or "" */
    guint amount;      /* the vector bits, unroll count or number of pieces that it names; or 0 */
} PaRemark;

/* Code that was left without probes, or anything else about the build that a reader of the report must know.
 */
typedef struct {
    const char *subject; /* a function; "" for the whole unit */
    const char *reason;
} PaNote;

typedef struct {
    guint64 id;             /* a hash of the code and of the rest of the map */
    const char *source;     /* the main source file, absolute */
    const char *output;     /* the file that the user asked for, absolute */
    const char *directory;  /* where the compiler ran */
    const char *compiler;   /* such as "gfortran 12.2.0" */
    const char *flags;      /* the user's options that bear on the code */
    const char *data_dir;   /* --data-dir; only the unit that a link adds has it */
    const char *table;      /* --table: a name, or the path of a file */
    const char *table_text; /* the contents of that file */
    const char *ranges_file;
    gboolean with_functions;
    GArray *files;     /* PaFile */
    GArray *loops;     /* PaLoop */
    GArray *functions; /* PaFunction: those with parts */
    GArray *parts;     /* PaPart */
    GArray *ranges;    /* PaRange */
    GArray *remarks;   /* PaRemark */
    GArray *notes;     /* PaNote */
} PaMap;

extern const RecordType map_type, map_note_type;

/* The names of the values of PaPartKind, PaRole, PaShareKind and PaMode. */
extern const char *const map_part_kinds[], *const map_roles[], *const map_share_kinds[], *const map_modes[];

/* An empty map. Freeing it frees the lists inside its functions and parts too; those may be NULL. */
PaMap *map_new(void);
void map_free(PaMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PaMap, map_free)

/* The bytes of a source file, or NULL if it cannot be read; and what PaFile.hash is for them. */
GBytes *map_read_source(const char *path);
const char *map_hash_source(GBytes *text);

/* The map of a named scope: one function, with no code. */
PaMap *map_new_scope(guint64 id, const char *name);

/* The index of a file, which is added and hashed if it is new. */
gint map_add_file(PaMap *map, const char *path);
void map_add_note(PaMap *map, const char *subject, const char *reason);

/* Whether the compiler is Clang or Flang. */
gboolean map_is_from_llvm(const PaMap *map);

/* The map as it is embedded: a PaMapHeader and a body. */
GBytes *map_encode(const PaMap *map);

/* Checks every index, and all that this header promises of the order of loops and parts. */
gboolean map_check(const PaMap *map, GError **error);

/* Appends each map of a PA_MAP_SECTION to `maps`, with every index checked. */
gboolean map_decode_all(GBytes *section, GPtrArray *maps, GError **error);

/* The same, but passes over each map whose id is a key of `known` (g_int64_hash): a library's maps stand in
 * every program that links it. Appends the ids of all maps to `ids`, a GArray of guint64. */
gboolean map_decode_new(GBytes *section, GHashTable *known, GArray *ids, GPtrArray *maps, GError **error);

#endif
