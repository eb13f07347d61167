#include "driver/lto.h"

#include "driver/llvm.h"
#include "driver/parcel.h"
#include "driver/reach.h"
#include "remarks/remarks.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The first link's output. The name of each file that it writes starts so. */
#define STEM "pa-build-unit"
#define CACHES "-plugin-opt=cache-dir=*", "--plugin-opt=cache-dir=*", "--thinlto-cache-dir=*"
#define OWN_RECORDS "-plugin-opt=opt-remarks-*", "--plugin-opt=opt-remarks-*"

gboolean lto_is_needed(const Inputs *inputs)
{
    for (guint i = 0; i < inputs->files->len; i++)
        if (PA_AT(inputs->files, Input, i)->has_bitcode)
            return TRUE;
    return FALSE;
}

/* The linkers number their files after the name that they are given, so this is the order of the modules. */
static gint compare_names(gconstpointer a, gconstpointer b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

/* Adds what the first link has written to a folder. */
static void list_files(Words *files, const char *folder)
{
    g_autoptr(Words) found = words_new(NULL);
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        if (g_str_has_prefix(name, STEM) && stat(path, &status) == 0 && status.st_size > 0)
            words_add(found, LIST(path));
    }
    g_array_sort(found, compare_names);
    words_add(files, WORDS_VECTOR(found));
}

/* Makes an archive, unless there are no objects. */
static gboolean pack(Session *session, const GPtrArray *objects, const char *operation, const char *archive,
                     GError **error)
{
    g_autoptr(Words) command = words_new(LIST("ar", operation, archive));
    for (guint i = 0; i < objects->len; i++) {
        gsize size = 0;
        const char *data = g_bytes_get_data(objects->pdata[i], &size);
        const char *member = session_file(session, ".o");
        if (!files_write(member, data, size, FALSE, error))
            return FALSE;
        words_add(command, LIST(member));
    }
    return !objects->len || session_run(session, command, NULL, error);
}

/* A name for the input in a folder of its own, which goes second into `folders`. */
static const char *lodge(Session *session, const Input *input, Words *folders, GError **error)
{
    const char *folder = session_subfolder(session, error);
    if (!folder)
        return NULL;
    words_insert(folders, 1, LIST(folder));
    g_autofree char *name = g_path_get_basename(input->path);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (input->thin) { /* its members would not be found from there. LLD needs no index. */
        gboolean thin = FALSE;
        g_autoptr(GPtrArray) objects = inputs_read_objects(input->path, &thin);
        return pack(session, objects, "qcS", path, error) ? g_intern_string(path) : NULL;
    }
    g_autofree char *whole = realpath(input->path, NULL);
    gboolean linked = whole && symlink(whole, path) == 0;
    return linked || files_fail(error, "link to", input->path) ? g_intern_string(path) : NULL;
}

/* Newer LLDs write the assembly of each ThinLTO module beside the input that it came from. */
static gboolean lodge_inputs(Session *session, Words *link, const Inputs *inputs, Words *folders,
                             GError **error)
{
    for (guint i = inputs->files->len; i-- > 0;) { /* backwards, since words are removed */
        const Input *input = PA_AT(inputs->files, Input, i);
        if (!input->has_bitcode)
            continue;
        const char *path = lodge(session, input, folders, error);
        if (!path)
            return FALSE;
        words_set(link, input->word, path);
        g_array_remove_range(link, input->word + 1, input->width - 1);
    }
    return TRUE;
}

static gboolean is_lld(const Words *link)
{
    const char *real = words_locate(WORD(link, 0));
    return real && strstr(strrchr(real, '/'), "lld");
}

/* Reads the remarks too, unless asking for them crashes the optimizer. */
static gboolean run_with_remarks(Job *job, const Words *link, GError **error)
{
    const char *folder = session_subfolder(job->session, error);
    if (!folder)
        return FALSE;
    g_autofree char *record = g_build_filename(folder, STEM, NULL);
    g_autoptr(Words) recording = words_copy(link);
    words_add_joined(recording, "-plugin-opt=opt-remarks-passes=", REMARKS_LLVM_PASSES);
    words_add_joined(recording, "-plugin-opt=opt-remarks-filename=", record);
    gboolean crashed = FALSE;
    if (!session_try(job->session, recording, NULL, FALSE, &crashed, error)) {
        if (crashed)
            job_lose_remarks(job);
        return crashed && session_run(job->session, link, NULL, error);
    }
    g_autoptr(Words) records = words_new(NULL);
    list_files(records, folder);
    for (guint i = 0; i < records->len; i++)
        job_read_remarks(job, WORD(records, i));
    return TRUE;
}

/* Runs the first link. Returns the assembly files. */
static Words *emit_assembly(Job *job, const Words *link, const Inputs *inputs, GError **error)
{
    Session *session = job->session;
    const char *code = session_subfolder(session, error);
    g_autoptr(Words) folders = words_new(LIST(code));
    g_autoptr(Words) first = words_copy(link);
    if (!code || (is_lld(link) && !lodge_inputs(session, first, inputs, folders, error)))
        return NULL;
    g_autofree char *output = g_build_filename(code, STEM, NULL);
    words_remove(
        first, LIST(CACHES, OWN_RECORDS, "-plugin-opt=save-temps", "--save-temps", "-plugin-opt=dwo_dir=*"));
    words_set_value(first, "-o", output);
    words_add(first, LIST("-plugin-opt=emit-asm"));
    if (!run_with_remarks(job, first, error))
        return NULL;
    Words *files = words_new(NULL);
    for (guint i = 0; i < folders->len; i++)
        list_files(files, WORD(folders, i));
    return files;
}

/* One job serves all the units, so the program's outlines and remarks are read once. */
static const char *make_object(Job *job, const char *assembly, GError **error)
{
    const char *object = session_file(job->session, ".o");
    const char *result = NULL;
    if (reach_has_assembly(job, assembly))
        result = job_probe(job, assembly, error);
    else if (job_embed(job, assembly, error))
        result = assembly;
    if (result && result != assembly)
        result = job_try_probed(job, result, assembly, object, error);
    g_array_set_size(job->map->notes, 0); /* once is enough */
    return result && (result != assembly || job_assemble(job, assembly, object, error)) ? object : NULL;
}

/* Adds to `replacement` an archive of those members that are machine code, if there are any. */
static gboolean keep_native_members(Session *session, const Inputs *inputs, const char *path,
                                    Words *replacement, GError **error)
{
    gboolean thin = FALSE;
    g_autoptr(GPtrArray) objects = inputs_read_objects(path, &thin);
    for (guint i = objects->len; i-- > 0;)
        if (inputs_is_bitcode(inputs, objects->pdata[i]))
            g_ptr_array_remove_index(objects, i);
    const char *archive = session_file(session, ".a");
    if (objects->len)
        words_add(replacement, LIST(archive));
    return pack(session, objects, "qcs", archive, error);
}

/* The new objects stand where the first bitcode did, which is where the linker would have put them. */
static gboolean replace_inputs(Session *session, Words *link, const Inputs *inputs, const Words *objects,
                               GError **error)
{
    g_autoptr(Words) result = words_new(NULL);
    guint next = 0;
    for (guint i = 0; i < inputs->files->len; i++) {
        const Input *input = PA_AT(inputs->files, Input, i);
        if (!input->has_bitcode)
            continue;
        g_array_append_vals(result, &WORD(link, next), input->word - next);
        if (next == 0)
            words_add(result, WORDS_VECTOR(objects));
        if (!keep_native_members(session, inputs, input->path, result, error))
            return FALSE;
        next = input->word + input->width;
    }
    g_array_remove_range(link, 0, next);
    words_insert(link, 0, WORDS_VECTOR(result));
    return TRUE;
}

gboolean lto_replace_bitcode(const Job *model, const Words *command, Words *link, GError **error)
{
    Session *session = model->session;
    g_autoptr(Inputs) inputs = inputs_scan(link);
    g_autoptr(Job) job = job_new(session, model->options, PLAN_CLANG, command, link, NULL, error);
    if (!job || !parcel_unpack(inputs->parcels, job, error))
        return FALSE;
    job->map->compiler = model->map->compiler;
    job->assembler = words_copy(model->assembler);
    g_autoptr(Words) units = emit_assembly(job, link, inputs, error);
    if (!units)
        return FALSE;

    g_autoptr(Words) objects = words_new(NULL);
    for (guint i = 0; i < units->len; i++) {
        const char *object = make_object(job, WORD(units, i), error);
        if (!object)
            return FALSE;
        words_add(objects, LIST(object));
    }
    return replace_inputs(session, link, inputs, objects, error);
}
