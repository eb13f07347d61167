/* The labels of a unit, and who refers to them: jump tables, exception tables, and code that takes an
 * address. */
#ifndef PA_ASSEMBLY_LABELS_H
#define PA_ASSEMBLY_LABELS_H

#include "assembly/bodies.h"

typedef enum {
    LABEL_JUMPED = 1 << 0, /* by a jump or an asm goto */
    LABEL_IN_TABLE = 1 << 1,
    LABEL_PAD = 1 << 2,
    LABEL_TAKEN =
        1 << 3, /* its address is used in some other way, or it is jumped to from another function */
    LABEL_CALLED = 1 << 4, /* a direct call or tail call names it or an alias */
    LABEL_IS_TABLE = 1 << 5,
    LABEL_IS_RESOLVER = 1 << 6, /* of an indirect function */
    LABEL_IS_WEAK = 1 << 7,
    LABEL_TARGET = LABEL_JUMPED | LABEL_IN_TABLE | LABEL_PAD | LABEL_TAKEN,
} LabelUse;

/* An exception that comes from between two lines goes to a third. */
typedef struct {
    guint first, last, pad;
} LabelCallSite;

typedef struct {
    GHashTable *lines;  /* TextSlice -> the line of that label, or of the label that it is an alias of */
    guint8 *uses;       /* by line: LabelUse */
    gint *bodies;       /* by line: the function that it stands in, or -1 */
    GArray *call_sites; /* LabelCallSite, in order of `first` */
    GPtrArray *aliases; /* the keys that the text does not own */
} Labels;

Labels *labels_new(const Text *text, const GArray *bodies);
void labels_free(Labels *labels);

/* The line that defines a label; -1 if the unit has none. */
gint labels_find(const Labels *labels, TextSlice name);

/* The next label that `rest` names, as for text_next_token(); -1 at the end. */
gint labels_next(const Labels *labels, TextSlice *rest);

/* The symbol that a direct jump or call goes to, also through the GOT; empty for any other instruction. */
TextSlice labels_operand(const TextLine *line);

/* The line after the last entry of the jump table whose label stands at `table`. */
guint labels_table_end(const Text *text, guint table);

/* The landing pad for an exception thrown at `line`; or -1. */
gint labels_pad(const Labels *labels, guint line);

#endif
