#include "driver/clang.h"

#include "driver/link.h"
#include "driver/llvm.h"
#include "driver/lto.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum { STEP_OTHER, STEP_BEFORE_COMPILE, STEP_COMPILE, STEP_LINK } StepKind;

typedef struct {
    Session *session;
    const Options *options;
    const Words *command;
    const Plan *plan;
} Run;

static gboolean is_mode(const Words *step, const char *mode)
{
    return g_strcmp0(WORD(step, 1), mode) == 0;
}

static gboolean is_compiler(const Words *step)
{
    return is_mode(step, "-cc1") || llvm_is_flang(step);
}

/* The later step that reads what step `index` writes; or NULL. */
static const Words *find_reader(const Plan *plan, guint index)
{
    const char *output = words_value(plan->steps->pdata[index], "-o ");
    for (guint i = index + 1; output && i < plan->steps->len; i++)
        if (g_strv_contains(WORDS_VECTOR((Words *)plan->steps->pdata[i]), output))
            return plan->steps->pdata[i];
    return NULL;
}

static StepKind classify(const Plan *plan, guint index)
{
    const Words *step = plan->steps->pdata[index];
    if (!is_compiler(step))
        return words_find(step, LIST("elf_x86_64")) ? STEP_LINK : STEP_OTHER;
    const char *triple = words_value(step, "-triple ");
    if (!triple || strncmp(triple, plan->target, strcspn(plan->target, "-")) != 0) /* for an accelerator */
        return STEP_OTHER;
    if (words_find(step, LIST("-emit-obj")))
        return STEP_COMPILE;
    if (!words_find(step, LIST("-S", "-emit-llvm-bc")))
        return STEP_OTHER;
    const Words *reader = find_reader(plan, index);
    if (words_find(step, LIST("-S")))
        return reader ? STEP_COMPILE : STEP_OTHER;
    if (reader && is_compiler(reader))
        return STEP_BEFORE_COMPILE;
    return words_find(step, LIST("-flto", "-flto=*")) ? STEP_COMPILE : STEP_OTHER;
}

gboolean clang_has_work(const Plan *plan, const Words *command)
{
    for (guint i = 0; i < plan->steps->len; i++)
        if (classify(plan, i) != STEP_OTHER)
            return !words_find(command, LIST("-S"));
    return FALSE;
}

static gboolean compile(const Run *run, guint index, GError **error)
{
    const Words *step = run->plan->steps->pdata[index];
    g_autoptr(Job) job =
        job_new(run->session, run->options, PLAN_CLANG, run->command, step, WORD(step, step->len - 1), error);
    if (!job)
        return FALSE;
    const char *language = words_value(step, "-x ");
    job_describe(job,
                 llvm_is_flang(step)                   ? "flang"
                 : language && strstr(language, "c++") ? "clang++"
                                                       : "clang",
                 run->plan->version);
    job->assembler = llvm_new_assembler(step);
    return llvm_compile(job, step, job_find_refusal(job, run->command), error);
}

/* The driver tells how it would assemble one more file for this command. */
static Words *find_assembler(const Run *run, GError **error)
{
    if (g_str_has_prefix(run->plan->name, "flang")) { /* which has no assembler, and borrows Clang's */
        g_autofree char *flang = g_build_filename(run->plan->folder, "flang", NULL);
        g_autoptr(Words) step = words_new(LIST(flang, "-fc1", "-triple", run->plan->target));
        return llvm_new_assembler(step);
    }
    const char *empty = session_file(run->session, ".s");
    g_autoptr(Words) command = words_copy(run->options->command);
    words_add(command, LIST("-fintegrated-as", "-x", "assembler", empty));
    g_autoptr(Plan) plan =
        files_write(empty, "", 0, FALSE, error) ? plan_new(run->session, command, error) : NULL;
    if (!plan)
        return NULL;
    for (guint i = 0; i < plan->steps->len; i++) {
        const Words *step = plan->steps->pdata[i];
        if (is_mode(step, "-cc1as") && g_str_equal(WORD(step, step->len - 1), empty)) {
            Words *assembler = llvm_new_assembler(step);
            words_remove(assembler, LIST("-main-file-name "));
            return assembler;
        }
    }
    g_set_error(error, DRIVER_ERROR, 1, "%s names no assembler", WORD(command, 0));
    return NULL;
}

static gboolean link_program(const Run *run, guint index, GError **error)
{
    g_autoptr(Words) link = words_expand(run->plan->steps->pdata[index]);
    g_autoptr(Job) job = job_new(run->session, run->options, PLAN_CLANG, run->command, link, NULL, error);
    if (!job)
        return FALSE;
    job_describe(job, run->plan->name, run->plan->version);
    g_autoptr(Inputs) inputs = inputs_scan(link);
    gboolean whole = !link_is_partial(link);
    gboolean needs_unit = whole && link_describe(job, link, inputs);
    if ((needs_unit || lto_is_needed(inputs)) && !(job->assembler = find_assembler(run, error)))
        return FALSE;
    if ((needs_unit && !link_add_unit(job, link, error)) || (whole && !link_add_runtime(link, inputs, error)))
        return FALSE;
    if (lto_is_needed(inputs) && !lto_replace_bitcode(job, run->command, link, error))
        return FALSE;
    return session_run(run->session, link, NULL, error);
}

static gboolean run_step(const Run *run, guint index, StepKind kind, GError **error)
{
    if (kind == STEP_COMPILE)
        return compile(run, index, error);
    if (kind == STEP_LINK)
        return link_program(run, index, error);
    g_autoptr(Words) step = words_copy(run->plan->steps->pdata[index]);
    if (kind == STEP_BEFORE_COMPILE) { /* its bitcode is what the outline will be read from */
        llvm_add_line_tables(step);
        words_remove(step, LIST("-discard-value-names"));
    }
    return session_run(run->session, step, NULL, error);
}

/* The driver says nothing of a step of its own that exits with 1. */
static void report_failure(const Run *run, const Words *step, StepKind kind, int status)
{
    gboolean own = is_compiler(step) || is_mode(step, "-cc1as");
    if (own && WIFEXITED(status) && WEXITSTATUS(status) == 1)
        return;
    const char *tool = kind == STEP_LINK ? "linker" : is_compiler(step) ? "clang frontend" : "assembler";
    g_autofree char *how = WIFEXITED(status) ? g_strdup_printf("with exit code %d", WEXITSTATUS(status))
                                             : g_strdup("due to signal");
    const char *colours = words_value(run->command, "-fdiagnostics-color=*");
    gboolean colour = !words_find(run->command, LIST("-fno-color-diagnostics", "-fno-diagnostics-color")) &&
                      g_strcmp0(colours, "never") != 0 &&
                      (g_strcmp0(colours, "always") == 0 ||
                       words_find(run->command, LIST("-fcolor-diagnostics", "-fdiagnostics-color")) ||
                       (isatty(STDERR_FILENO) && g_getenv("TERM") && !g_str_equal(g_getenv("TERM"), "dumb")));
    (void)fprintf(stderr, "%s: %serror: %s%s command failed %s (use -v to see invocation)%s\n",
                  run->plan->name, colour ? "\033[0;1;31m" : "", colour ? "\033[0m\033[1m" : "", tool, how,
                  colour ? "\033[0m" : "");
}

static void show_step(const Words *step)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < step->len; i++) {
        gboolean quoted = i == 0 || strpbrk(WORD(step, i), " \"\\$");
        g_string_append(line, quoted ? " \"" : " ");
        for (const char *letter = WORD(step, i); *letter; letter++)
            g_string_append_printf(line, strchr("\"\\$", *letter) ? "\\%c" : "%c", *letter);
        g_string_append(line, quoted ? "\"" : "");
    }
    (void)fprintf(stderr, "%s\n", line->str);
}

static gboolean reads_any(const Words *step, GHashTable *files)
{
    for (guint i = 1; i < step->len; i++)
        if (g_hash_table_contains(files, WORD(step, i)))
            return TRUE;
    return FALSE;
}

gboolean clang_run(Session *session, const Options *options, const Words *command, const Plan *plan,
                   GError **error)
{
    Run run = {.session = session, .options = options, .command = command, .plan = plan};
    gboolean shown = words_find(command, LIST("-v", "--verbose")) != 0;
    (void)fprintf(stderr, "%s%s", shown ? plan->banner->str : "", plan->warnings->str);

    /* The driver writes these files itself, and only in a real run. */
    if (words_find(command, LIST("-MJ*", "-gen-cdb-fragment-path", "-fproc-stat-report=*")))
        session_run(session, options->command, &(Streams){.input = "/dev/null", .silent = TRUE}, NULL);

    /* After a failure the driver goes on with the steps that do not depend on it. */
    g_autoptr(GHashTable) missing = g_hash_table_new(NULL, NULL);
    int status = 0;
    for (guint i = 0; i < plan->steps->len; i++) {
        const Words *step = plan->steps->pdata[i];
        const char *output = words_value(step, "-o ");
        if (reads_any(step, missing)) {
            g_hash_table_add(missing, (gpointer)output);
            continue;
        }
        if (shown)
            show_step(step);
        g_autoptr(GError) fault = NULL;
        StepKind kind = classify(plan, i);
        session_guard(session, output);
        gboolean done = run_step(&run, i, kind, &fault);
        session_guard(session, NULL);
        if (done)
            continue;
        files_remove_output(output);
        if (fault->domain != SESSION_CHILD_ERROR) {
            g_propagate_error(error, g_steal_pointer(&fault));
            return FALSE;
        }
        report_failure(&run, step, kind, fault->code);
        g_hash_table_add(missing, (gpointer)output);
        status = status ? status : fault->code;
    }
    if (status)
        g_set_error_literal(error, SESSION_CHILD_ERROR, status, "a step of the compiler failed");
    return !status;
}
