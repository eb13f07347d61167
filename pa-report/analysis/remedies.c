#include "analysis/remedies.h"

#include "analysis/code.h"
#include "text/text.h"

typedef struct {
    const char *cause; /* PaRemark.cause */
    const char *reason;
    const char *remedy;
    const char *for_gcc, *for_llvm, *for_c, *for_reals,
        *for_gcc_reals; /* sentences that follow the remedy, or NULL */
} Remedy;

/* Where a loop has several causes, the first of these is told: the one that says most. */
static const Remedy REMEDIES[] = {
    {"disabled", "A directive, or optimizing for size, turns the vectorizer off for it",
     .remedy = "Remove the directive, or the attribute or option that makes the code cold or small."},
    {"math-errno", "It calls a math function that is kept so that it can set errno",
     .remedy = "Build with `-fno-math-errno`, which changes no result.",
     .for_llvm = "Calls of sin, exp and the like also need `-fveclib=libmvec`."},
    {"call", "It calls a function that has no vector form",
     .remedy = "Move the call out of the loop, let it be inlined (same file, or `-flto`), or give the "
               "function `omp declare simd`.",
     .for_gcc = "Calls of sin, exp and the like are vectorized under `-ffast-math`.",
     .for_llvm = "Calls of sin, exp and the like need `-fno-math-errno -fveclib=libmvec`."},
    {"reduction", "It sums floating-point numbers, and vectors would change their order",
     .remedy = "If other rounding is acceptable, write `omp simd reduction(+:sum)` and build with "
               "`-fopenmp-simd`, or use `-ffast-math`."},
    {"dependence", "An iteration needs what an earlier one stored, or might",
     .remedy =
         "Move the dependent statement to a loop of its own, or interchange the nest so that the innermost "
         "loop is free of it. If the dependence never occurs, say so with `omp simd` and `-fopenmp-simd`."},
    {"aliasing", "The compiler cannot tell that the arrays do not overlap",
     .remedy = "If the arrays never overlap, say so with `omp simd` and `-fopenmp-simd`.",
     .for_c = "Or declare the pointers `restrict`."},
    {"early-exit", "It can leave before its end",
     .remedy = "Test a block of elements at a time and leave after the block. A search that ends soon gains "
               "nothing."},
    {"recurrence", "Each iteration needs a value from an earlier one",
     .remedy = "Compute the carried value from the index, move it to a loop of its own, or run several "
               "independent chains side by side.",
     .for_reals = "If it is a sum or a maximum, `-ffast-math` or `omp simd reduction` allows another order."},
    {"trip-count", "Its number of iterations is not known when it starts",
     .remedy = "Count with a local index up to a local bound, and have no other way out. A search or a walk "
               "through a list cannot be counted: look at its samples by instruction instead."},
    {"control-flow", "It has a branch or an early exit that the compiler cannot turn into a selection",
     .remedy = "Compute both sides and select one, store on every path, and move rare cases and exits out of "
               "the loop.",
     .for_gcc_reals = "If the branch guards floating-point arithmetic, `-fno-trapping-math` may be enough."},
    {"access-pattern", "It reads or writes memory in an order that vectors do not follow",
     .remedy =
         "Make the innermost loop walk adjacent elements: interchange the nest, or keep a structure of "
         "arrays. Indexed reads need gathers: AVX2, and an `-mtune` for a processor on which they pay."},
    {"unsupported", "An operation or type in it has no vector form on the target",
     .remedy = "Avoid integer division, long double and mixed widths. If you build for the baseline, try "
               "`-march=x86-64-v3`."},
    {"few-trips", "It has too few iterations for a vector",
     .remedy = "Make a longer loop the innermost, or collapse the nest."},
    {"cost", "The compiler judged that vectors would not pay",
     .remedy = "Overrule the cost model with `omp simd` and `-fopenmp-simd`, and measure again."},
    {"outer-loop", "It held another loop when the vectorizer saw it",
     .remedy = "Give the inner loop a constant length so that it is unrolled early, or put `omp simd` on "
               "this one."},
};

static const Remedy OTHER = {"other", "It runs as scalar code",
                             .remedy = "Simplify the statement that the compiler names, or force the attempt "
                                       "with `omp simd` and `-fopenmp-simd`."};

/* GCC stops at the first obstacle, and curing the branches would leave the calls. */
static const Remedy TANGLED = {
    "control-flow", "It has both branches and calls",
    .remedy = "If the calls handle rare cases, note those in a flag and handle them after the loop. If they "
              "are its work, vectors will not help: look at its samples by line."};

/* Compilers report these as calls. */
static const Remedy NO_CALL = {"call", "It has a volatile or atomic access, inline assembly, or a block copy",
                               .remedy = "Work on plain local values inside the loop."};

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
        obstacle->remedy = g_strdup("Build it without `-fno-tree-vectorize` or `-fno-vectorize`.");
    } else if (setting.level == '0' || (!on_by_level && !setting.switched)) {
        obstacle->reason =
            g_strdup_printf("Its file was built at -O%c, where the vectorizer does not run.", setting.level);
        obstacle->remedy = g_strdup("Build it with `-O3`.");
    }
    return obstacle->reason != NULL;
}

/* At -O2, GCC vectorizes only loops that need neither a remainder nor a run-time check. */
static gboolean is_held_back(const ModelBuild *build, const char *cause)
{
    static const char *const causes[] = {"cost", "aliasing", "other", NULL};
    if (!build || is_llvm(build) || strstr(build->flags, "-fvect-cost-model") ||
        !g_strv_contains(causes, cause))
        return FALSE;
    Setting setting = setting_of(build);
    return setting.level == '2' && !setting.switched;
}

static const Remedy *remedy_for(const char *cause)
{
    for (guint i = 0; i < G_N_ELEMENTS(REMEDIES); i++)
        if (g_str_equal(REMEDIES[i].cause, cause))
            return &REMEDIES[i];
    return &OTHER;
}

static gsize rank_of(const ModelRemark *remark)
{
    const Remedy *remedy = remedy_for(remark->cause);
    return remedy == &OTHER ? G_N_ELEMENTS(REMEDIES) : (gsize)(remedy - REMEDIES);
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

char *remedies_trim(const char *message)
{
    static const char *const prefixes[] = {"not vectorized: ", "not vectorized, ", "loop not vectorized: "};
    for (guint i = 0; i < G_N_ELEMENTS(prefixes); i++)
        message += g_str_has_prefix(message, prefixes[i]) ? strlen(prefixes[i]) : 0;
    return g_strndup(message, strlen(message) - (g_str_has_suffix(message, ".") ? 1 : 0));
}

static const Remedy *remedy_of(const ModelLoop *loop, const ModelRemark *miss)
{
    const ModelPart *part = code_main_part(loop);
    const Remedy *remedy = miss ? remedy_for(miss->cause) : &OTHER;
    if (!part || part->instructions->len == 0)
        return remedy;
    if (code_mix(part).calls == 0)
        return g_str_equal(remedy->cause, "call") ? &NO_CALL : remedy;
    if (g_str_equal(remedy->cause, "control-flow"))
        return &TANGLED;
    /* GCC takes a call with no side effect for an operation. */
    return remedy == &OTHER || g_str_equal(remedy->cause, "unsupported") ? remedy_for("call") : remedy;
}

Obstacle remedies_find(const ModelLoop *loop)
{
    Obstacle obstacle = {0};
    const ModelRemark *miss = best_miss(loop);
    if (!miss && loop->build && blame_flags(loop->build, &obstacle))
        return obstacle;

    const Remedy *remedy = remedy_of(loop, miss);
    GString *advice = g_string_new(NULL);
    if (is_held_back(loop->build, remedy->cause))
        append_sentence(advice, "First try `-O3` or `-fvect-cost-model=dynamic`: at -O2, GCC vectorizes only "
                                "loops that need no remainder and no run-time check.");
    append_sentence(advice, miss || remedy != &OTHER
                                ? remedy->remedy
                                : "Force the attempt with `omp simd` and `-fopenmp-simd`.");
    append_sentence(advice, is_llvm(loop->build) ? remedy->for_llvm : remedy->for_gcc);
    append_sentence(advice, !is_llvm(loop->build) && code_has_reals(loop) ? remedy->for_gcc_reals : NULL);
    append_sentence(advice, code_has_reals(loop) ? remedy->for_reals : NULL);
    append_sentence(advice, is_fortran(loop->file) ? NULL : remedy->for_c);
    obstacle.remedy = g_string_free(advice, FALSE);
    if (!miss) {
        obstacle.reason = g_strdup_printf("%s. The compiler gave no reason.", remedy->reason);
        return obstacle;
    }
    g_autofree char *trimmed = remedies_trim(miss->message),
                    *message = text_shorten(trimmed, 2 * TEXT_NAME_LIMIT);
    /* A line of an inlined function, often of a library's header, tells less than the loop's own. */
    gboolean inside =
        miss->file == loop->file && miss->line >= loop->first_line && miss->line <= loop->last_line;
    g_autofree char *path = g_path_get_basename(miss->file ? miss->file->path : "");
    g_autofree char *place =
        inside || !miss->file ? g_strdup("") : g_strdup_printf(" of %s:%u", path, miss->line);
    obstacle.reason = g_strdup_printf("%s. The compiler says%s: “%s”.", remedy->reason, place, message);
    obstacle.file = inside ? miss->file : NULL;
    obstacle.line = miss->line;
    return obstacle;
}
