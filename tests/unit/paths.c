/* One spelling for each source file, and one name for each symbol. */
#include "outline/paths.h"
#include "outline/names.h"
#include "tests/harness/unit.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

static void spellings_of_a_file_agree(void)
{
    g_autofree char *made = g_dir_make_tmp(NULL, NULL);
    g_autofree char *top = realpath(made, NULL);
    g_autofree char *build = g_build_filename(top, "build", NULL);
    g_autofree char *file = g_build_filename(top, "a.inc", NULL);
    g_autofree char *link = g_build_filename(top, "link.inc", NULL);
    g_autofree char *misplaced = g_build_filename(build, "a.inc", NULL);
    g_autofree char *map = g_strconcat(top, "=/usr/src/mapped", NULL);
    g_autoptr(Paths) paths = paths_new(build);

    CU_ASSERT_FATAL(g_mkdir(build, 0700) == 0 && g_file_set_contents(file, "", 0, NULL) &&
                    symlink(file, link) == 0);
    paths_add_prefix_map(paths, map);
    CU_ASSERT_PTR_EQUAL(paths_resolve(paths, "../link.inc"), g_intern_string(file));
    CU_ASSERT_STRING_EQUAL(paths_resolve(paths, "/usr/src/mapped/build/../a.inc"), file);
    CU_ASSERT_STRING_EQUAL(paths_resolve(paths, "/usr/src/mapped2/a.inc"), "/usr/src/mapped2/a.inc");
    CU_ASSERT_STRING_EQUAL(paths_resolve(paths, "/usr/src/mapped/build/gone.y"),
                           paths_resolve_unmapped(paths, "gone.y"));
    CU_ASSERT_STRING_EQUAL(paths_resolve(paths, "a.inc"), misplaced);
    CU_ASSERT_STRING_EQUAL(paths_resolve_unmapped(paths, "/usr/src/mapped/a.inc"), file);
    paths_add_include(paths, "..");
    CU_ASSERT_STRING_EQUAL(paths_resolve_unmapped(paths, "a.inc"), file);
    CU_ASSERT_STRING_EQUAL(paths_resolve(paths, "/usr/src/mapped/build/a.inc"), file);
    CU_ASSERT(g_unlink(link) == 0 && g_unlink(file) == 0 && g_rmdir(build) == 0 && g_rmdir(top) == 0);
}

static void symbols_read_as_in_the_source(void)
{
    CU_ASSERT_STRING_EQUAL(names_from_symbol("relax_.part.0", FALSE), "relax_");
    CU_ASSERT_STRING_EQUAL(names_from_symbol("sub1_._omp_fn.0", TRUE), "sub1");
    CU_ASSERT_STRING_EQUAL(names_from_symbol("master.0.solve_", TRUE), "solve");
    CU_ASSERT_STRING_EQUAL(names_from_symbol("__grids_MOD_relax", TRUE), "relax");
    CU_ASSERT_STRING_EQUAL(names_from_symbol("_QMheatFstepPinner", TRUE), "inner");
    CU_ASSERT_STRING_EQUAL(names_module("_QMheatFstepPinner"), "heat::step");
    CU_ASSERT_STRING_EQUAL(names_module("__grids_MOD_relax"), "grids");
    CU_ASSERT_STRING_EQUAL(names_from_symbol("_ZNK1N1G4foldIiEET_RKSt6vectorIS2_SaIS2_EE.isra.0", FALSE),
                           "N::G::fold");
    CU_ASSERT_STRING_EQUAL(names_from_symbol("_ZN12_GLOBAL__N_11GD2Ev", FALSE), "G::~G");
    CU_ASSERT_STRING_EQUAL(names_from_symbol("_ZNSaIcEC2Ev", FALSE), "std::allocator::allocator");
    CU_ASSERT_STRING_EQUAL(names_from_symbol("_Z9short", FALSE), "_Z9short");
}

UNIT_TESTS(UNIT_TEST(spellings_of_a_file_agree), UNIT_TEST(symbols_read_as_in_the_source));
