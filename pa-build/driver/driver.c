#include "driver/driver.h"

#include "driver/cache.h"
#include "driver/clang.h"
#include "driver/direct.h"
#include "driver/gcc.h"

#include <stdio.h>
#include <string.h>

/* Whether it is plain from the words that no code is made, or that the last option would swallow one of ours.
 */
static gboolean needs_no_plan(const Words *command)
{
    const char *last = WORD(command, command->len - 1);
    if (command->len == 1 || words_find(command, LIST("-###")) ||
        words_match(last, LIST("-o", "-x", "-I", "-L", "-l", "-D", "-U", "-B", "-T", "-u", "-z", "-MF", "-MT",
                               "-MQ", "-include", "-isystem", "-Xlinker", "-Xassembler", "-Xclang", "-mllvm",
                               "--param")))
        return TRUE;
    guint index = words_find(command, LIST("-E", "--version", "-dumpversion", "-dumpmachine"));
    return index && !g_str_has_prefix(WORD(command, index - 1), "-X");
}

static gboolean targets_this_machine(const Plan *plan)
{
    for (guint i = 0; i < plan->steps->len; i++)
        if (words_find(plan->steps->pdata[i], LIST("-m32", "-mx32", "-m16", "elf_i386", "elf32_x86_64")))
            return FALSE;
    return g_pattern_match_simple("x86_64-*linux*", plan->target) && !g_str_has_suffix(plan->target, "x32");
}

/* Whether the command goes to the compiler as it is. */
static gboolean passes_through(const Plan *plan, const Words *command)
{
    if (plan->family == PLAN_UNKNOWN) {
        if (!plan->refused && words_find(command, LIST("-c", "-o")))
            (void)fprintf(stderr, "pa-build: warning: no probes: %s is neither GCC nor Clang\n",
                          WORD(command, 0));
        return TRUE;
    }
    if (plan->refused || !(plan->family == PLAN_GCC ? gcc_has_work(plan) : clang_has_work(plan, command)))
        return TRUE;
    if (targets_this_machine(plan))
        return FALSE;
    (void)fputs("pa-build: warning: no probes: only 64-bit x86 code for Linux can be measured\n", stderr);
    return TRUE;
}

/* Returns the command to hand over to, or NULL if the work is done or has failed. */
static Words *run_plan(const Options *options, const Words *expanded, GError **error)
{
    g_autoptr(Session) session = session_new(options->verbose, error);
    gboolean known = options->ranges && direct_knows_compiler(expanded);
    if (!session || (known && direct_compile(session, options, expanded, error)))
        return NULL;
    g_autoptr(Plan) plan = plan_new(session, options->command, error);
    if (!plan)
        return NULL;
    if (passes_through(plan, expanded))
        return words_copy(options->command);
    g_autoptr(PaMap) checked = options_new_map(options, error);
    if (!checked || (!known && direct_compile(session, options, expanded, error)))
        return NULL;
    if (plan->family == PLAN_CLANG) {
        clang_run(session, options, expanded, plan, error);
        return NULL;
    }
    g_autoptr(Words) command = words_copy(options->command);
    gcc_hook(command, plan);
    if (!words_find(expanded, LIST("-v", "--verbose")))
        return g_steal_pointer(&command);
    gcc_run_verbose(session, command, error);
    return NULL;
}

gboolean driver_run(const Options *options, GError **error)
{
    if (options->step)
        return gcc_run_step(options, error);
    if (options_are_exported())
        return session_hand_over(options->command, error);
    g_autoptr(Words) expanded = words_expand(options->command);
    if (options->cache && words_find(expanded, LIST("-c")) && !needs_no_plan(expanded))
        return cache_hand_over(options, error);

    options_export(options);
    g_setenv("CCACHE_DISABLE", "1", TRUE); /* for a ccache that hides behind the compiler's name */
    if (words_find(expanded, LIST("-E")) && cache_is_calling())
        return cache_preprocess(options, error);
    if (needs_no_plan(expanded))
        return session_hand_over(options->command, error);
    g_autoptr(GError) fault = NULL;
    g_autoptr(Words) command = run_plan(options, expanded, &fault);
    if (command)
        return session_hand_over(command, error);
    if (!fault)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&fault));
    return FALSE;
}
