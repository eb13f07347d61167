#include "driver/link.h"

#include "driver/install.h"
#include "driver/parcel.h"

#include <string.h>
#include <unistd.h>

gboolean link_is_partial(const Words *link)
{
    return words_find(link, LIST("-r", "-i", "-Ur", "--relocatable")) != 0;
}

static gboolean is_static(const Words *link)
{
    return !words_find(link, LIST("-shared", "--shared", "-Bshareable")) &&
           (!words_find(link, LIST("-dynamic-linker")) || words_find(link, LIST("--no-dynamic-linker")));
}

/* Before the last -lc: behind all of the user's code, and inside the group of a static link. */
static guint find_place(const Words *link)
{
    guint libc = words_find(link, LIST("-lc"));
    return libc ? libc : link->len;
}

static gboolean belongs_to_compiler(const char *name)
{
    const char *const patterns[] = {"crt*.o",     "?crt1.o",           "grcrt1.o",
                                    "clang_rt.*", "lib*san_preinit.o", "libclang_rt.*"};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (g_pattern_match_simple(patterns[i], name))
            return TRUE;
    return FALSE;
}

static void note_inputs(Job *job, const Inputs *inputs)
{
    g_autoptr(GHashTable) noted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < inputs->files->len; i++) {
        const Input *input = PA_AT(inputs->files, Input, i);
        if (input->searched || !input->has_code || input->was_read || input->has_parcel)
            continue;
        /* An assembly source on the same command line has left an object with a random name. */
        g_autofree char *name = g_path_get_basename(input->path);
        gboolean temporary = g_str_has_prefix(input->path, session_folder(job->session)) ||
                             (*input->path == '/' && g_pattern_match_simple("cc??????.o", name));
        const char *subject = temporary ? "an assembly source" : input->path;
        if (!belongs_to_compiler(name) && g_hash_table_add(noted, g_strdup(subject)))
            map_add_note(job->map, subject,
                         "has no probes: it is assembly code, or was compiled without pa-build");
    }
}

gboolean link_describe(Job *job, const Words *link, const Inputs *inputs)
{
    if (!words_find(link, LIST("-lc", "-shared")) || job_is_for_configure(job))
        return FALSE;
    if (job->options->data_dir) {
        g_autofree char *folder = g_canonicalize_filename(job->options->data_dir, job->map->directory);
        job->map->data_dir = g_intern_string(folder);
    }
    parcel_unpack_refusals(inputs->parcels, job->map);
    note_inputs(job, inputs);
    gboolean has_ranges = parcel_unpack_unreached(inputs->parcels, job);
    return has_ranges || job->options->data_dir || job->map->notes->len;
}

/* The runtime looks for this symbol first, so the program's folder wins over those of its libraries, whose
 * constructors run earlier. */
static void add_data_folder(GString *text, const char *folder)
{
    g_autofree char *escaped = g_strescape(folder, NULL);
    g_string_append_printf(
        text,
        "\t.pushsection .rodata\n\t.weak pa_data_dir\n\t.type pa_data_dir,@object\n"
        "pa_data_dir:\n\t.string \"%s\"\n\t.size pa_data_dir,.-pa_data_dir\n\t.popsection\n",
        escaped);
}

gboolean link_add_unit(Job *job, Words *link, GError **error)
{
    /* The linker marks a program's stack as not executable, and its code as fit for control-flow protection,
     * only if every object says so. */
    static const char marks[] =
        "\t.file \"pa-build\"\n"
        "\t.section .note.GNU-stack,\"\",@progbits\n"
        "\t.section .note.gnu.property,\"a\",@note\n"
        "\t.p2align 3\n"
        "\t.long 4, 16, 5\n" /* NT_GNU_PROPERTY_TYPE_0 */
        "\t.asciz \"GNU\"\n"
        "\t.long 0xc0000002, 4, 3, 0\n" /* GNU_PROPERTY_X86_FEATURE_1_AND: IBT, SHSTK */
        "\t.text\n";
    const char *assembly = session_file(job->session, ".s");
    const char *object = session_file(job->session, ".o");
    g_autoptr(GString) text = g_string_new(marks);
    if (job->options->data_dir)
        add_data_folder(text, job->map->data_dir);
    if (!files_write(assembly, text->str, text->len, FALSE, error) || !job_embed(job, assembly, error) ||
        !job_assemble(job, assembly, object, error))
        return FALSE;
    words_insert(link, find_place(link), LIST(object));
    return TRUE;
}

static gboolean refuse_probes(const Inputs *inputs, GError **error)
{
    for (guint i = 0; i < inputs->files->len; i++) {
        const Input *input = PA_AT(inputs->files, Input, i);
        if (input->has_map) {
            g_set_error(error, DRIVER_ERROR, 1,
                        "%s has probes, which need the C library, and this static link leaves it out; "
                        "compile with -ffreestanding, or without pa-build",
                        input->path);
            return FALSE;
        }
    }
    return TRUE;
}

gboolean link_add_runtime(Words *link, const Inputs *inputs, GError **error)
{
    gboolean has_libc = words_find(link, LIST("-lc")) != 0;
    if (is_static(link) && !has_libc)
        return refuse_probes(inputs, error);
    const char *folder = install_library_folder();
    g_autofree char *runtime =
        g_build_filename(folder, is_static(link) ? "libpa-runtime.a" : "libpa-runtime.so", NULL);
    if (access(runtime, R_OK) != 0)
        return files_fail(error, "read the runtime", runtime);
    if (is_static(link)) {
        /* Resolvers run before libc has set up the thread pointer, so the runtime must come first. */
        words_insert(link, find_place(link), LIST("--wrap=__libc_start_main", runtime));
        return TRUE;
    }
    /* The runtime asks for this machine's C library, and a toolchain's own may be older. */
    if (words_find(link, LIST("--sysroot=*")) && !words_find(link, LIST("--sysroot=/")))
        words_insert(link, 1, LIST("--allow-shlib-undefined"));
    /* The runtime then learns of each module as it is relocated, which is before its resolvers run. */
    words_insert(link, find_place(link), LIST("--wrap=pa_register"));
    /* A program with no probes of its own gets the runtime too: its thread-local word then has a place from
     * the start, whatever plugins are loaded later. */
    words_insert(link, find_place(link),
                 LIST("--push-state", "-Bdynamic", "--no-whole-archive",
                      has_libc ? "--no-as-needed" : "--as-needed", runtime, "--pop-state", "-rpath", folder));
    return TRUE;
}
