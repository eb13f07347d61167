/* One thread's records, checked and put in terms of the merged tree. */
#ifndef PA_ANALYSIS_ACCOUNT_THREAD_H
#define PA_ANALYSIS_ACCOUNT_THREAD_H

#include "analysis/account_tree.h"

typedef struct {
    gint parent; /* a node; -1 for the root */
    gint count;  /* -1 for the root, and if the part's map was not kept */
    gint part;
    gint context;
    gint stands_for; /* itself, or the ancestor that takes its time if it has no part */
    guint64 ns;
    guint64 samples; /* taken while it was the holder */
} AccountNode;

/* Samples, or a share of them where two twins may have been running. */
typedef struct {
    const PaSample *sample;
    gint holder; /* a node */
    gint count, part, context;
    gboolean own;   /* in the holder's own code */
    gboolean setup; /* in set-up code that serves the part */
    double share;
} AccountHit;

typedef struct {
    const PaThread *thread;
    gint *parts; /* by count, or -1 */
    guint node_count;
    AccountNode *nodes;
    GArray *hits; /* AccountHit */
    guint64 samples;
} AccountThread;

void account_thread_init(AccountThread *view, AccountTree *tree, const PaThread *thread);
void account_thread_clear(AccountThread *view);

/* The node that takes the time of a node of the records; -1 if there is no such node. */
gint account_thread_node(const AccountThread *view, gint node);

/* The part of a count, or -1. */
gint account_thread_part(const AccountThread *view, gint count);

/* Work is trips, or entries where those are more. */
guint64 account_thread_timed_work(const PaCount *count);
guint64 account_thread_untimed_work(const PaCount *count);

#endif
