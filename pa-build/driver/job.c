#include "driver/job.h"

#include "remarks/remarks.h"
#include "unit/unit.h"

#include <stdio.h>
#include <string.h>

#define PREFIX_MAPS "-fdebug-prefix-map=*", "-ffile-prefix-map=*"
#define CONVENTIONS                                                                                          \
    "-ffixed-*", "-fcall-saved-*", "-fcall-used-*", "-fnon-call-exceptions", "-fasync-exceptions",           \
        "-enable-ipra*", "--enable-ipra*", "-mforce-indirect-call"
#define FORTRAN_FORMS "-ffixed-form", "-ffixed-line-length*"

static const char *describe_flags(const Words *command)
{
    g_autoptr(Words) flags = words_new(LIST(""));
    words_pick(flags, command, LIST("-mllvm ", "--param ", "--param=*", "-O*", "-f*", "-m*", "-std=*"));
    words_remove(flags, LIST(PREFIX_MAPS, "-fmacro-prefix-map=*", "-fdiagnostics-*", "-fno-diagnostics-*",
                             "-fcolor-diagnostics", "-fno-color-diagnostics", "-fmessage-length=*",
                             "-fopt-info*", "-fdump-*", "-fsave-optimization-record*",
                             "-foptimization-record-*", "-fresolution=*", "-fltrans*"));
    g_array_remove_index(flags, 0);
    g_autofree char *text = words_quote(flags);
    return g_intern_string(text);
}

static const char *in_directory(const Job *job, const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, job->map->directory);
    return g_intern_string(whole);
}

/* The step's own output may be a temporary file. */
static const char *name_output(const Job *job, const Words *command, const char *source)
{
    const char *output = words_value(command, "-o ");
    if (output || !source || !words_find(command, LIST("-c")))
        return in_directory(job, output ? output : "a.out");
    g_autofree char *stem = g_path_get_basename(source);
    char *dot = strrchr(stem, '.');
    if (dot)
        *dot = '\0';
    g_autofree char *object = g_strconcat(stem, ".o", NULL);
    return in_directory(job, object);
}

Job *job_new(Session *session, const Options *options, PlanFamily family, const Words *command,
             const Words *step, const char *source, GError **error)
{
    PaMap *map = options_new_map(options, error);
    if (!map)
        return NULL;
    Job *job = g_new0(Job, 1);
    *job = (Job){.session = session, .options = options, .family = family, .map = map};
    job->settings = words_new(LIST(""));
    job->paths = paths_new(map->directory);
    job->remarks = g_array_new(FALSE, TRUE, sizeof(Remark));
    if (source) { /* Fortran's `include` looks beside the source first */
        map->source = in_directory(job, g_str_equal(source, "-") ? "<stdin>" : source);
        g_autofree char *folder = g_path_get_dirname(map->source);
        g_autoptr(Words) beside = words_new(LIST("", "-I", folder));
        job_add_settings(job, beside);
    }
    job_add_settings(job, step);
    map->flags = describe_flags(command);
    map->output = name_output(job, command, source);
    return job;
}

void job_free(Job *job)
{
    map_free(job->map);
    g_array_unref(job->settings);
    paths_free(job->paths);
    g_clear_pointer(&job->outline, outline_free);
    g_array_unref(job->remarks);
    g_clear_pointer(&job->assembler, g_array_unref);
    g_free(job);
}

static void add_prefix_map(Job *job, const char *pair)
{
    paths_add_prefix_map(job->paths, pair);
    words_add_joined(job->settings, "-fdebug-prefix-map=", pair);
}

void job_add_settings(Job *job, const Words *words)
{
    const char *claimed = words_value(words, "-fdebug-compilation-dir=*");
    if (claimed && *claimed == '/' && !g_str_equal(claimed, job->map->directory)) {
        g_autofree char *pair = g_strconcat(job->map->directory, "=", claimed, NULL);
        add_prefix_map(job, pair);
    }
    for (guint i = 1; i < words->len; i++) {
        const char *word = WORD(words, i);
        if (words_match(word, LIST(PREFIX_MAPS))) {
            add_prefix_map(job, strchr(word, '=') + 1);
        } else if (g_str_has_prefix(word, "-I") && (word[2] || i + 1 < words->len)) {
            const char *folder = in_directory(job, word[2] ? word + 2 : WORD(words, ++i));
            paths_add_include(job->paths, folder);
            words_add(job->settings, LIST("-I", folder));
        } else if (words_match(word, LIST(CONVENTIONS)) && !words_match(word, LIST(FORTRAN_FORMS))) {
            words_add(job->settings, LIST(word));
        }
    }
}

void job_describe(Job *job, const char *compiler, const char *version)
{
    g_autofree char *name = g_strjoin(" ", compiler, version, NULL);
    job->map->compiler = g_intern_string(name);
}

const char *job_name(const Job *job)
{
    return job->map->source && *job->map->source ? job->map->source : job->map->output;
}

static gboolean is_set(const Words *command, const char *on, const char *off)
{
    return words_find(command, LIST(on)) > words_find(command, LIST(off));
}

gboolean job_is_for_configure(const Job *job)
{
    g_autofree char *name = g_path_get_basename(job_name(job));
    return words_match(name, LIST("conftest", "conftest.*"));
}

const char *job_find_refusal(const Job *job, const Words *command)
{
    if (job_is_for_configure(job))
        return "its name is that of configure's test programs";
    const char *model = words_value(command, "-mcmodel=*");
    if (model && words_match(model, LIST("large", "kernel")))
        return "probes need the small or the medium code model";
    if (is_set(command, "-fsplit-stack", "-fno-split-stack"))
        return "probes need more stack than -fsplit-stack leaves them";
    if (is_set(command, "-ffreestanding", "-fhosted"))
        return "probes need the C library, which -ffreestanding code may lack";
    if (words_find(command, LIST("-nostdlib", "-nodefaultlibs", "-nolibc")) &&
        !words_find(command, LIST("-shared", "-lc", "-r")))
        return "probes need the C library, which this command leaves out";
    return NULL;
}

/* Temporary names are left out, so that a build gives the same bytes each time. */
static void add_note(Job *job, const char *consequence, const char *cause)
{
    g_autoptr(GString) reason = g_string_new(NULL);
    g_string_printf(reason, "%s: %s", consequence, cause);
    g_string_replace(reason, session_folder(job->session), "...", 0);
    map_add_note(job->map, "", reason->str);
}

static void add_fault(Job *job, const char *consequence, const char *cause)
{
    add_note(job, consequence, cause);
    if (job->options->verbose)
        g_printerr("pa-build: %s: %s\n", consequence, cause);
}

void job_note_no_probes(Job *job, const char *cause)
{
    add_note(job, "compiled without probes", cause);
}

void job_give_up(Job *job, const char *cause)
{
    (void)fprintf(stderr, "pa-build: " JOB_NO_PROBES "\n", job_name(job), cause);
    job_note_no_probes(job, cause);
}

void job_read_outline(Job *job, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Outline) outline = outline_new();
    if (path &&
        (job->family == PLAN_GCC ? outline_read_gcc : outline_read_llvm)(outline, path, job->paths, &error))
        job->outline = g_steal_pointer(&outline);
    else
        add_fault(job, "loops are named from the optimized code",
                  error ? error->message : "the front end gave no outline of the source");
}

void job_read_remarks(Job *job, const char *path)
{
    g_autoptr(GError) error = NULL;
    if (!(job->family == PLAN_GCC ? remarks_read_gcc : remarks_read_llvm)(job->remarks, path, job->paths,
                                                                          &error))
        add_fault(job, "the compiler's remarks are missing", error->message);
}

void job_lose_remarks(Job *job)
{
    add_fault(job, "the compiler's remarks are missing", "it crashed when asked for them");
}

gboolean job_assemble(Job *job, const char *input, const char *output, GError **error)
{
    g_autoptr(Words) command = words_copy(job->assembler);
    g_autoptr(GError) fault = NULL;
    words_add(command, LIST("-o", output, input));
    if (session_run(job->session, command, &(Streams){.silent = !job->options->verbose}, &fault))
        return TRUE;
    g_set_error_literal(error, DRIVER_ERROR, 1,
                        fault->domain == SESSION_CHILD_ERROR ? "the assembler refused the code"
                                                             : fault->message);
    return FALSE;
}

static gboolean assemble_for_unit(const char *input, const char *output, gpointer job, GError **error)
{
    return job_assemble(job, input, output, error);
}

gboolean job_embed(Job *job, const char *assembly, GError **error)
{
    g_autoptr(GString) text = g_string_new("\n");
    unit_embed(text, job->map);
    return files_write(assembly, text->str, text->len, TRUE, error);
}

static gboolean probe_unit(gpointer unit, GError **error)
{
    return unit_probe(unit, error);
}

const char *job_probe(Job *job, const char *assembly, GError **error)
{
    UnitJob unit = {
        .input = assembly,
        .output = session_file(job->session, ".probed.s"),
        .scratch = session_subfolder(job->session, error),
        .map = job->map,
        .outline = job->outline,
        .remarks = job->remarks,
        .paths = job->paths,
        .assemble = assemble_for_unit,
        .assemble_data = job,
        .own_convention = words_find(job->settings, LIST(CONVENTIONS)) != 0,
        .verbose = job->options->verbose,
    };
    g_autoptr(GError) fault = NULL;
    if (!unit.scratch)
        return NULL;
    session_keep_loaded(job->session, WORD(job->assembler, 0));
    if (session_call(job->session, probe_unit, &unit, &fault))
        return unit.output;
    if (fault->domain == SESSION_CHILD_ERROR || job->options->verbose)
        job_give_up(job, fault->message);
    else
        job_note_no_probes(job, fault->message);
    return job_embed(job, assembly, error) ? assembly : NULL;
}

const char *job_try_probed(Job *job, const char *probed, const char *assembly, const char *object,
                           GError **error)
{
    if (job_assemble(job, probed, object, NULL))
        return probed;
    job_give_up(job, JOB_PROBES_REFUSED);
    return job_embed(job, assembly, error) ? assembly : NULL;
}
