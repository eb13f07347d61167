#include "origin/verdicts.h"

#include "remarks/remarks.h"

#include <string.h>

static Source *subject_of(const Sources *sources, const Remark *remark)
{
    const OutlinePlace *place = NULL;
    Source *source = sources_find(sources, remark->loop_file, remark->loop_line, remark->loop_column, &place);
    return source ? source : sources_find_guess(sources, remark->loop_file, remark->loop_line);
}

static gboolean is_kind(const PaRemark *said, const char *kind)
{
    return strcmp(said->kind, kind) == 0;
}

static guint64 bit(guint number)
{
    return G_GUINT64_CONSTANT(1) << (number < 64 ? number : 0);
}

static void hear(Source *source, const Remark *whole, gboolean llvm)
{
    const PaRemark *remark = &whole->said;
    Said *said = &source->said;
    guint step = whole->width * MAX(whole->interleave, 1);
    if (step)
        said->step = !said->step || said->step == step ? step : G_MAXUINT;
    said->vectorized |= is_kind(remark, "vectorization");
    said->distributed |= is_kind(remark, "distribution");
    said->replaced |= is_kind(remark, "idiom") ||
                      (is_kind(remark, "distribution") && !llvm && !strstr(remark->message, " 0 library"));
    said->interchanged |= is_kind(remark, "interchange");
    said->versioned |= is_kind(remark, "versioning");
    said->unswitched |= is_kind(remark, "unswitching");
    said->peeled = MAX(said->peeled, is_kind(remark, "peeling") ? MAX(remark->amount, 1) : 0);
    said->tiled |= is_kind(remark, "polyhedral");
    said->split |= is_kind(remark, "splitting");
    /* GCC counts the times that the loop goes back, which is one less if its test follows the body. */
    if (whole->complete)
        said->complete |= bit(remark->amount) | (llvm ? 0 : bit(remark->amount + 1));
    else if (is_kind(remark, "unroll-and-jam"))
        said->jammed = remark->amount;
    else if (is_kind(remark, "unrolling") || is_kind(remark, "interleaving"))
        said->unrolled |= bit(remark->amount);
}

/* What Clang goes on to say of the new inner loop stands at the source of the outer one. */
static void trade_places(Said *inner, Said *outer)
{
    Said said = *inner;
    *inner = *outer;
    *outer = said;
    inner->interchanged = TRUE;
}

void verdicts_read(Sources *sources, const GArray *remarks, gboolean llvm)
{
    for (guint i = 0; remarks && i < remarks->len; i++) {
        const Remark *remark = PA_AT(remarks, Remark, i);
        Source *source = subject_of(sources, remark);
        if (source && remark->said.done)
            hear(source, remark, llvm);
        else if (source)
            source->said.refused = TRUE;
    }
    /* Of an interchanged nest GCC names the outermost loop, and Clang the inner one of each pair. */
    const GPtrArray *all = sources_all(sources);
    for (guint i = 0; i < all->len; i++) {
        Source *source = all->pdata[i];
        if (source->said.complete && source->written.count && !source->said.vectorized)
            source->said.complete = bit(source->written.count);
        if (source->parent && !llvm)
            source->said.interchanged |= source->parent->said.interchanged;
        else if (source->parent && source->said.interchanged)
            trade_places(&source->said, &source->parent->said);
    }
}

static guint flags_of(const Source *source)
{
    const Said *said = &source->said;
    guint flags = source->flags;
    if (flags & PA_LOOP_DELETED)
        return flags;
    flags |= source->pieces > 1 || (said->distributed && !said->replaced) ? PA_LOOP_DISTRIBUTED : 0;
    flags |= said->versioned ? PA_LOOP_VERSIONED : 0;
    flags |= said->unswitched ? PA_LOOP_UNSWITCHED : 0;
    flags |= said->interchanged ? PA_LOOP_INTERCHANGED : 0;
    flags |= said->jammed ? PA_LOOP_JAMMED : 0;
    flags |= said->unrolled && source->repeats ? PA_LOOP_UNROLLED : 0;
    flags &= source->repeats && !said->complete ? ~PA_LOOP_UNROLLED_AWAY : ~0;
    return flags | (said->complete && !source->repeats ? PA_LOOP_UNROLLED_AWAY : 0);
}

static void infer(PaMap *map, const Source *source, const char *kind, const char *message, guint amount)
{
    const PaLoop *loop = PA_AT(map->loops, PaLoop, source->index);
    PaRemark remark = {
        .file = loop->file,
        .line = loop->line,
        .column = loop->column,
        .loop = source->index,
        .function = loop->function,
        .kind = g_intern_string(kind),
        .done = TRUE,
        .inferred = TRUE,
        .message = g_intern_string(message),
        .cause = "",
        .amount = amount,
    };
    g_array_append_val(map->remarks, remark);
}

static void infer_remarks(PaMap *map, const Source *source)
{
    if (source->fused) {
        g_autofree char *message =
            g_strdup_printf("fused with the loop at line %u", source->fused->written.first_line);
        infer(map, source, "fusion", message, 0);
    }
    if (source->flags & PA_LOOP_VERSIONED && !source->said.versioned)
        infer(map, source, "versioning", "versioned: a run-time check chooses a fallback", 0);
    if (source->flags & PA_LOOP_UNSWITCHED && !source->said.unswitched && !source->said.versioned)
        infer(map, source, "unswitching", "unswitched: a test before the loop chooses among its versions", 0);
    if (source->pieces > 1 && !source->said.distributed) {
        g_autofree char *message = g_strdup_printf("distributed into %u pieces", source->pieces);
        infer(map, source, "distribution", message, source->pieces);
    }
}

/* GCC also says that it unrolled a loop completely when that was only the remainder of its vector loop. */
static gboolean is_about_remainder(const Source *source, const Remark *remark)
{
    return remark->complete && source->repeats && !(source->flags & PA_LOOP_UNROLLED_AWAY);
}

void verdicts_write(PaMap *map, Sources *sources, const GArray *remarks)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; remarks && i < remarks->len; i++) {
        const Remark *remark = PA_AT(remarks, Remark, i);
        const Source *source = subject_of(sources, remark);
        if (!source || source->index < 0 || is_about_remainder(source, remark) ||
            !g_hash_table_add(seen,
                              g_strdup_printf("%d %u %u %s %s", source->index, remark->said.line,
                                              remark->said.column, remark->said.kind, remark->said.message)))
            continue;
        PaRemark said = remark->said;
        said.file = map_add_file(map, remark->file ? remark->file : remark->loop_file);
        said.loop = source->index;
        said.function = source->function;
        said.amount = remark->width ? source->vector_bits : said.amount;
        g_array_append_val(map->remarks, said);
    }
    const GPtrArray *all = sources_all(sources);
    for (guint i = 0; i < all->len; i++) {
        const Source *source = all->pdata[i];
        if (source->index < 0)
            continue;
        PaLoop *loop = PA_AT(map->loops, PaLoop, source->index);
        loop->flags = flags_of(source);
        loop->first_line = source->written.first_line;
        loop->last_line = source->written.last_line;
        infer_remarks(map, source);
    }
}
