#include "archive/archive.h"
#include "input/sources.h"
#include "tests/harness/fixture.h"
#include "tests/harness/unit.h"

#include <glib/gstdio.h>
#include <string.h>

static char *write_text(const Profile *profile)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, ARCHIVE_NAME, NULL);
    char *text = NULL;
    CU_ASSERT(archive_write(profile, folder, NULL) && g_file_get_contents(path, &text, NULL, NULL));
    g_unlink(path);
    g_rmdir(folder);
    return text;
}

static Profile *read_text(const char *text, gssize length, GError **error)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_file_set_contents_full(path, text, length, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    Profile *profile = archive_read(path, error);
    g_unlink(path);
    return profile;
}

static Profile *odd_profile(void)
{
    Profile *profile = fixture_profile("\n\tx <&>\"' \\x41 ]]> \xc3\xa9\n\n \n");
    PaMap *map = fixture_unit(profile, G_MAXUINT64, "/p/caf\xe9 &amp; \x01\r\n\t\\.c");
    fixture_function(map, "f", -1);
    gint part = fixture_part(map, fixture_loop(map, 0, 1, 2, -1), -1);
    fixture_instruction(map, part, -1, "", 0);
    PaThread *thread = fixture_thread(fixture_process(profile, 1, 0), 0);
    fixture_run(thread, (FixtureRun){map->id, part, 0, 7, G_MAXUINT64, 3});
    fixture_run(thread, (FixtureRun){map->id, part, 0, 7, G_MAXUINT64, 0});
    return profile;
}

static GBytes *encode(const Profile *profile)
{
    GByteArray *bytes = g_byte_array_new();
    record_encode(&profile_type, profile, bytes);
    return g_byte_array_free_to_bytes(bytes);
}

static void any_bytes_come_back(void)
{
    g_autoptr(Profile) profile = odd_profile();
    g_autofree char *text = write_text(profile);
    g_autoptr(Profile) again = read_text(text, -1, NULL);
    CU_ASSERT_FATAL(again != NULL);
    g_autoptr(GBytes) before = encode(profile);
    g_autoptr(GBytes) after = encode(again);
    CU_ASSERT(g_bytes_equal(before, after));
}

static void an_archive_cut_anywhere_is_refused(void)
{
    g_autoptr(Profile) profile = odd_profile();
    g_autofree char *text = write_text(profile);
    for (gsize length = 0; length < strlen(text) - 1; length++)
        CU_ASSERT_PTR_NULL(read_text(text, length, NULL));
}

static void unknown_fields_are_skipped_and_missing_ones_default(void)
{
    g_autoptr(Profile) profile =
        read_text("<profile version='1' novel='x'><novel><map/></novel>\r\n<process pid='4'><thread>"
                  "<nodes columns='novel ns'>\r\nx\t5\r\ny\t\r\n  </nodes></thread></process></profile>",
                  -1, NULL);
    CU_ASSERT_FATAL(profile && profile->maps->len == 0 && profile->processes->len == 1);
    const PaProcess *process = PA_AT(profile->processes, PaProcess, 0);
    const GArray *nodes = PA_AT(process->threads, PaThread, 0)->nodes;
    CU_ASSERT(process->pid == 4 && process->rank == -1 && !*process->test);
    CU_ASSERT(nodes->len == 2 && PA_AT(nodes, PaNode, 1)->ns == 5 && PA_AT(nodes, PaNode, 1)->parent == -1);
}

static void bad_archives_are_refused_with_the_cause(void)
{
    static const char *const cases[][2] = {
        {"<profile version='99'/>", "version 99"},
        {"<html/>", "not an archive"},
        {"plain text", "not an archive"},
        {"<!DOCTYPE profile [<!ENTITY a 'b'>]><profile version='1' release='&a;'/>", "DOCTYPE"},
        {"<profile version='1'>\n<process pid='-4'/></profile>", ":2: '-4' is no value for 'pid'"},
        {"<profile version='1' date='18446744073709551616'/>", "no value"},
        {"<profile version='1' release='\\'/>", "no value"},
        {"<profile version='1'><notes columns='subject reason'>\na\n</notes></profile>", "too few"},
        {"<profile version='1'><map><part loop='0'/></map></profile>", "'loop' of a part is out of range"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Profile) profile = read_text(cases[i][0], -1, &error);
        CU_ASSERT(!profile && strstr(error->message, cases[i][1]));
    }
}

static void lines_are_split_as_compilers_count_them(void)
{
    static const char text[] = "\xef\xbb\xbf"
                               "a\r\ncaf\xe9\r\xc3\xa9\f\n\nz\0z";
    static const char *const wanted[] = {"a", "caf\xc3\xa9", "\xc3\xa9 ", "", "z z"};
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(ProfileLine));
    sources_split_lines(lines, text, sizeof text - 1);
    CU_ASSERT_FATAL(lines->len == G_N_ELEMENTS(wanted));
    for (guint i = 0; i < lines->len; i++)
        CU_ASSERT_STRING_EQUAL(PA_AT(lines, ProfileLine, i)->text, wanted[i]);
}

UNIT_TESTS(UNIT_TEST(any_bytes_come_back), UNIT_TEST(an_archive_cut_anywhere_is_refused),
           UNIT_TEST(unknown_fields_are_skipped_and_missing_ones_default),
           UNIT_TEST(bad_archives_are_refused_with_the_cause),
           UNIT_TEST(lines_are_split_as_compilers_count_them));
