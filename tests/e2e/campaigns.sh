#!/usr/bin/env bash
# A slice of each campaign that needs nothing from outside. docs/safety.md tells how to run them whole.
source "$(dirname "$0")/../harness/e2e.sh"

PATH=$BUILD_DIR/tests/campaigns:$PATH

test_random_programs_print_the_same() {
    "$SOURCE_DIR"/tests/campaigns/csmith 1 12
    holds "$(grep -c ^ok csmith-campaign/log) >= 6" "programs that ran"
}

test_counts_agree_with_single_stepping() {
    "$SOURCE_DIR"/tests/campaigns/oracle 5 9
    same "$(grep -c ^ok oracle-campaign/log)" 5 "programs that ran"
}

run_cases "$@"
