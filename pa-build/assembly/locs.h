/* The .loc directives of a text, so that added code can have a source line of its own. */
#ifndef PA_ASSEMBLY_LOCS_H
#define PA_ASSEMBLY_LOCS_H

#include "assembly/text.h"

typedef struct {
    guint line;         /* in the text */
    TextSlice position; /* the file's number, the line and the column */
    gboolean statement; /* is_stmt, which holds until a directive sets it again */
    gboolean fixed;     /* it asserts that no row stands before it at its address */
    guint64 files;      /* the highest file number up to here */
} Loc;

GArray *locs_new(void);

/* Lists the directive, which is about to become the last line of the text. */
void locs_add(Text *text, const TextLine *directive);

/* The directive that holds just before a line; NULL if there is none, or if no row may be added there. */
const Loc *locs_at(const Text *text, guint line);

/* Appends a directive for code that is no statement, so that a debugger does not stop there. Where `around`
 * holds, a file that is declared only later cannot be named, and the code keeps the line that it has. */
void locs_borrow(GString *code, const Loc *loc, const Loc *around);

/* Appends a directive after which the assembler goes on as after `loc`. */
void locs_restore(GString *code, const Loc *loc);

#endif
