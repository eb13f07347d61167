/* A file past its limit is refused before it is read. The files are sparse. */
#include "assembly/text.h"
#include "outline/outline.h"
#include "remarks/remarks.h"
#include "tests/harness/unit.h"

#include <string.h>
#include <unistd.h>

static void assert_refused(gboolean done, GError **error)
{
    CU_ASSERT(!done && *error && strstr((*error)->message, "larger than the limit of 2 GiB"));
    g_clear_error(error);
}

static void what_a_compiler_wrote_has_a_limit(void)
{
    g_autofree char *path = NULL;
    int file = g_file_open_tmp(NULL, &path, NULL);
    CU_ASSERT_FATAL(ftruncate(file, (off_t)G_MAXINT + 1) == 0);
    g_autoptr(Paths) paths = paths_new(".");
    g_autoptr(Outline) outline = outline_new();
    g_autoptr(GArray) remarks = g_array_new(FALSE, TRUE, sizeof(Remark));
    GError *error = NULL;
    assert_refused(text_read(path, &error) != NULL, &error);
    assert_refused(outline_read_gcc(outline, path, paths, &error), &error);
    assert_refused(outline_read_llvm(outline, path, paths, &error), &error);
    assert_refused(remarks_read_gcc(remarks, path, paths, &error), &error);
    assert_refused(remarks_read_llvm(remarks, path, paths, &error), &error);
    close(file);
    unlink(path);
}

UNIT_TESTS(UNIT_TEST(what_a_compiler_wrote_has_a_limit));
