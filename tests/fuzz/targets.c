/* libFuzzer's way into each parser. FUZZ_TARGET names one, and FUZZ_FILE the file that takes each input. What
 * a reader of pa-report accepts is made into a model too. The script `run` lays out the files. */
#include "assemble/load.h"
#include "code/decode.h"
#include "code/unit.h"
#include "input/costs.h"
#include "input/tables.h"
#include "ranges/ranges.h"
#include "remarks/remarks.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void read_assembly(const char *path, GError **error)
{
    g_autoptr(CodeUnit) unit = code_unit_read(path, error);
    for (guint i = 0; unit && i < unit->bodies->len; i++)
        cfi_free(cfi_new(unit->text, PA_AT(unit->bodies, Body, i)));
    if (unit)
        g_string_free(decode_label_text(unit->text, unit->bodies), TRUE);
}

static void read_outline(const char *path, GError **error)
{
    g_autoptr(Paths) paths = paths_new(".");
    g_autoptr(Outline) outline = outline_new(), copy = outline_new();
    if (!(g_str_has_suffix(path, ".ll") ? outline_read_llvm : outline_read_gcc)(outline, path, paths, error))
        return;
    g_autoptr(GBytes) bytes = outline_encode(outline);
    outline_decode(copy, bytes, error);
}

static void read_remarks(const char *path, GError **error)
{
    g_autoptr(Paths) paths = paths_new(".");
    g_autoptr(GArray) remarks = g_array_new(FALSE, TRUE, sizeof(Remark));
    (g_str_has_suffix(path, ".yaml") ? remarks_read_llvm : remarks_read_gcc)(remarks, path, paths, error);
}

static void read_ranges(const char *path, GError **error)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, TRUE, sizeof(PaRange));
    if (!ranges_read(ranges, path, error))
        return;
    for (guint i = 0; i < ranges->len; i++)
        if (ranges_match_file(PA_AT(ranges, PaRange, i), "/src/solver/a.f90"))
            ranges_match_module(PA_AT(ranges, PaRange, i), "Grid::fold", "mesh::host", i % 2 != 0);
}

static void read_table(const char *path, GError **error)
{
    g_autoptr(Profile) profile = profile_new();
    if (!tables_choose(profile, path, FALSE, error))
        return;
    g_autoptr(Costs) costs = costs_parse(PA_AT(profile->tables, ProfileTable, 0), error);
    if (costs)
        costs_lookup(costs, g_intern_string("add"), g_intern_string("r64,imm"));
}

static void read_profile(const char *path, GError **error)
{
    LoadOptions options = {.table = "./table.csv", .no_source = TRUE};
    g_autoptr(Profile) profile = load_profile((const char *const[]){path, NULL}, &options, error);
    g_autoptr(Model) model = profile ? assemble_model(profile, error) : NULL;
    if (model)
        load_check_filled(model, path, error);
}

static void read_folder(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    read_profile(folder, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const struct {
        const char *pattern;
        void (*read)(const char *path, GError **error);
    } targets[] = {{"assembly", read_assembly}, {"*-dump", read_outline}, {"*-remarks", read_remarks},
                   {"ranges", read_ranges},     {"table", read_table},    {"archive", read_profile},
                   {"map", read_folder},        {"data", read_folder}};
    const char *name = g_getenv("FUZZ_TARGET"), *path = g_getenv("FUZZ_FILE");
    FILE *file = name && path ? fopen(path, "wb") : NULL;
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file))
        abort();
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    for (gsize i = 0; i < G_N_ELEMENTS(targets); i++) {
        g_autoptr(GError) error = NULL;
        if (g_pattern_match_simple(targets[i].pattern, name)) {
            targets[i].read(path, &error);
            return 0;
        }
    }
    abort();
}
