#include "driver/lto.h"

#include "driver/llvm.h"
#include "driver/parcel.h"
#include "driver/reach.h"
#include "remarks/remarks.h"

#include <string.h>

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

static Words *list_files(const char *folder)
{
    Words *files = words_new(NULL);
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        words_add(files, LIST(path));
    }
    g_array_sort(files, compare_names);
    return files;
}

static gboolean emit_assembly(Session *session, const Words *link, const char *code, const char *remarks,
                              GError **error)
{
    g_autoptr(Words) first = words_copy(link);
    g_autofree char *output = g_build_filename(code, "unit", NULL);
    g_autofree char *record = g_build_filename(remarks, "unit", NULL);
    words_remove(
        first, LIST(CACHES, OWN_RECORDS, "-plugin-opt=save-temps", "--save-temps", "-plugin-opt=dwo_dir=*"));
    words_set_value(first, "-o", output);
    words_add(first, LIST("-plugin-opt=emit-asm", "-plugin-opt=opt-remarks-passes=" REMARKS_LLVM_PASSES));
    words_add_joined(first, "-plugin-opt=opt-remarks-filename=", record);
    return session_run(session, first, NULL, error);
}

/* One job serves all the units, so the program's outlines and remarks are read once. */
static const char *make_object(Job *job, const char *assembly, GError **error)
{
    const char *object = session_file(job->session, ".o");
    if (reach_has_assembly(job, assembly))
        assembly = job_probe(job, assembly, error);
    else if (!job_embed(job, assembly, error))
        return NULL;
    g_array_set_size(job->map->notes, 0); /* once is enough */
    return assembly && job_assemble(job, assembly, object, error) ? object : NULL;
}

/* Adds to `replacement` an archive of those members that are machine code, if there are any. */
static gboolean keep_native_members(Session *session, const char *path, Words *replacement, GError **error)
{
    gboolean is_archive = FALSE;
    g_autoptr(GPtrArray) objects = inputs_read_objects(path, &is_archive);
    const char *archive = session_file(session, ".a");
    g_autoptr(Words) command = words_new(LIST("ar", "qcs", archive));
    guint bare = command->len;
    for (guint i = 0; i < objects->len; i++) {
        if (inputs_is_bitcode(objects->pdata[i]))
            continue;
        gsize size = 0;
        const char *data = g_bytes_get_data(objects->pdata[i], &size);
        const char *member = session_file(session, ".o");
        if (!session_write(member, data, size, FALSE, error))
            return FALSE;
        words_add(command, LIST(member));
    }
    if (command->len == bare)
        return TRUE;
    words_add(replacement, LIST(archive));
    return session_run(session, command, NULL, error);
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
        if (!keep_native_members(session, input->path, result, error))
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
    const char *code = session_subfolder(session, error);
    const char *remarks = code ? session_subfolder(session, error) : NULL;
    if (!remarks || !emit_assembly(session, link, code, remarks, error))
        return FALSE;

    g_autoptr(Inputs) inputs = inputs_scan(link);
    g_autoptr(Job) job = job_new(session, model->options, PLAN_CLANG, command, link, NULL, error);
    if (!job || !parcel_unpack(inputs->parcels, job, error))
        return FALSE;
    job->map->compiler = model->map->compiler;
    job->assembler = words_copy(model->assembler);
    g_autoptr(Words) records = list_files(remarks);
    for (guint i = 0; i < records->len; i++)
        job_read_remarks(job, WORD(records, i));

    g_autoptr(Words) units = list_files(code);
    g_autoptr(Words) objects = words_new(NULL);
    for (guint i = 0; i < units->len; i++) {
        const char *object = make_object(job, WORD(units, i), error);
        if (!object)
            return FALSE;
        words_add(objects, LIST(object));
    }
    return replace_inputs(session, link, inputs, objects, error);
}
