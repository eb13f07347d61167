## One line for each test file, in any order.
e2e_tests += tests/e2e/harness.sh
unit_tests += tests/unit/text
unit_tests += tests/unit/flow
unit_tests += tests/unit/annotate
unit_tests += tests/unit/chart
unit_tests += tests/unit/ranges tests/unit/paths
e2e_tests += tests/e2e/outline.sh tests/e2e/remarks.sh
unit_tests += tests/unit/archive
unit_tests += tests/unit/assemble
unit_tests += tests/unit/costs
unit_tests += tests/unit/record
unit_tests += tests/unit/account
e2e_tests += tests/e2e/wrapper_commands.sh
e2e_tests += tests/e2e/wrapper_links.sh
