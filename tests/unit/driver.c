/* What the end-to-end tests of pa-build cannot provoke. */
#include "driver/parcel.h"
#include "tests/harness/unit.h"

#include <signal.h>
#include <string.h>

static gboolean die(gpointer data G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return raise(SIGKILL) == 0;
}

static gboolean complain(gpointer data, GError **error)
{
    g_set_error_literal(error, DRIVER_ERROR, 1, data);
    return FALSE;
}

static void a_call_that_dies_or_fails_is_survived(void)
{
    g_autoptr(Session) session = session_new(FALSE, NULL);
    g_autoptr(GError) death = NULL;
    g_autoptr(GError) complaint = NULL;
    CU_ASSERT_FALSE(session_call(session, die, NULL, &death));
    CU_ASSERT(death && death->domain == SESSION_CHILD_ERROR && strstr(death->message, "Killed"));
    CU_ASSERT_FALSE(session_call(session, complain, "no luck", &complaint));
    CU_ASSERT(complaint && complaint->domain == DRIVER_ERROR && g_str_equal(complaint->message, "no luck"));
}

static void a_command_too_long_for_the_kernel_goes_into_a_response_file(void)
{
    enum { LONGEST_ARGUMENT = 128 * 1024 };
    g_autoptr(Session) session = session_new(FALSE, NULL);
    g_autofree char *name = g_strnfill(LONGEST_ARGUMENT + 1, 'x');
    g_autoptr(Words) command = words_new(LIST("c++filt", name));
    Streams streams = {.output = session_file(session, ".txt")};
    g_autofree char *echo = NULL;
    CU_ASSERT(session_run(session, command, &streams, NULL));
    CU_ASSERT(g_file_get_contents(streams.output, &echo, NULL, NULL) && g_str_equal(g_strchomp(echo), name));
}

static void torn_parcels_are_passed_over(void)
{
    g_autoptr(PaMap) compiled = map_new();
    compiled->source = "/src/boot.c";
    g_autoptr(GString) whole = parcel_pack_refusal(&(Job){.map = compiled}, "why");
    g_autoptr(GString) bytes = g_string_new_len(whole->str, (gssize)whole->len / 2);
    g_string_append_c(bytes, '\0');
    g_string_append(bytes, whole->str);
    g_string_append_len(bytes, whole->str, (gssize)whole->len - 1);

    g_autoptr(GString) parcels = g_string_new(NULL);
    g_autoptr(PaMap) linked = map_new();
    CU_ASSERT(parcel_gather(parcels, bytes->str, bytes->len));
    parcel_unpack_refusals(parcels, linked);
    CU_ASSERT(linked->notes->len == 1 && g_str_equal(PA_AT(linked->notes, PaNote, 0)->subject, "boot.c"));
}

UNIT_TESTS(UNIT_TEST(a_call_that_dies_or_fails_is_survived),
           UNIT_TEST(a_command_too_long_for_the_kernel_goes_into_a_response_file),
           UNIT_TEST(torn_parcels_are_passed_over));
