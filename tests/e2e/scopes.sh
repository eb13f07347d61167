#!/usr/bin/env bash
# Named scopes, groups and pauses.
source "$(dirname "$0")/../harness/e2e.sh"

flags=(-O2 -fno-unroll-loops -pthread -Wall -Wextra -Wshadow -Werror "-I$PREFIX/include")

scope() {
    rows functions.csv "function=$1" | cells "$2"
}

test_a_scope_closes_on_every_way_out() {
    local compiler
    for compiler in gcc clang "g++ -x c++" "clang++ -x c++"; do
        # shellcheck disable=SC2086 # several words
        RUN='./probed exits' profile $compiler "${flags[@]}" runtime/scopes.c
        same "$(scope early calls)" 3 "$compiler"
        holds "$(scope early total_s) < 0.1 && $(scope after total_s) >= 0.199" "$compiler"
    done
}

test_scopes_nest_with_loops_and_functions() {
    RUN='./probed nests' unchanged gcc "${flags[@]}" runtime/scopes.c
    same "$(scope phase calls) $(scope solve/step calls) $(scope io/write calls)" "1 20 21"
    holds "$(scope phase total_s) >= $(loop runtime/scopes.c steps | cells total_s)"
    holds "$(loop runtime/scopes.c steps | cells total_s) >= $(scope solve/step total_s)"
    holds "$(scope io/write total_s) >= 0.02"
    grep -q '^phase;[^;]*scopes.c:[0-9]*;solve/step;[^;]*work.h:[0-9]* ' pa-results/stacks.folded ||
        fail "$(< pa-results/stacks.folded)"
    RUN='./probed nests' profile --functions gcc "${flags[@]}" runtime/scopes.c
    holds "$(scope main total_s) >= $(scope phase total_s) && $(scope phase total_s) >= 0.02"
    holds "$(scope begin_phase total_s) < $(scope phase total_s) / 2"
}

test_groups_are_switched_from_the_environment() {
    RUN='PA_GROUPS=-solve,-phase ./probed nests' profile gcc "${flags[@]}" runtime/scopes.c
    same "$(rows functions.csv | distinct function)" io/write
    RUN='PA_GROUPS="solve, phase" ./probed nests' profile gcc -static "${flags[@]}" runtime/scopes.c
    same "$(scope phase calls) $(scope solve/step calls) $(scope io/write calls)" "1 20 1"
}

test_a_pause_leaves_out_the_counts_and_time_of_all_threads() {
    RUN='./probed pauses' profile --functions gcc "${flags[@]}" runtime/scopes.c
    same "$(parts runtime/work.h spin kind=loop | counts)" "2000 20000"
    same "$(rows calls.csv 'callee~spin*' | total calls)" 2000
    holds "$(scope main total_s) < 0.15"
}

test_a_full_timeline_drops_its_shortest_events() {
    RUN='PA_TRACE=1 PA_TRACE_MB=1 ./probed floods' profile gcc "${flags[@]}" runtime/scopes.c
    holds "$(du -k pa-data/*.run | cut -f 1) < 1100"
    same "$(grep -c '"name": *"long"' pa-results/trace.json) $(scope short calls)" "20 200000"
    holds "$(grep -c '"name": *"short"' pa-results/trace.json || true) < 50000"
    contains pa-results/listing.txt "the size limit kept"
}

test_a_stop_with_no_start_is_named() {
    pa-build gcc "${flags[@]}" runtime/scopes.c -o probed
    exits 0 ./probed stray
    contains stderr "has not started: nothing"
}

test_fortran() {
    unchanged gfortran -O2 runtime/scopes.f90 "-L$PREFIX/lib" -lpa-profiling
    same "$(scope solve calls) $(parts runtime/scopes.f90 inner kind=loop | total entries)" "3 3"
    profile gfortran -O2 runtime/scopes.f90
    holds "$(scope solve total_s) >= $(loop runtime/scopes.f90 inner | cells total_s)"
}

run_cases "$@"
