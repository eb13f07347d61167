#include "driver/gcc.h"

#include "driver/install.h"
#include "driver/link.h"
#include "driver/parcel.h"
#include "driver/reach.h"
#include "driver/spare.h"
#include "remarks/remarks.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define VERSION_VARIABLE "PA_BUILD_GCC_VERSION"
#define WRAPPER_VARIABLE "PA_BUILD_GCC_WRAPPER"
#define OUTPUT_VARIABLE "PA_BUILD_OUTPUT"
#define PARCELS_VARIABLE "PA_BUILD_PARCELS"

typedef enum { STEP_OTHER, STEP_HEADER, STEP_COMPILE, STEP_OPTIMIZE, STEP_ASSEMBLE, STEP_LINK } StepKind;

typedef struct {
    Job *job;
    const Words *driver; /* the driver's options */
    Words *step;         /* with its response files expanded */
    const Words *prefix; /* the user's own -wrapper */
    Streams streams;
    gboolean piped; /* the assembly goes to stdout */
} Step;

static const char *name_compiler(const char *program)
{
    return g_str_equal(program, "cc1plus") ? "g++" : g_str_equal(program, "f951") ? "gfortran" : "gcc";
}

static StepKind classify(const Words *step)
{
    const char *program = words_program(step);
    if (words_find(step, LIST("--help*", "--version", "--target-help")))
        return STEP_OTHER;
    if (words_match(program, LIST("collect2", "ld", "ld.*")))
        return STEP_LINK;
    if (g_str_has_suffix(program, "as"))
        return STEP_ASSEMBLE;
    if (g_str_equal(program, "lto1"))
        return words_find(step, LIST("-fwpa*")) ? STEP_OTHER : STEP_OPTIMIZE;
    if (!words_match(program, LIST("cc1", "cc1plus", "cc1obj", "cc1objplus", "f951")) ||
        words_find(step, LIST("-E", "-fsyntax-only", "-fmodule-only", "-fmodule-header*")))
        return STEP_OTHER;
    if (words_find(step, LIST("--output-pch*")))
        return STEP_HEADER;
    return words_value(step, "-o ") ? STEP_COMPILE : STEP_OTHER;
}

gboolean gcc_has_work(const Plan *plan)
{
    for (guint i = 0; i < plan->steps->len; i++) {
        StepKind kind = classify(plan->steps->pdata[i]);
        /* With -S no assembler follows the compiler. */
        gboolean assembled = i + 1 < plan->steps->len && classify(plan->steps->pdata[i + 1]) == STEP_ASSEMBLE;
        if (kind == STEP_COMPILE ? assembled : kind != STEP_OTHER && kind != STEP_ASSEMBLE)
            return TRUE;
    }
    return FALSE;
}

static void add_wrapper(Words *command)
{
    const char *program = install_program();
    if (strchr(program, ',')) { /* -wrapper splits its value at commas */
        g_autofree char *folder = g_path_get_dirname(program);
        g_autofree char *search = g_strjoin(":", folder, g_getenv("PATH"), NULL);
        g_setenv("PATH", search, TRUE);
        program = strrchr(program, '/') + 1;
    }
    words_add(command, LIST("-wrapper"));
    words_add_joined(command, program, ",--step");
}

void gcc_hook(Words *command, const Plan *plan)
{
    const char *own = words_value(command, "-wrapper ");
    g_setenv(WRAPPER_VARIABLE, own ? own : "", TRUE);
    g_setenv(VERSION_VARIABLE, plan->version, TRUE);
    add_wrapper(command);
}

gboolean gcc_run_verbose(Session *session, const Words *command, GError **error)
{
    g_autoptr(GString) messages = g_string_new(NULL);
    gboolean done = session_capture(session, command, NULL, messages, error);
    g_autofree char *wrapper =
        g_strdelimit(g_strconcat(WORD(command, command->len - 1), " ", NULL), ",", ' ');
    g_string_replace(messages, wrapper, "", 0);
    session_show(messages);
    return done;
}

/* The link-time optimizer calls the driver again with these options, among which GCC does not list -wrapper.
 */
static void hook_optimizer(void)
{
    g_autoptr(Words) wrapper = words_new(NULL);
    add_wrapper(wrapper);
    g_autofree char *quoted = g_shell_quote(WORD(wrapper, 1));
    g_autofree char *options = g_strjoin(" ", "'-wrapper'", quoted, g_getenv("COLLECT_GCC_OPTIONS"), NULL);
    g_setenv("COLLECT_GCC_OPTIONS", options, TRUE);
}

/* Asks for line tables with columns. A later -g raises the level again, and only -g0 lowers it. */
static void add_line_tables(Words *step)
{
    words_remove(step, LIST("-gno-column-info"));
    words_insert(step, words_find(step, LIST("-g0", "-ggdb0")) + 1, LIST("-g1"));
}

/* The source is the last file before the options that the driver adds for dumps. */
static const char *find_source(const Words *step)
{
    guint end = words_find(step, LIST("-dumpdir"));
    for (guint i = end ? end : words_find(step, LIST("-dumpbase")); i > 1; i--) {
        const char *word = WORD(step, i - 1);
        if (g_str_equal(word, "-") ||
            (*word != '-' && g_file_test(word, G_FILE_TEST_EXISTS) && !g_file_test(word, G_FILE_TEST_IS_DIR)))
            return word;
    }
    return words_value(step, "-dumpbase ");
}

static gboolean find_assembler(Step *step, GError **error)
{
    Job *job = step->job;
    g_autoptr(Words) question = words_new(LIST(WORD(step->driver, 0), "-print-prog-name=as"));
    words_pick(question, step->driver, LIST("-B ", "-B*"));
    Streams streams = {.output = session_file(job->session, ".txt")};
    g_autofree char *answer = NULL;
    if (!session_run(job->session, question, &streams, error) ||
        !g_file_get_contents(streams.output, &answer, NULL, error))
        return FALSE;
    job->assembler = words_new(LIST(g_strchomp(answer), "--64"));
    words_pick(job->assembler, step->driver, LIST("-I ", "-msse2avx"));
    g_autoptr(Words) own = words_parse(g_getenv("COLLECT_AS_OPTIONS"));
    words_add(job->assembler, WORDS_VECTOR(own));
    words_remove(job->assembler,
                 LIST("--MD ", "-MD ", "-a*", "--fatal-warnings", "--compress-debug-sections*"));
    words_add(job->assembler, LIST("--nocompress-debug-sections"));
    return TRUE;
}

static gboolean run(const Step *step, const Words *words, GError **error)
{
    g_autoptr(Words) command = words_copy(step->prefix);
    words_add(command, WORDS_VECTOR(words));
    return session_run(step->job->session, command, &step->streams, error);
}

/* GCC serves one destination for its remarks and one for each dump. Where the user has taken them, a silent
 * run of our own goes first, and the user's run then writes every side file again. */
static gboolean compile_with(Step *step, const Words *extra, GError **error)
{
    const char *const *taken = LIST("-fopt-info*", "-fdump-tree-cfg*", "-fdump-tree-all*");
    Session *session = step->job->session;
    g_autoptr(Words) ours = words_copy(step->step);
    words_remove(ours, taken);
    gboolean shared = ours->len == step->step->len;
    words_add(ours, WORDS_VECTOR(extra));
    if (shared)
        return run(step, ours, error);
    const char *source = find_source(step->step);
    if (words_match(source, LIST("-", "/dev/stdin")) &&
        !(step->streams.input = session_keep_input(session, error)))
        return FALSE;
    if (step->streams.input || !g_str_has_prefix(source, "/dev/"))
        session_run(session, ours, &(Streams){.input = step->streams.input, .silent = TRUE}, NULL);
    return run(step, step->step, error);
}

/* GCC writes no dump for a unit without functions. */
static void read_outline(Job *job, const char *dump)
{
    if (g_file_test(dump, G_FILE_TEST_EXISTS))
        job_read_outline(job, dump);
    else
        job->outline = outline_new();
}

static const char *finish(Step *step, const char *assembly, const char *dump, const char *remarks,
                          GError **error)
{
    Job *job = step->job;
    if (!reach_has_assembly(job, assembly))
        return job_embed(job, assembly, error) ? assembly : NULL;
    if (dump && !job->outline)
        read_outline(job, dump);
    job_read_remarks(job, remarks);
    const char *result = find_assembler(step, error) ? job_probe(job, assembly, error) : NULL;
    if (!result || result == assembly)
        return result;
    if (step->piped) /* the driver puts no wrapper before the assembler then */
        return job_try_probed(job, result, assembly, session_file(job->session, ".o"), error);
    return spare_add(job, result, assembly, error) ? result : NULL;
}

static gboolean is_on(const Words *step, const char *const *on, const char *off)
{
    return words_find(step, on) > words_find(step, LIST(off));
}

static const char *compile(Step *step, const char *assembly, const char *remarks, Words *extra,
                           GError **error)
{
    Job *job = step->job;
    const char *dump = session_file(job->session, ".cfg");
    words_add_joined(extra, "-fdump-tree-cfg-lineno=", dump);
    if (!compile_with(step, extra, error))
        return NULL;
    if (is_on(step->step, LIST("-flto", "-flto=*"), "-fno-lto")) {
        read_outline(job, dump);
        g_autoptr(GString) parcel = parcel_pack(job, NULL);
        if (!parcel_add_to_assembly(parcel, assembly, error))
            return NULL;
        if (!is_on(step->step, LIST("-ffat-lto-objects"), "-fno-fat-lto-objects"))
            return assembly;
    }
    return finish(step, assembly, dump, remarks, error);
}

static const char *optimize(Step *step, const char *assembly, const char *remarks, Words *extra,
                            GError **error)
{
    g_autofree char *text = NULL;
    const char *path = g_getenv(PARCELS_VARIABLE);
    if ((path && !g_file_get_contents(path, &text, NULL, error)) || !compile_with(step, extra, error))
        return NULL;
    g_autoptr(GString) parcels = g_string_new(text);
    step->job->map->output = g_intern_string(g_getenv(OUTPUT_VARIABLE));
    if (words_find(step->step, LIST("-flinker-output=rel"))) /* the result is for the optimizer again */
        return parcel_add_to_assembly(parcels, assembly, error) ? assembly : NULL;
    return parcel_unpack(parcels, step->job, error) ? finish(step, assembly, NULL, remarks, error) : NULL;
}

/* GCC copies its option for remarks into the debug information, so the file needs a name that is the same in
 * each build. It stays open for the steps that follow. */
static const char *name_by_descriptor(const char *path)
{
    enum { RARELY_TAKEN = 200 };
    int opened = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    g_autofree char *name = g_strdup_printf("/proc/self/fd/%d", fcntl(opened, F_DUPFD, RARELY_TAKEN));
    close(opened);
    return access(name, W_OK) == 0 ? g_intern_string(name) : path;
}

static gboolean make_code(Step *step, StepKind kind, GError **error)
{
    Job *job = step->job;
    const char *output = words_value(step->step, "-o ");
    const char *assembly = session_file(job->session, ".s");
    words_set_value(step->step, "-o", assembly);
    step->piped = g_str_equal(output, "-");
    const char *refusal = job_find_refusal(job, step->driver);
    if (refusal) {
        g_autoptr(GString) parcel = parcel_pack_refusal(job, refusal);
        return run(step, step->step, error) && parcel_add_to_assembly(parcel, assembly, error) &&
               files_copy(assembly, output, error);
    }
    const char *remarks = session_file(job->session, ".remarks");
    g_autoptr(Words) extra = words_new(NULL);
    words_add_joined(extra, REMARKS_GCC_OPTION "=", name_by_descriptor(remarks));
    add_line_tables(step->step);
    const char *result = (kind == STEP_COMPILE ? compile : optimize)(step, assembly, remarks, extra, error);
    return result && files_copy(result, output, error);
}

static gboolean link_program(Step *step, GError **error)
{
    Job *job = step->job;
    g_autoptr(Inputs) inputs = inputs_scan(step->step);
    const char *parcels = session_file(job->session, ".parcels");
    if (!files_write(parcels, inputs->parcels->str, inputs->parcels->len, FALSE, error))
        return FALSE;
    g_setenv(PARCELS_VARIABLE, parcels, TRUE);
    g_setenv(OUTPUT_VARIABLE, job->map->output, TRUE);
    hook_optimizer();
    if (link_is_partial(step->step))
        return run(step, step->step, error);
    if (link_describe(job, step->step, inputs) &&
        !(find_assembler(step, error) && link_add_unit(job, step->step, error)))
        return FALSE;
    return link_add_runtime(step->step, inputs, error) && run(step, step->step, error);
}

static Words *find_own_wrapper(void)
{
    const char *value = g_getenv(WRAPPER_VARIABLE);
    g_auto(GStrv) own = g_strsplit(value ? value : "", ",", -1);
    return words_new((const char *const *)own);
}

gboolean gcc_run_step(const Options *options, GError **error)
{
    g_autoptr(Words) driver = words_parse(g_getenv("COLLECT_GCC_OPTIONS"));
    words_insert(driver, 0, LIST(g_getenv("COLLECT_GCC") ? g_getenv("COLLECT_GCC") : "gcc"));
    g_autoptr(Words) prefix = find_own_wrapper();
    g_autoptr(Words) words = words_expand(options->command);
    StepKind kind = classify(words);
    if (kind == STEP_OTHER || kind == STEP_HEADER || kind == STEP_ASSEMBLE) {
        g_autoptr(Words) command = words_copy(options->command);
        if (kind == STEP_HEADER) /* GCC ignores a header that was precompiled with no debug information */
            add_line_tables(command);
        words_insert(command, 0, WORDS_VECTOR(prefix));
        return kind == STEP_ASSEMBLE ? spare_assemble(command, options->verbose, error)
                                     : session_hand_over(command, error);
    }
    g_autoptr(Session) session = session_new(options->verbose, error);
    const char *source = kind == STEP_COMPILE ? find_source(words) : NULL;
    g_autoptr(Job) job = session ? job_new(session, options, PLAN_GCC, driver, words, source, error) : NULL;
    if (!job)
        return FALSE;
    session_follow_parent();
    job_describe(job, name_compiler(words_program(words)), g_getenv(VERSION_VARIABLE));
    Step step = {.job = job, .driver = driver, .step = words, .prefix = prefix};
    return kind == STEP_LINK ? link_program(&step, error) : make_code(&step, kind, error);
}
