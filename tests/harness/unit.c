/* The main of every unit test: runs the cases that the arguments name, or all, and prints TAP. */
#include "tests/harness/unit.h"

#include <glib.h>
#include <stdio.h>

/* A case that asserts nothing fails. */
static gboolean run_case(CU_pSuite suite, const CU_TestInfo *info, int number)
{
    CU_ErrorCode code = CU_run_test(suite, CU_add_test(suite, info->pName, info->pTestFunc));
    gboolean asserted = CU_get_number_of_asserts() > 0;
    gboolean passed = code == CUE_SUCCESS && asserted && CU_get_number_of_failures() == 0;

    printf("%s %d - %s\n", passed ? "ok" : "not ok", number, info->pName);
    if (!asserted)
        printf("# no assertion ran\n");
    for (const CU_FailureRecord *failure = CU_get_failure_list(); failure; failure = failure->pNext)
        printf("# %s:%u: %s\n", failure->strFileName, failure->uiLineNumber, failure->strCondition);
    fflush(stdout);
    return passed;
}

int main(int argc, char **argv)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    if (CU_initialize_registry() != CUE_SUCCESS)
        return 1;

    CU_pSuite suite = CU_add_suite(argv[0], NULL, NULL);
    int count = 0;
    int failed = 0;
    for (const CU_TestInfo *info = unit_tests; info->pName; info++) {
        if (argc == 1 || g_strv_contains((const char *const *)argv + 1, info->pName))
            failed += !run_case(suite, info, ++count);
    }
    printf("1..%d\n", count);
    CU_cleanup_registry();
    return failed || !count;
}
