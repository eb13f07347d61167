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

# A loop named after one unrolled in it, folded copies, a copy before a tangle, a lost peel, two copies in one block,
# a hoisted load, a tangle whose trips are not its header's, a hoisted inner loop, a body in the head, a shared peel.
test_iterations_are_right_in_code_that_misleads() {
    local seed
    for seed in 281 343 365 440 442 483 117 4143 4173 4252; do
        "$SOURCE_DIR"/tests/campaigns/oracle "$seed" "$seed"
    done
    same "$(grep -c ^ok oracle-campaign/log)" 10 "programs that ran"
}

run_cases "$@"
