/* What the steps of the accounting share: the parts of all maps, and the merged context tree. */
#ifndef PA_ANALYSIS_ACCOUNT_TREE_H
#define PA_ANALYSIS_ACCOUNT_TREE_H

#include "analysis/account.h"

/* Other parts go by their numbers, or -1. */
typedef struct {
    const PaFunction *function;
    gint first;  /* the first part of its function */
    gint parent; /* the nearest part around it that has probes */
    gint twin;
    gboolean is_function, is_scope; /* a named scope is both */
    gboolean has_loop;              /* so it may have set-up code */
    gboolean calls;                 /* code outside it may run during an entry */
} AccountPart;

/* Beside each PaContext. */
typedef struct {
    gint loop, function; /* the parts whose self time it counts for, or -1 */
    gint host, caller;   /* the innermost part and function, if named scopes are passed over */
    gboolean outermost;  /* its part does not stand above it too */
} AccountOwners;

typedef struct {
    PaAccount *account; /* whose `first_part` and `contexts` are filled here */
    guint part_count;
    AccountPart *parts;
    GArray *owners;
    GHashTable *map_indexes, *children;
} AccountTree;

void account_tree_init(AccountTree *tree, PaAccount *account, const GPtrArray *maps);
void account_tree_clear(AccountTree *tree);

/* The number of a count's part, or -1. */
gint account_tree_part(const AccountTree *tree, const PaCount *count);

/* The context of a part that runs under `parent`, with the parts between them filled in. */
gint account_tree_child(AccountTree *tree, gint parent, gint part);

#endif
