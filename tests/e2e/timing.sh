#!/usr/bin/env bash
# Times, samples, events, calls and the timeline, against what the programs measure themselves.
source "$(dirname "$0")/../harness/e2e.sh"

# play SCENE: runs that scene of times.c and reports
play() {
    [[ -e probed ]] || pa-build gcc -O2 -fno-unroll-loops runtime/times.c -lm -o probed
    rm -rf pa-data
    ./probed "$1" > probed.out
    pa-report > report.out
}

# total_agrees SCENE PERCENT. A busy machine may stop the program for a time slice between two clocks.
total_agrees() {
    play "$1"
    near "$(loop runtime/times.c "$1" | cells total_s)" "$(< probed.out)" "0.03 + $(< probed.out) * $2 / 100" "$1"
}

test_long_loops_agree_with_their_own_clock() {
    local mark spent
    sed -i 's/round < 200/round < 40/' shares.c
    profile gcc -O2 shares.c -lm
    while read -r mark spent; do
        near "$(loop shares.c "$mark" | cells total_s)" "$spent" "0.02 + 0.02 * $spent" "$mark"
        same "$(loop shares.c "$mark" | cells method)" timed "$mark"
    done < probed.out
}

test_a_short_callee_is_taken_from_both_its_callers() {
    local whole
    sed -i 's/000000; i++/00000 * 4; i++/' callers.c
    profile gcc -O2 callers.c
    whole="$(loop callers.c seldom | cells total_s) + $(loop callers.c often | cells total_s)"
    near "$(rows loops.csv | total self_s)" "$whole" 1e-6
    holds "$(loop callers.c short | cells self_s) > 0.7 * ($whole)"
    same "$(loop callers.c short | cells method)" sampled
    holds "$(parts callers.c short kind=loop | total measured_entries) < 5000"
}

test_sleep_stays_with_the_loop_that_sleeps() {
    total_agrees sleeper 2
    holds "$(loop runtime/times.c sleeper | cells self_s) > 0.8 * 12 * 0.03"
}

test_a_library_call_goes_to_the_short_loop_that_makes_it() {
    total_agrees library 25
}

test_a_loop_that_grows_is_timed_again() {
    total_agrees grows 10
    holds "$(parts runtime/times.c grows kind=loop | total measured_entries) > 64 + 150"
}

test_a_rare_long_entry_holds_what_it_calls() {
    total_agrees seldom_long 10
}

test_recursion_counts_once() {
    total_agrees recursive 2
    holds "$(parts runtime/times.c recursive | total measured_entries) < 10000"
}

test_longjmp_and_coroutines() {
    total_agrees abandoned 5
    total_agrees coroutine 2
    same "$(parts runtime/work.h spin kind=loop | counts)" "2000 30000000"
}

test_a_run_too_short_for_samples_is_modelled_and_still_nests() {
    PA_SAMPLE=none play brief
    same "$(loop runtime/times.c brief_inner | cells method)" modelled
    holds "$(loop runtime/times.c brief_inner | cells self_s) > $(loop runtime/times.c brief_outer | cells self_s)"
    holds "$(loop runtime/times.c brief_outer | cells total_s) > 0.7 * $(loop runtime/times.c brief_inner | cells self_s)"
}

test_time_outside_loops_is_named() {
    echo 'times.c,brief_inner' > ranges.txt
    RUN='./probed brief; ./probed grows' profile --ranges ranges.txt gcc -O2 runtime/times.c -lm
    contains pa-results/listing.txt 'grow (probed)'
}

calls_of() {
    rows calls.csv "caller=$1" "callee=$2" | total calls
}

test_calls_are_exact_and_recursion_counts_once() {
    profile --functions gcc -O2 -fno-inline -fno-optimize-sibling-calls calls.c
    same "$(calls_of left leaf) $(calls_of right leaf) $(calls_of right right)" "300 700 699"
    near "$(rows functions.csv function=right | cells total_s) + $(rows functions.csv function=left | cells total_s)" \
        "$(rows functions.csv function=main | cells total_s)" 0.02
}

test_an_exception_ends_the_calls_that_it_leaves() {
    local compiler
    for compiler in g++ clang++; do
        profile --functions "$compiler" -O2 runtime/throws.cpp
        same "$(calls_of attempt relay) $(calls_of relay fail) $(calls_of main rest)" "100 100 1" "$compiler"
        holds "$(rows functions.csv function=rest | cells total_s) >= 0.299" "$compiler"
        near "$(rows functions.csv function=attempt | cells total_s)" "$(< probed.out)" 0.05 "$compiler"
        holds "$(rows functions.csv function=relay | cells total_s) < $(< probed.out) - 0.09" "$compiler"
    done
}

test_a_tail_call_names_the_true_caller() {
    local flags
    for flags in "gcc -O2" "clang -O2" "gcc -O2 -fPIC -fcf-protection"; do
        # shellcheck disable=SC2086 # several words
        BUILD=--functions unchanged $flags runtime/tails.c
        same "$(calls_of direct last) $(calls_of indirect last) $(calls_of main into_libc)" "300000 100000 300000" "$flags"
        same "$(rows calls.csv callee=last | count) $(rows calls.csv callee=compare | total calls)" "2 1" "$flags"
    done
}

test_the_timeline_agrees_with_the_profile() {
    local spent
    RUN='PA_TRACE=1 ./probed' profile --functions gcc -O2 -fno-inline -fno-optimize-sibling-calls calls.c
    grep '"name": *"leaf"' pa-results/trace.json | grep -o '"dur": *[0-9.]*' | tr -dc '0-9.\n' > lengths
    same "$(wc -l < lengths)" 1000
    spent=$(rows functions.csv function=leaf | cells total_s)
    near "$(awk '{ sum += $1 } END { print sum / 1e6 }' lengths)" "$spent" "0.02 + 0.02 * $spent"
}

run_cases "$@"
