/* The iterations of each source loop: trips times factor, over the parts of one piece of each compiled copy.
 */
#include "assemble/passes.h"

#include <string.h>

typedef struct {
    gint64 by_role[PA_ROLE_FALLBACK + 1];
    gboolean certain;
} Count;

static gint64 product(gint64 trips, guint factor)
{
    guint64 iterations = 0;
    gboolean fits = g_uint64_checked_mul(&iterations, MAX(trips, 0), factor) && iterations <= G_MAXINT64;
    return factor && fits ? (gint64)iterations : MODEL_NO_COUNT;
}

static void count_part(Count *count, const ModelPart *part, guint factor)
{
    gint64 iterations = product(part->trips, factor);
    if (iterations != MODEL_NO_COUNT)
        add_count(&count->by_role[part->role], iterations);
    else if (part->entries > 0 || part->trips > 0)
        count->certain = FALSE;
}

/* Where the source fixes the iterations of an entry, the body does all but less than a trip's worth at either
 * end; if not, it is not the loop that it seems. An unknown factor is a power of two. */
static void count_fixed(Count *count, const ModelPart *body)
{
    gint64 all = product(body->entries, body->fixed), own = body->iterations;
    if (body->entries <= 0)
        return;
    if (own == MODEL_NO_COUNT && body->kind == PA_PART_LOOP && body->trips > 0 && all >= body->trips)
        own = product(body->trips, 1U << (g_bit_storage(all / body->trips) - 1));
    own = body->kind == PA_PART_CALL ? all : own;
    gint64 most_left = body->factor == 1 ? 0 : body->factor ? product(body->entries, 2 * body->factor) : all;
    count->certain &= own != MODEL_NO_COUNT && own <= all && all - own <= most_left;
    add_count(&count->by_role[PA_ROLE_BODY], own);
    if (own < all)
        add_count(&count->by_role[PA_ROLE_REMAINDER], all - own);
}

/* A mode of a range leaves parts without probes, and their iterations would be missed. */
static void doubt_unprobed(const Passes *passes, Count *counts)
{
    for (guint c = 0; c < passes->codes->len; c++) {
        const Code *code = PA_AT(passes->codes, Code, c);
        for (guint p = 0; code->function->instructions->len && p < code->function->part_count; p++) {
            const PaPart *part = code_part(code, p);
            for (gint s = -1; !part->probed && part->piece == 0 && s < (gint)part->shares->len; s++) {
                const ModelLoop *loop =
                    unit_loop(code->unit, s < 0 ? part->loop : PA_AT(part->shares, PaShare, s)->loop);
                if (loop)
                    counts[loop->id - 1].certain = FALSE;
            }
        }
    }
}

static guint factor_of(const ModelPart *host, const ModelLoop *loop)
{
    for (guint s = 0; s < host->shares->len; s++)
        if (PA_AT(host->shares, ModelShare, s)->loop == loop)
            return PA_AT(host->shares, ModelShare, s)->factor;
    return 0;
}

static gpointer copy_key(const ModelPart *host)
{
    return GSIZE_TO_POINTER((gsize)(host->loop ? host->loop->id : 0) << 32 |
                            (host->loop ? host->copy : host->id));
}

/* If the host was distributed, the loop may be in several of its pieces. The first of those counts. */
static void count_hosts(Count *count, const ModelLoop *loop)
{
    g_autoptr(GHashTable) pieces = g_hash_table_new(NULL, NULL);
    for (guint h = 0; h < loop->hosts->len; h++) {
        const ModelPart *host = loop->hosts->pdata[h];
        gpointer piece = NULL;
        if (!g_hash_table_lookup_extended(pieces, copy_key(host), NULL, &piece) ||
            host->piece < GPOINTER_TO_UINT(piece))
            g_hash_table_insert(pieces, copy_key(host), GUINT_TO_POINTER(host->piece));
    }
    for (guint h = 0; h < loop->hosts->len; h++) {
        const ModelPart *host = loop->hosts->pdata[h];
        if (host->piece == GPOINTER_TO_UINT(g_hash_table_lookup(pieces, copy_key(host))))
            count_part(count, host, factor_of(host, loop));
    }
}

/* A remainder may be entered with its body or without it, so entries are certain only where each entry of a
 * copy went into one part. */
static gint64 count_entries(const Passes *passes, const ModelLoop *loop)
{
    if (loop->hosts->len || (loop->flags & (PA_LOOP_JAMMED | PA_LOOP_INTERCHANGED | PA_LOOP_UNROLLED_AWAY)))
        return MODEL_NO_COUNT;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    gint64 entries = MODEL_NO_COUNT;
    for (guint p = 0; p < loop->parts->len; p++) {
        const ModelPart *part = loop->parts->pdata[p];
        if (part->piece || part->entries <= 0)
            continue;
        if (source_of(passes, part)->wraps ||
            !g_hash_table_add(seen,
                              GSIZE_TO_POINTER((gsize)part->copy * 2 + (part->role == PA_ROLE_FALLBACK))))
            return MODEL_NO_COUNT;
        add_count(&entries, part->entries);
    }
    return entries;
}

static gboolean any_ran(const GPtrArray *parts)
{
    for (guint p = 0; p < parts->len; p++)
        if (!isnan(((const ModelPart *)parts->pdata[p])->time.self))
            return TRUE;
    return FALSE;
}

static void count_loop(const Passes *passes, ModelLoop *loop, Count *count)
{
    if (count->certain)
        loop->entries = count_entries(passes, loop);
    for (guint p = 0; p < loop->parts->len; p++) {
        const ModelPart *part = loop->parts->pdata[p];
        if (part->piece || source_of(passes, part)->wraps)
            continue;
        if (!part->fixed || part->role == PA_ROLE_FALLBACK)
            count_part(count, part, part->factor);
        else if (part->role == PA_ROLE_BODY)
            count_fixed(count, part);
    }
    if (loop->hosts->len)
        count_hosts(count, loop);
    if (!count->certain || !(any_ran(loop->parts) || any_ran(loop->hosts)))
        return;
    memcpy(loop->role_iterations, count->by_role, sizeof count->by_role);
    for (guint role = 0; role <= PA_ROLE_FALLBACK; role++)
        add_count(&loop->iterations, count->by_role[role]);
}

void pass_iterations(Passes *passes)
{
    Model *model = passes->model;
    g_autofree Count *counts = g_new0(Count, model->loops->len);
    for (guint l = 0; l < model->loops->len; l++)
        counts[l].certain = TRUE;
    doubt_unprobed(passes, counts);
    for (guint p = 0; p < model->parts->len; p++) {
        ModelPart *part = model->parts->pdata[p];
        if (!source_of(passes, part)->wraps)
            part->iterations = product(part->trips, part->factor);
    }
    for (guint l = 0; l < model->hottest->len; l++) {
        ModelLoop *loop = model->hottest->pdata[l];
        count_loop(passes, loop, &counts[loop->id - 1]);
    }
}
