/* The ranges file in its spellings, what is refused, and matching. */
#include "ranges/ranges.h"
#include "format/fields.h"
#include "tests/harness/unit.h"

#include <glib/gstdio.h>

/* The ranges as "file|module|first|last|mode;" each, or the error without the file's name. */
static char *read_bytes(const char *text, gssize size)
{
    g_autofree char *path = NULL;
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(PaRange));
    g_autoptr(GError) error = NULL;
    GString *result = g_string_new(NULL);

    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_file_set_contents_full(path, text, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    if (!ranges_read(ranges, path, &error))
        g_string_append(result, error->message + strlen(path));
    for (guint i = 0; !error && i < ranges->len; i++) {
        const PaRange *range = PA_AT(ranges, PaRange, i);
        g_string_append_printf(result, "%s|%s|%u|%u|%u;", range->file, range->module, range->first_line,
                               range->last_line, range->mode);
    }
    g_unlink(path);
    return g_string_free(result, FALSE);
}

static void expect(const char *text, const char *wanted)
{
    g_autofree char *got = read_bytes(text, -1);
    gboolean right = *wanted == ':' ? g_str_has_prefix(got, wanted) : strcmp(got, wanted) == 0;

    if (!right)
        g_print("# got %s, wanted %s\n", got, wanted);
    CU_ASSERT(right);
}

static void spellings_agree(void)
{
    static const char *const spellings[] = {
        "a.c,f,4,7",
        "a.c;f;4;7;;\r\n;;;\r\n",
        "a.c\t\tf\t4\t7\r",
        "  a.c   f 4 , 7  # hot\n",
        "\"a.c\",\"f\",\"4\",\"7\"\n",
        "'a.c' 'f' 4.0 7.0\n",
        "\ufeff# caf\xe9\n\nfile,module,first line,last line\na.c,f,4,7\n",
        "sep=;\nFile Module First Last\n\"# one, two\",,,\na.c;f;4;7\n",
        "\u201ca.c\u201d,\u00a0f\u00a0,4,7\u200b\n",
    };

    for (guint i = 0; i < G_N_ELEMENTS(spellings); i++)
        expect(spellings[i], "a.c|f|4|7|0;");
    expect("a.c\n*.cpp,f\n*,g,3\nb.c,,4,7\nb.c\t\t4\t7\n",
           "a.c|*|0|0|0;*.cpp|f|0|0|0;*|g|3|0|0;b.c|*|4|7|0;b.c|*|4|7|0;");
    expect("my dir/a.c,f,4,7\n\"my dir/a \"\"b\"\".c\" f\n", "my dir/a.c|f|4|7|0;my dir/a \"b\".c|f|0|0|0;");
    expect("# nothing\n", "");
}

static void a_mode_holds_until_the_next(void)
{
    expect("*Main-Loop-Only,,,\na.c\nb.c\n\"*mod-loop-only\"\nc.c\n* all\nd.c\n",
           "a.c|*|0|0|2;b.c|*|0|0|2;c.c|*|0|0|3;d.c|*|0|0|0;");
    expect("*entire-loop-only\n*entire-only\n*entity-loop-only\n*entity-only\n*entry\u2013only\na.c\n",
           "a.c|*|0|0|1;");
}

static void mistakes_are_named(void)
{
    expect("a.c\n*mian-loop-only\n", ":2: '*mian-loop-only' is no mode");
    expect("*all a.c\n", ":1: the mode '*all' must stand");
    expect("\r\n\r\na.c,f,x,7\r\n", ":3: the first line, 'x',");
    expect("a.c,f,four,seven", ":1: the first line, 'four',");
    expect("a.c,f,4,99999999999", ":1: the last line");
    expect("a.c,f,0,7", ":1: the first line, '0',");
    expect("a.c,f,1.000,2.000", ":1: the first line, '1.000',");
    expect("a.c,f,7,4", ":1: the last line, 4, comes before");
    expect("a.c,4,7", ":1: the module, '4',");
    expect("a.c:4-7", ":1: 'a.c:4-7' has a line");
    expect("a.c b.c", ":1: the module, 'b.c',");
    expect("Hot loops\nfile,module,first,last\n", ":2: the text above this header");
    expect("last,first,module,file\n7,4,f,a.c\n", ":2: the module");
    expect("a.c,f,4,7,9", ":1: there are 5 fields");
    expect(",f,4,7", ":1: the file is missing");
    expect("\"a.c,f", ":1: a quote is not closed");

    g_autofree char *wide = read_bytes("\xff\xfe"
                                       "a\0.\0c\0",
                                       8);
    CU_ASSERT_PTR_NOT_NULL(strstr(wide, "save it as UTF-8"));
}

static void limits_are_kept(void)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i <= RANGES_MOST; i++)
        g_string_append(text, "a.c\n");
    expect(text->str, ":10001: there are more ranges");
    g_autofree char *large = g_strnfill(FIELDS_MOST_BYTES + 1, '#');
    expect(large, ": is larger than");
}

static gboolean names_file(const char *file)
{
    return ranges_match_file(&(PaRange){.file = file}, "/top/src/kernels/sum[1].cpp");
}

static gboolean names_module(const char *wanted, const char *name, const char *module, gboolean any_case)
{
    return ranges_match_module(&(PaRange){.module = wanted}, name, module, any_case);
}

static void files_match_by_suffix_or_glob(void)
{
    CU_ASSERT(names_file("sum[1].cpp") && names_file("./kernels/sum[1].cpp") && names_file("../src/*/*.cpp"));
    CU_ASSERT(names_file("*") && names_file("kernels\\*.cpp") && names_file("/top/**.cpp"));
    CU_ASSERT(!names_file("m[1].cpp") && !names_file("els/*.cpp") && !names_file("src/*.cpp"));
    CU_ASSERT(!names_file("/src/kernels/*.cpp") && !names_file("*.c"));
}

static void modules_match_by_component(void)
{
    CU_ASSERT(names_module("fold", "n::Grid::fold", "", FALSE) &&
              names_module("Grid::fold()", "n::Grid::fold", "", FALSE));
    CU_ASSERT(names_module("f", "f::{lambda}", "", FALSE) &&
              names_module("operator()", "G::operator()", "", FALSE));
    CU_ASSERT(names_module("GRIDS", "inner", "grids::relax", TRUE) &&
              names_module("Relax", "relax", "grids", TRUE));
    CU_ASSERT(!names_module("Fold", "fold", "", FALSE) && !names_module("old", "G::fold", "", FALSE));
    CU_ASSERT(!names_module("fol", "fold", "", FALSE));
}

UNIT_TESTS(UNIT_TEST(spellings_agree), UNIT_TEST(a_mode_holds_until_the_next), UNIT_TEST(mistakes_are_named),
           UNIT_TEST(limits_are_kept), UNIT_TEST(files_match_by_suffix_or_glob),
           UNIT_TEST(modules_match_by_component));
