/* Each pass groups the loops that are still single by a key, and pairs them within a group. The passes go
 * from the surest evidence to the weakest. */
#include "compare/match.h"

#include <string.h>

enum {
    MOST_LINES = 400,  /* of a body that are looked at */
    SKETCH_WORDS = 16, /* a sketch has 1,024 bits */
    WINDOW = 48,       /* how many neighbours in a group a loop is held against */
};

typedef struct Item Item;
struct Item {
    const ModelLoop *loop;
    const char *path; /* "" for a file that the other release lacks, since it may have been renamed */
    guint64 text;     /* a hash of its tokens; 0 if the source is not shown */
    guint64 sketch[SKETCH_WORDS]; /* a bit for each token and each pair of tokens */
    Item *partner;
    const Item *previous; /* the loop before it in its function */
    const Item *anchor;   /* the nearest before it that has a partner */
};

typedef enum {
    BY_BYTES = 1 << 0, /* the same position in the same file contents */
    BY_PATH = 1 << 1,
    BY_FUNCTION = 1 << 2,
    BY_TEXT = 1 << 3,
    BY_SHAPE = 1 << 4, /* column and length, where there is no text */
    BY_ITERATIONS = 1 << 5,
    BY_NEIGHBOUR = 1 << 6, /* depth, and the pair that it follows */
} Evidence;

typedef struct {
    guint evidence;
    gboolean same_count; /* pair only groups of equal size */
    double likeness;     /* above 0: pair by how alike the texts are, from this ratio up */
} Pass;

static const Pass passes[] = {
    {BY_BYTES | BY_PATH, FALSE, 0},
    {BY_PATH | BY_FUNCTION | BY_TEXT, FALSE, 0},
    {BY_FUNCTION | BY_TEXT, TRUE, 0},
    {BY_PATH | BY_FUNCTION, FALSE, 0.5},
    {BY_PATH | BY_TEXT, TRUE, 0},
    {BY_FUNCTION, FALSE, 0.7},
    {BY_PATH | BY_FUNCTION | BY_SHAPE | BY_ITERATIONS, TRUE, 0},
    {BY_PATH | BY_FUNCTION | BY_SHAPE, TRUE, 0},
    {BY_PATH | BY_FUNCTION | BY_NEIGHBOUR, TRUE, 0},
    {BY_TEXT, TRUE, 0},
    {BY_PATH, FALSE, 0.8},
};

/* FNV-1a. */
static guint64 mix(guint64 hash, guint64 value)
{
    return (hash ^ value) * G_GUINT64_CONSTANT(0x100000001b3);
}

static void set_bit(Item *item, guint64 hash)
{
    guint bit = (hash * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 40) % (64 * SKETCH_WORDS);
    item->sketch[bit / 64] |= (guint64)1 << bit % 64;
}

/* Layout does not count, nor do braces, which one compiler includes in a loop's lines and another does not.
 */
static void read_tokens(Item *item, const char *line, guint64 *previous)
{
    while (*line) {
        guint64 token = mix(1, (guchar)*line);
        gboolean word = g_ascii_isalnum(*line) || *line == '_';
        if (strchr(" \t{}", *line++))
            continue;
        while (word && (g_ascii_isalnum(*line) || *line == '_'))
            token = mix(token, (guchar)*line++);
        item->text = mix(item->text + 1, token);
        if (word)
            set_bit(item, token);
        set_bit(item, mix(*previous * 31, token));
        *previous = token;
    }
}

static Item *describe_loops(const Model *model, const Model *other)
{
    Item *items = g_new0(Item, model->loops->len + 1);
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) latest = g_hash_table_new(g_str_hash, g_str_equal); /* by function */

    for (guint i = 0; i < other->files->len; i++)
        g_hash_table_add(paths, (char *)((const ModelFile *)other->files->pdata[i])->path);
    for (guint i = 0; i < model->loops->len; i++) {
        const ModelLoop *loop = model->loops->pdata[i];
        const Item *previous = g_hash_table_lookup(latest, loop->function);
        guint64 token = 0;
        items[i].loop = loop;
        items[i].path = g_hash_table_contains(paths, loop->file->path) ? loop->file->path : "";
        items[i].previous = previous && previous->loop->file == loop->file ? previous : NULL;
        g_hash_table_insert(latest, (char *)loop->function, &items[i]);
        for (guint line = loop->first_line;
             line <= loop->last_line && line - loop->first_line < MOST_LINES && model_line(loop->file, line);
             line++)
            read_tokens(&items[i], model_line(loop->file, line), &token);
    }
    return items;
}

/* NULL if the loop lacks the evidence. */
static char *make_key(const Item *item, const Pass *pass, gboolean is_new)
{
    const ModelLoop *loop = item->loop;
    guint by = pass->evidence;
    if (((by & BY_TEXT || pass->likeness > 0) && !item->text) || (by & BY_BYTES && !*loop->file->hash))
        return NULL;

    GString *key = g_string_new(NULL);
    g_string_append_printf(key, "%s\n%s\n", by & BY_PATH ? item->path : "",
                           by & BY_FUNCTION ? loop->function : "");
    if (by & BY_BYTES)
        g_string_append_printf(key, "%s %u:%u", loop->file->hash, loop->line, loop->column);
    if (by & BY_TEXT)
        g_string_append_printf(key, "%" G_GINT64_MODIFIER "x", item->text);
    if (by & BY_SHAPE)
        g_string_append_printf(key, "%u %u %u ", loop->depth, loop->column,
                               loop->last_line - loop->first_line);
    if (by & BY_ITERATIONS)
        g_string_append_printf(key, "%" G_GINT64_FORMAT, loop->iterations);
    if (by & BY_NEIGHBOUR)
        g_string_append_printf(key, "%u %u", loop->depth,
                               !item->anchor ? 0
                               : is_new      ? item->anchor->loop->id
                                             : item->anchor->partner->loop->id);
    return g_string_free(key, FALSE);
}

/* key -> GPtrArray of the single Items, in the order of the source. */
static GHashTable *group(Item *items, const Pass *pass, gboolean is_new)
{
    GHashTable *groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);

    for (Item *item = items; item->loop; item++) {
        item->anchor = !item->previous || item->previous->partner ? item->previous : item->previous->anchor;
        g_autofree char *key = item->partner ? NULL : make_key(item, pass, is_new);
        GPtrArray *members = key ? g_hash_table_lookup(groups, key) : NULL;
        if (key && !members) {
            members = g_ptr_array_new();
            g_hash_table_insert(groups, g_steal_pointer(&key), members);
        }
        if (members)
            g_ptr_array_add(members, item);
    }
    return groups;
}

/* Dice's coefficient of the two sketches, less a little for another depth. */
static double likeness(const Item *a, const Item *b)
{
    int common = 0;
    int total = 0;

    for (guint i = 0; i < SKETCH_WORDS; i++) {
        common += __builtin_popcountll(a->sketch[i] & b->sketch[i]);
        total += __builtin_popcountll(a->sketch[i]) + __builtin_popcountll(b->sketch[i]);
    }
    double ratio = 2.0 * common / MAX(total, 1);
    return (a->loop->children->len > 0) == (b->loop->children->len > 0) ? ratio : 0.8 * ratio;
}

typedef struct {
    Item *old, *new;
    double likeness;
} Candidate;

static gint compare_candidates(gconstpointer a, gconstpointer b)
{
    double left = ((const Candidate *)a)->likeness;
    double right = ((const Candidate *)b)->likeness;
    return (left < right) - (left > right);
}

static void pair(Item *old, Item *new)
{
    if (old->partner || new->partner)
        return;
    old->partner = new;
    new->partner = old;
}

/* The sort is stable, so equals pair in the order of the source. */
static void pair_the_most_alike(const GPtrArray *olds, const GPtrArray *news, double least)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));

    for (guint i = 0; i < olds->len; i++) {
        guint middle = (guint64)i * news->len / olds->len;
        for (guint j = middle - MIN(middle, WINDOW); j < MIN(news->len, middle + WINDOW); j++) {
            Candidate candidate = {olds->pdata[i], news->pdata[j], likeness(olds->pdata[i], news->pdata[j])};
            if (candidate.likeness >= least)
                g_array_append_val(candidates, candidate);
        }
    }
    g_array_sort(candidates, compare_candidates);
    for (guint i = 0; i < candidates->len; i++)
        pair(PA_AT(candidates, Candidate, i)->old, PA_AT(candidates, Candidate, i)->new);
}

static void run_pass(Item *old_items, Item *new_items, const Pass *pass)
{
    g_autoptr(GHashTable) old_groups = group(old_items, pass, FALSE);
    g_autoptr(GHashTable) new_groups = group(new_items, pass, TRUE);
    GHashTableIter groups;
    gpointer key = NULL;
    gpointer value = NULL;

    for (g_hash_table_iter_init(&groups, old_groups); g_hash_table_iter_next(&groups, &key, &value);) {
        const GPtrArray *olds = value;
        const GPtrArray *news = g_hash_table_lookup(new_groups, key);
        if (!news || (pass->same_count && olds->len != news->len))
            continue;
        if (pass->likeness > 0)
            pair_the_most_alike(olds, news, pass->likeness);
        for (guint i = 0; pass->likeness == 0 && i < MIN(olds->len, news->len); i++) {
            Item *old = olds->pdata[i];
            Item *new = news->pdata[i];
            /* Shape is for want of text. Texts that were compared and found unlike overrule it. */
            if (!(pass->evidence & BY_SHAPE && old->text && new->text))
                pair(old, new);
        }
    }
}

Match *match_new(const Model *old, const Model *new)
{
    g_autofree Item *old_items = describe_loops(old, new);
    g_autofree Item *new_items = describe_loops(new, old);
    Match *match = g_new0(Match, 1);

    for (guint i = 0; i < G_N_ELEMENTS(passes); i++)
        run_pass(old_items, new_items, &passes[i]);
    match->old_of = g_new0(const ModelLoop *, new->loops->len + 1);
    match->new_of = g_new0(const ModelLoop *, old->loops->len + 1);
    match->edited = g_new0(gboolean, new->loops->len + 1);
    for (const Item *item = new_items; item->loop; item++) {
        const Item *partner = item->partner;
        if (!partner)
            continue;
        match->old_of[item->loop->id] = partner->loop;
        match->new_of[partner->loop->id] = item->loop;
        match->edited[item->loop->id] = item->text && partner->text && item->text != partner->text &&
                                        strcmp(item->loop->file->hash, partner->loop->file->hash) != 0;
    }
    return match;
}

void match_free(Match *match)
{
    if (!match)
        return;
    g_free(match->old_of);
    g_free(match->new_of);
    g_free(match->edited);
    g_free(match);
}
