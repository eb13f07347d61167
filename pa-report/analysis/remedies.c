#include "analysis/remedies.h"

#include "analysis/code.h"
#include "text/text.h"

typedef struct {
    const char *cause; /* PaRemark.cause */
    const char *reason;
    const char *remedy;
    const char *for_gcc, *for_llvm, *for_c; /* sentences that follow the remedy, or NULL */
} Remedy;

/* Where a loop has several causes, the first of these is told: the one that says most. */
static const Remedy REMEDIES[] = {
    {"disabled", "A directive or an option turns the vectorizer off for it",
     "Remove that, if it is no longer needed.", NULL, NULL, NULL},
    {"call", "It calls a function that has no vector form",
     "Move the call out of the loop, or let it be inlined (same file, or -flto), or give it `omp declare "
     "simd`.",
     "Calls of sin, exp and the like are vectorized under -ffast-math, and sqrt under -fno-math-errno.",
     "Calls of sin, exp and the like need -fno-math-errno -fveclib=libmvec.", NULL},
    {"volatile", "It has a volatile or atomic access, or inline assembly",
     "Work on a plain local copy inside the loop.", NULL, NULL, NULL},
    {"reduction", "It sums floating-point numbers, and vectors would change their order",
     "If other rounding is acceptable, write `omp simd reduction(+:sum)` and build with -fopenmp-simd, or "
     "use -ffast-math.",
     NULL, NULL, NULL},
    {"dependence", "An iteration needs what an earlier one stored, or might",
     "If it does, move that statement to a loop of its own, or make a loop without the dependence the "
     "innermost. If it "
     "never does, say so with `omp simd` and -fopenmp-simd.",
     NULL, NULL, NULL},
    {"aliasing", "The compiler cannot tell that the arrays do not overlap",
     "If they never do, say so with `omp simd` and -fopenmp-simd.", NULL, NULL,
     "Or declare the pointers restrict."},
    {"recurrence", "A value is carried from each iteration to the next",
     "Compute it from the index, or move it to a loop of its own, or run several independent chains side by "
     "side.",
     NULL, NULL, NULL},
    {"early-exit", "It can leave before its end",
     "Test a block of elements at a time and leave after the block. A search that ends soon gains nothing.",
     NULL, NULL, NULL},
    {"trip-count", "Its number of iterations is not known when it starts",
     "Count with a local index up to a local bound, and have no other way out. A search or a walk through a "
     "list cannot be counted.",
     NULL, NULL, NULL},
    {"control-flow", "It has a branch that the compiler cannot turn into a selection",
     "Compute both sides and select one, store on every path, and move rare cases and early exits out of the "
     "loop.",
     "If the branch guards floating-point arithmetic, -fno-trapping-math may be enough.", NULL, NULL},
    {"access", "It reads or writes memory in an order that vectors do not follow",
     "Make the innermost loop walk adjacent elements: interchange the nest, or keep a structure of arrays. "
     "Indexed reads need AVX2.",
     NULL, NULL, NULL},
    {"unsupported", "An operation or type in it has no vector form on the target",
     "Build for a newer target, such as -march=x86-64-v3. Avoid integer division, long double and mixed "
     "widths.",
     NULL, NULL, NULL},
    {"cost", "The compiler judged that vectors would not pay",
     "Overrule it with `omp simd` and -fopenmp-simd, and measure again.", NULL, NULL, NULL},
    {"outer-loop", "It holds another loop in the source",
     "Give the inner loop a constant length so that it is unrolled, or put `omp simd` on this one.", NULL,
     NULL, NULL},
};

static const Remedy UNKNOWN = {
    "",
    "It runs as scalar code",
    "Simplify the statement that the compiler names, or force the attempt with `omp simd` and -fopenmp-simd.",
    NULL,
    NULL,
    NULL};

static gboolean is_llvm(const ModelBuild *build)
{
    return build && (strstr(build->compiler, "clang") || strstr(build->compiler, "flang"));
}

static gboolean is_fortran(const ModelFile *file)
{
    return g_regex_match_simple("\\.(f|for|ftn|f\\d\\d)$", file->path, G_REGEX_CASELESS, 0);
}

/* What the flags say of the vectorizer. The last flag of each kind wins. */
typedef struct {
    char level;    /* the character after -O; 'f' for -Ofast */
    gint switched; /* 1 or -1 if a flag turns it on or off */
} Setting;

static Setting setting_of(const ModelBuild *build)
{
    Setting setting = {'0', 0};
    g_auto(GStrv) flags = g_strsplit(build->flags, " ", -1);
    for (char **flag = flags; *flag; flag++) {
        if (g_str_has_prefix(*flag, "-O"))
            setting.level = (*flag)[2] ? (*flag)[2] : '1';
        else if (g_regex_match_simple("^-f(no-)?(tree-(loop-)?)?vectorize$", *flag, 0, 0))
            setting.switched = g_str_has_prefix(*flag, "-fno-") ? -1 : 1;
    }
    return setting;
}

static gboolean blame_flags(const ModelBuild *build, Obstacle *obstacle)
{
    Setting setting = setting_of(build);
    gboolean on_by_level = !strchr(is_llvm(build) ? "01gz" : "01gzs", setting.level);
    if (setting.switched < 0) {
        obstacle->reason = g_strdup("The flags of its file turn the vectorizer off.");
        obstacle->remedy = g_strdup("Build it without -fno-tree-vectorize or -fno-vectorize.");
    } else if (setting.level == '0' || (!on_by_level && !setting.switched)) {
        obstacle->reason =
            g_strdup_printf("Its file was built at -O%c, where the vectorizer does not run.", setting.level);
        obstacle->remedy = g_strdup("Build it with -O3.");
    }
    return obstacle->reason != NULL;
}

static const Remedy *remedy_for(const char *cause)
{
    for (guint i = 0; i < G_N_ELEMENTS(REMEDIES); i++)
        if (g_str_equal(REMEDIES[i].cause, cause))
            return &REMEDIES[i];
    return &UNKNOWN;
}

static gsize rank_of(const ModelRemark *remark)
{
    const Remedy *remedy = remedy_for(remark->cause);
    return remedy == &UNKNOWN ? G_N_ELEMENTS(REMEDIES) : (gsize)(remedy - REMEDIES);
}

static const ModelRemark *best_miss(const ModelLoop *loop)
{
    const ModelRemark *best = NULL;
    for (guint i = 0; i < loop->remarks->len; i++) {
        const ModelRemark *remark = loop->remarks->pdata[i];
        if (!remark->done && g_str_equal(remark->kind, "vectorization") &&
            (!best || rank_of(remark) < rank_of(best)))
            best = remark;
    }
    return best;
}

static void append_sentence(GString *text, const char *sentence)
{
    if (sentence)
        g_string_append_printf(text, "%s%s", text->len ? " " : "", sentence);
}

Obstacle remedies_find(const ModelLoop *loop)
{
    Obstacle obstacle = {0};
    const ModelRemark *miss = best_miss(loop);
    if (!miss && loop->build && blame_flags(loop->build, &obstacle))
        return obstacle;

    const Remedy *remedy = miss ? remedy_for(miss->cause) : &UNKNOWN;
    GString *advice = g_string_new(
        miss
            ? remedy->remedy
            : "Force the attempt with `omp simd` and -fopenmp-simd, which also makes the compiler say more.");
    append_sentence(advice, is_llvm(loop->build) ? remedy->for_llvm : remedy->for_gcc);
    append_sentence(advice, is_fortran(loop->file) ? NULL : remedy->for_c);
    obstacle.remedy = g_string_free(advice, FALSE);
    if (!miss) {
        obstacle.reason = g_strdup("It runs as scalar code, and the compiler gave no reason.");
        return obstacle;
    }
    g_autofree char *message = text_shorten(miss->message, 2 * TEXT_NAME_LIMIT);
    obstacle.reason = g_strdup_printf("%s. The compiler says: “%s”.", remedy->reason, message);
    obstacle.file = miss->file;
    obstacle.line = miss->line;
    return obstacle;
}
