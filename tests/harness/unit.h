/* What a unit test includes. It lists its cases with UNIT_TESTS, and unit.c runs them and prints TAP. */
#ifndef PA_TESTS_UNIT_H
#define PA_TESTS_UNIT_H

#include <CUnit/CUnit.h>

/* Ends with CU_TEST_INFO_NULL. */
extern const CU_TestInfo unit_tests[];

/* UNIT_TESTS(UNIT_TEST(first), UNIT_TEST(second)); */
#define UNIT_TESTS(...) const CU_TestInfo unit_tests[] = {__VA_ARGS__, CU_TEST_INFO_NULL}
// clang-format off
#define UNIT_TEST(function) {#function, function}
// clang-format on

#endif
