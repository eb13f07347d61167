#include "driver/llvm.h"

#include "assembly/bitcode.h"
#include "driver/parcel.h"
#include "driver/reach.h"
#include "remarks/remarks.h"

#include <stdio.h>

#define ACTIONS "-emit-obj", "-S", "-emit-llvm-bc"
#define OWN_RECORDS "-opt-record-file ", "-opt-record-passes ", "-opt-record-format ", "-Rpass*"
#define SIDE_OUTPUTS                                                                                         \
    "-dependency-file ", "-dependency-dot ", "-MT ", "-header-include-file ", "-H", "-v",                    \
        "-diagnostic-log-file ", "-serialize-diagnostic-file ", "-split-dwarf-output ", "-ftime-trace*",     \
        "-ftime-report*", "-stats-file=*", "-stack-usage-file ", "-fmodule-output=*", "-save-temps=*",       \
        "-fthin-link-bitcode=*", OWN_RECORDS

typedef struct {
    Job *job;
    const Words *original;
    Words *step; /* with line tables */
    const char *source, *output;
    const char *input; /* a copy of stdin; or NULL */
    gboolean repeatable;
    gboolean spoken; /* the user has seen the diagnostics */
    const char *remarks;
    const char *module; /* the front end's bitcode, if the compile has left it; or NULL */
    gboolean outlined, probed;
} Compile;

gboolean llvm_is_flang(const Words *step)
{
    return g_strcmp0(WORD(step, 1), "-fc1") == 0;
}

void llvm_add_line_tables(Words *step)
{
    words_remove(step, LIST("-gno-column-info", "-debug-info-kind=line-directives-only"));
    if (!words_find(step, LIST("-debug-info-kind=*")))
        words_insert(step, 2, LIST("-debug-info-kind=line-tables-only"));
    if (!words_find(step, LIST("-dwarf-version=*")) && !llvm_is_flang(step))
        words_insert(step, 2, LIST("-dwarf-version=4"));
}

Words *llvm_new_assembler(const Words *step)
{
    g_autofree char *folder = g_path_get_dirname(WORD(step, 0));
    g_autofree char *beside = g_build_filename(folder, "clang", NULL);
    Words *assembler = words_new(LIST(llvm_is_flang(step) ? beside : WORD(step, 0), "-cc1as", "-filetype",
                                      "obj", "-massembler-no-warn"));
    words_pick(assembler, step,
               LIST("-triple ", "-target-cpu ", "-target-feature ", "-main-file-name ",
                    "-fdebug-compilation-dir=*", "-dwarf-version=*", "-gdwarf64", "-mrelocation-model ",
                    "--mrelax-relocations", "-mrelax-relocations=*", "-mrelax-all", "-mnoexecstack",
                    "-msave-temp-labels", "--crel", "-I "));
    for (guint i = 2; i < step->len; i++)
        if (g_str_equal(WORD(step, i - 1), "-mllvm") &&
            words_match(WORD(step, i), LIST("-x86-align-*", "-x86-pad-*", "-x86-branches-*")))
            words_add(assembler, LIST("-mllvm", WORD(step, i)));
    return assembler;
}

static void set_action(Words *step, const char *action, const char *output)
{
    words_set(step, words_find(step, LIST(ACTIONS)), action);
    words_set_value(step, "-o", output);
}

static gboolean run(const Compile *compile, const Words *step, gboolean silent, GError **error)
{
    return session_run(compile->job->session, step,
                       &(Streams){.input = compile->input, .silent = silent || compile->spoken}, error);
}

/* The step that writes the front end's module as text: from its bitcode, or else by running it again. */
static Words *new_outliner(const Compile *compile, const char *output)
{
    if (compile->module)
        return words_new(LIST(WORD(compile->step, 0), "-cc1", "-triple",
                              words_value(compile->step, "-triple "), "-emit-llvm", "-disable-llvm-passes",
                              "-o", output, "-x", "ir", compile->module));
    Words *step = words_copy(compile->step);
    set_action(step, "-emit-llvm", output);
    words_remove(step, LIST(SIDE_OUTPUTS, "-discard-value-names", "-debug-info-kind=*", "-debug-info-macro",
                            "-flto*", "-fwhole-program-vtables", "-fembed-bitcode*", "-ffat-lto-objects",
                            "-emit-llvm-uselists"));
    words_insert(step, 2, LIST("-debug-info-kind=line-tables-only", "-w"));
    if (llvm_is_flang(step))
        words_remove(step, LIST("-O*"));
    else
        words_insert(step, 2, LIST("-disable-llvm-passes"));
    return step;
}

static void read_outline(Compile *compile)
{
    if (compile->outlined)
        return;
    compile->outlined = TRUE;
    const char *outline = session_file(compile->job->session, ".ll");
    g_autoptr(Words) step = new_outliner(compile, outline);
    gboolean written = (compile->module || compile->repeatable) && run(compile, step, TRUE, NULL);
    job_read_outline(compile->job, written ? outline : NULL);
}

/* Clang can put a copy of its module into the assembly before the first pass, as data that no pass looks at.
 * The outline needs the names of its blocks, which have no bearing on the code. */
static gboolean ask_for_module(Words *step)
{
    if (llvm_is_flang(step) || words_find(step, LIST("-fembed-bitcode*", "-ffat-lto-objects")) ||
        g_strcmp0(words_value(step, "-x "), "ir") == 0)
        return FALSE;
    words_remove(step, LIST("-discard-value-names"));
    words_insert(step, 2, LIST("-fembed-bitcode=bitcode"));
    return TRUE;
}

static gboolean take_module(Compile *compile, const char *assembly, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(assembly, FALSE, error);
    if (!file)
        return FALSE;
    g_autoptr(GString) text =
        g_string_new_len(g_mapped_file_get_contents(file), (gssize)g_mapped_file_get_length(file));
    g_autoptr(GString) module = bitcode_take(text);
    if (!module)
        return TRUE;
    compile->module = session_file(compile->job->session, ".bc");
    files_remove_output(assembly); /* ext4 would write a file that is truncated through to the disk */
    return files_write(compile->module, module->str, module->len, FALSE, error) &&
           files_write(assembly, text->str, text->len, FALSE, error);
}

/* LLVM writes one record, and both a record and assembly output change what it reports. So where the user
 * asks for remarks, the step runs as planned first, and ours is a silent second run. The same goes
 * for a time trace that is named after the step's output. */
static gboolean run_with_remarks(Compile *compile, const Words *step, GError **error)
{
    g_autoptr(Words) ours = words_copy(step);
    if (!compile->repeatable) {
        map_add_note(compile->job->map, "",
                     "the compiler's remarks are missing: the source can be read only once");
        return run(compile, step, FALSE, error);
    }
    if (words_find(step, LIST(OWN_RECORDS, "-ftime-trace"))) {
        if (!run(compile, compile->original, FALSE, error))
            return FALSE;
        compile->spoken = TRUE;
        words_remove(ours, LIST(SIDE_OUTPUTS));
    }

    /* With a record, the vectorizer analyses loops that it has given up on, and crashes on some. */
    g_autoptr(Words) recording = words_copy(ours);
    words_insert(recording, 2,
                 LIST("-opt-record-file", compile->remarks, "-opt-record-passes", REMARKS_LLVM_PASSES));
    gboolean crashed = FALSE;
    gboolean done =
        session_try(compile->job->session, recording, compile->input, compile->spoken, &crashed, error);
    if (!crashed)
        return done;
    files_remove_output(compile->remarks);
    job_lose_remarks(compile->job);
    return run(compile, ours, FALSE, error);
}

/* Runs a step that makes the planned output, which tells the link why it has no probes. */
static gboolean refuse(const Compile *compile, const Words *step, const char *reason, GError **error)
{
    g_autoptr(GString) parcel = parcel_pack_refusal(compile->job, reason);
    if (!run(compile, step, FALSE, error))
        return FALSE;
    if (words_find(compile->original, LIST("-emit-llvm-bc")))
        return parcel_add_to_bitcode(parcel, compile->output, error);
    if (words_find(compile->original, LIST("-S")))
        return parcel_add_to_assembly(parcel, compile->output, error);
    return parcel_add_to_object(parcel, compile->output, error);
}

static gboolean make_bitcode(Compile *compile, GError **error)
{
    if (!run_with_remarks(compile, compile->step, error))
        return FALSE;
    read_outline(compile);
    g_autoptr(GString) parcel = parcel_pack(compile->job, compile->remarks);
    return parcel_add_to_bitcode(parcel, compile->output, error);
}

static const char *make_assembly(Compile *compile, GError **error)
{
    Job *job = compile->job;
    const char *assembly = session_file(job->session, ".s");
    g_autoptr(Words) step = words_copy(compile->step);
    set_action(step, "-S", assembly);
    words_remove(step, LIST("-split-dwarf-output "));
    if (!llvm_is_flang(step))
        words_insert(step, 2, LIST("-fno-verbose-asm"));
    gboolean has_module = ask_for_module(step);
    if (!run_with_remarks(compile, step, error) || (has_module && !take_module(compile, assembly, error)))
        return NULL;
    if (words_find(step, LIST("-ffat-lto-objects"))) {
        read_outline(compile);
        g_autoptr(GString) parcel = parcel_pack(job, compile->remarks);
        if (!parcel_add_to_assembly(parcel, assembly, error))
            return NULL;
    }
    if (!reach_has_assembly(job, assembly))
        return job_embed(job, assembly, error) ? assembly : NULL;
    read_outline(compile);
    job_read_remarks(job, compile->remarks);
    const char *result = job_probe(job, assembly, error);
    compile->probed = result != assembly;
    return result;
}

/* Clang cannot read all the assembly that it writes, and finds some faults of inline assembly only when it
 * makes an object. The step as it was planned settles which it is. */
static gboolean do_without_probes(Compile *compile, GError **error)
{
    static const char cause[] = "Clang's assembler refused the code";
    if (!compile->repeatable) {
        g_set_error(error, DRIVER_ERROR, 1, "%s: %s", compile->source, cause);
        return FALSE;
    }
    g_autoptr(Words) step = words_copy(compile->original);
    words_insert(step, 2, LIST("-w"));
    compile->spoken = FALSE;
    if (!refuse(compile, step, cause, error))
        return FALSE;
    job_give_up(compile->job, cause);
    return TRUE;
}

static gboolean make_object(Compile *compile, const char *assembly, GError **error)
{
    Job *job = compile->job;
    words_pick(job->assembler, compile->original, LIST("--compress-debug-sections*", "-split-dwarf-output "));
    gboolean piped = g_str_equal(compile->output, "-");
    const char *object = piped ? session_file(job->session, ".o") : compile->output;
    if (!job_assemble(job, assembly, object, NULL))
        return do_without_probes(compile, error);
    return !piped || files_copy(object, "-", error);
}

/* A later step assembles the text, and must not fail for the probes. */
static gboolean make_text(Compile *compile, const char *assembly, GError **error)
{
    Job *job = compile->job;
    if (compile->probed && !job_assemble(job, assembly, session_file(job->session, ".o"), NULL))
        return do_without_probes(compile, error);
    return files_copy(assembly, compile->output, error);
}

gboolean llvm_compile(Job *job, const Words *step, const char *refusal, GError **error)
{
    g_autoptr(Words) with_lines = words_copy(step);
    llvm_add_line_tables(with_lines);
    Compile compile = {
        .job = job,
        .original = step,
        .step = with_lines,
        .source = WORD(step, step->len - 1),
        .output = words_value(step, "-o "),
        .remarks = session_file(job->session, ".yaml"),
    };
    if (refusal)
        return refuse(&compile, step, refusal, error);
    session_keep_loaded(job->session, WORD(step, 0));
    if (words_match(compile.source, LIST("-", "/dev/stdin")) &&
        !(compile.input = session_keep_input(job->session, error)))
        return FALSE;
    compile.repeatable = compile.input || g_file_test(compile.source, G_FILE_TEST_IS_REGULAR);
    if (words_find(step, LIST("-emit-llvm-bc")))
        return make_bitcode(&compile, error);
    const char *assembly = make_assembly(&compile, error);
    if (!assembly)
        return FALSE;
    return words_find(step, LIST("-S")) ? make_text(&compile, assembly, error)
                                        : make_object(&compile, assembly, error);
}
