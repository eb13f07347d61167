/* Tables and lists of facts that know no format. Each is filled once, and printed as text here or put on a
 * page by output/page.h.
 *
 * Every row gives the same cells in the same order, and the first row's name the columns. A column whose
 * cells are all empty is left out, so one table serves a run, a build that never ran and a listing without
 * times. */
#ifndef PA_TEXT_TABLE_H
#define PA_TEXT_TABLE_H

#include "text/figure.h"

typedef enum { COLUMN_WORDS, COLUMN_CODE, COLUMN_NUMBER } ColumnKind;

typedef struct {
    const char *title;
    ColumnKind kind;
    guint width; /* of its widest cell; 0 if it is left out */
} Column;

/* Callers may set the last three fields; strings must be the table's own (table_keep) or outlive it. */
typedef struct {
    const char *text;
    guint width;
    double value;     /* what a number sorts by; NAN if there is none */
    guint depth;      /* its level in a tree */
    double bar;       /* a ratio that pages draw beside it; NAN for none */
    const char *link; /* where it leads on a page */
} Cell;

typedef struct {
    GArray *columns; /* Column */
    GArray *cells;   /* Cell, row by row */
    guint rows;
    guint filled; /* the cells of the last row */
    GStringChunk *strings;
    GString *scratch;
} Table;

Table *table_new(void);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

void table_add_row(Table *table);

/* These add the next cell, which stays valid until another is added. NULL is an empty text. */
Cell *table_add_words(Table *table, const char *title, const char *words);
Cell *table_add_code(Table *table, const char *title, const char *code); /* shortened in the middle if long */
Cell *table_add_figure(Table *table, const char *title, Figure figure);

/* In a row after the first: leaves the cells before a column empty, or with NULL all that remain. */
void table_skip_to(Table *table, const char *title);

/* Adds a row to a list of facts: a table of two columns that is shown without titles. A fact with an empty
 * name goes on from the one before. */
Cell *table_add_fact(Table *table, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);

const char *table_keep(Table *table, const char *text);
const Cell *table_cell(const Table *table, guint row, guint column);

/* An empty number is printed as "-". */
void table_print(const Table *table, GString *out, guint indent);
void table_print_facts(const Table *facts, GString *out, guint indent);

#endif
