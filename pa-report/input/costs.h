/* An instruction time table: the cycles of each form of instruction on one processor. docs/tables.md has the
 * format. */
#ifndef PA_INPUT_COSTS_H
#define PA_INPUT_COSTS_H

#include "input/profile.h"

typedef struct Costs Costs;

/* An error's message starts with "NAME:LINE: ". */
Costs *costs_parse(const ProfileTable *table, GError **error);
void costs_free(Costs *costs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Costs, costs_free)

/* Takes the interned strings of a PaInstruction. With no row for it and no `*` row, it costs one cycle. */
double costs_lookup(Costs *costs, const char *mnemonic, const char *operands);

/* How many of the forms looked up had no row. */
guint costs_unknown(const Costs *costs);

#endif
