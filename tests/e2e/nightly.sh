#!/usr/bin/env bash
# The steps that the modules share: repeats, failures, releases and baselines.
source "$(dirname "$0")/../harness/e2e.sh"

# nightly GOAL [SETTING]...: on tiny.c, or on the program that PROGRAM names
nightly() {
    printf '%s\n' "CFLAGS = -O3" "check: ${PROGRAM:-tiny}; ./\$< \$(ARGUMENT)" \
        "include $PREFIX/share/pa-profiling/mk/pa-profiling.mk" > Makefile
    make PA_PROFILING=1 "$@"
}

test_repeats_and_events_reach_the_runs() {
    nightly pa-report PA_REPEAT=3 PA_EVENTS=perf::TASK-CLOCK
    same "$(echo pa-data/*)" "pa-data/run-1 pa-data/run-2 pa-data/run-3"
    same "$(parts tiny.c first kind=loop | counts)" "3 300"
    contains pa-results/parts.csv perf::TASK-CLOCK
    exits 2 nightly pa-report PA_REPEAT=many
    contains stderr "PA_REPEAT is 'many'"
}

test_a_release_is_filed_once() {
    nightly pa-archive PA_RELEASE=4.1
    same "$(cd pa-archive && echo 4.1/*)" "4.1/decisions.txt 4.1/listing.txt 4.1/profile.xml"
    contains pa-archive/4.1/listing.txt 4.1
    cp pa-archive/4.1/profile.xml filed.xml
    exits 2 nightly pa-archive PA_RELEASE=4.1
    contains stderr "never overwritten"
    cmp filed.xml pa-archive/4.1/profile.xml
    exits 2 nightly pa-archive PA_RELEASE=../4.2
    contains stderr slash
}

test_after_a_failure_there_is_a_report_but_no_release() {
    exits 2 nightly pa-archive PA_RELEASE=4.1 ARGUMENT=fail
    contains stderr "4.1 was not filed"
    same "$(parts tiny.c first kind=loop | counts)" "1 100"
    [[ ! -e pa-archive/4.1 ]]
}

test_a_baseline_gates_lost_vectorization() {
    PROGRAM=vector
    nightly pa-archive PA_RELEASE=4.1
    nightly pa-report PA_BASELINE=4.1 PA_FAIL_ON=vectorization
    rm vector
    exits 2 nightly pa-report PA_BASELINE=pa-archive/4.1/profile.xml PA_FAIL_ON=vectorization CFLAGS=-O1
    contains stdout "vector.c:$(line vector.c scale)"
    contains stderr "Error 1"
    exits 2 nightly pa-report PA_BASELINE=4.0
    contains stderr "PA_BASELINE is '4.0'"
}

run_cases "$@"
