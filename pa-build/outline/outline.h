/* The outline of a unit: its functions and loops as they were written, read from the front end's own output
 * before any optimization. Strings are interned. Paths are spelled as by paths_resolve(). */
#ifndef PA_OUTLINE_OUTLINE_H
#define PA_OUTLINE_OUTLINE_H

#include "outline/paths.h"

/* A position that has code in a loop. */
typedef struct {
    const char *file;
    guint line, column;
    gboolean condition;  /* it belongs to the test that comes before the body; never set for all of a body */
    gboolean in_body;    /* it has code outside that test, as a Fortran `do` line or a macro has */
    gboolean leading;    /* outside the test, it lies only in the block that begins the body */
    guint loads, stores; /* its array and pointer accesses; the most of any instance */
} OutlinePlace;

typedef struct {
    const char *file;
    guint line, column; /* the same in every unit and every template instance that has the loop */
    guint first_line, last_line;
    gint routine;
    gint parent;          /* stands earlier in the list; or -1 */
    gboolean tests_first; /* as `for` and `while` do, even where the test has no position of its own */
    guint count;          /* its iterations in each entry, if they are one constant in all instances; or 0 */
    gboolean always;      /* with a count: each iteration of its parent enters it once */
    GArray *places;       /* OutlinePlace, sorted: its own, without those of the loops inside */
} OutlineLoop;

/* A function as written. Its template instances and its OpenMP bodies are one routine with it. */
typedef struct {
    const char *name;   /* qualified, without template arguments or parameters, such as "Grid::fold" */
    const char *module; /* the Fortran module, the host, or "module::host"; or "" */
    const char *file;
    guint first_line, last_line;
    gboolean fortran;     /* so its name matches in any case */
    gboolean has_complex; /* it has variables of a complex type */
    GArray *symbols;      /* const char *: its names in assembly, before any ".part.0" or the like */
} OutlineRoutine;

typedef struct {
    GArray *routines; /* OutlineRoutine */
    GArray *loops;    /* OutlineLoop: each once, however many instances it has */
    GArray *noreturn; /* const char *: symbols of other units that are certain never to return */
    GHashTable *routine_index, *loop_index; /* private */
} Outline;

Outline *outline_new(void);
void outline_free(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)

/* Add a copy, or merge with the instance that is there already, and return the index. */
gint outline_add_routine(Outline *outline, const OutlineRoutine *routine);
gint outline_add_loop(Outline *outline, const OutlineLoop *loop);

/* Orders places by file, line and column. */
gint outline_compare_places(gconstpointer a, gconstpointer b);

/* Add what GCC's -fdump-tree-cfg-lineno=PATH wrote, or Clang's textual IR before any pass. */
gboolean outline_read_gcc(Outline *outline, const char *path, Paths *paths, GError **error);
gboolean outline_read_llvm(Outline *outline, const char *path, Paths *paths, GError **error);

/* Carry an outline from a compile to the link-time optimizer. Decoding adds to `outline`. */
GBytes *outline_encode(const Outline *outline);
gboolean outline_decode(Outline *outline, GBytes *bytes, GError **error);

#endif
