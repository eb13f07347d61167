#!/usr/bin/env bash
# Who gets the time at the borders of a short loop, in programs whose true split is known.
source "$(dirname "$0")/../harness/e2e.sh"

# takes BORDER MARK: under each compiler the marked loop has most of the run, and no time is lost
takes() {
    local compiler
    for compiler in gcc clang; do
        rm -rf pa-data
        RUN="./probed $1" profile "$compiler" -O2 borders.c
        holds "$(loop borders.c "$2" | cells self_pct) > 70" "$compiler: the share of @$2"
        near "$(rows loops.csv | total self_s) + $(rows outside.csv | total self_s)" \
            "$(rows processes.csv | total run_s)" 1e-6
    done
}

test_a_guard_counts_for_its_loop_and_for_no_part() {
    takes guard guard
    local self setup
    read -r self setup < <(loop borders.c guard | cells self_s setup_s)
    holds "$setup > $self / 2"
    near "$(parts borders.c guard entries~'[1-9]*' | total self_s) + $setup" "$self" 1e-6
    holds "$(loop borders.c around-guard | cells total_s) >= $self"
    contains pa-results/listing.txt "set-up"
    contains "pa-results/loop-$(loop borders.c guard | cells id).html" "Guards and set-up code"
}

test_the_first_clause_counts_for_its_loop() {
    takes clause clause
}

test_a_guard_outside_all_parts_counts_for_its_loop() {
    takes callee callee
    holds "$(loop borders.c caller | cells total_s) >= $(loop borders.c callee | cells self_s)"
}

test_a_slow_instruction_before_a_guard_stays_with_its_own_loop() {
    takes before slow-outer
}

test_a_wrongly_predicted_end_counts_for_the_loop_that_ends() {
    RUN='./probed random' profile gcc -O2 borders.c
    holds "$(loop borders.c unpredictable | cells self_s) > $(loop borders.c steady | cells self_s)"
}

test_the_guard_of_a_loop_that_is_never_entered_stays_with_the_loop_around() {
    takes idle around-idle
}

test_a_loop_that_runs_only_as_its_fallback_is_sampled() {
    takes fallback fallback
    same "$(loop borders.c fallback | cells method)" sampled
}

test_processes_shorter_than_a_tick_are_sampled_together() {
    RUN='seq 300 | xargs -n 1 ./probed brief' profile gcc -O2 borders.c
    same "$(loop borders.c brief | cells method)" sampled
    holds "$(loop borders.c brief | cells self_s) > 0.8 * $(loop borders.c around-brief | cells total_s)"
}

# stops PROGRAM: the lines at which a debugger stops
stops() {
    objdump --dwarf=decodedline "$1" | awk '$1 ~ /\.c$/ && $NF == "x" { print $2 }' | sort -nu | xargs
}

test_probes_have_the_line_of_their_loop_and_add_no_statement() {
    local compiler
    cat > scan.c <<'END'
int scan(const int *from, int count, int *to)
{
    int at = 0;
    for (; at < count; at++) {
        if (from[at] < 0 && from[at + 1] < 0)
            break;
    }
    to[0] = at;
    to[1] = from[at];
    return 3 * at;
}
END
    for compiler in gcc clang; do
        "$compiler" -O2 -g -c scan.c -o plain.o
        pa-build "$compiler" -O2 -g -c scan.c -o probed.o
        objdump -d probed.o | awk '/\tjs / { print $1 }' | addr2line -s -e probed.o | sed 's/ .*//' > lines
        holds "$(count < lines) >= 2"
        same "$(grep -cvx 'scan.c:[4-6]' lines || true)" 0 "$compiler: probes outside the loop's lines"
        same "$(stops probed.o)" "$(stops plain.o)"
    done
}

test_a_probe_may_stand_before_the_first_line_of_a_header() {
    local compiler
    echo 'static inline void drain(volatile int *left) { do --*left; while (*left); }' > drain.h
    printf '%s\n' '#include "drain.h"' 'int main(void) { volatile int left = 5; drain(&left); }' > drain.c
    for compiler in gcc clang; do
        rm -rf pa-data
        profile "$compiler" -O2 drain.c
        same "$(rows loops.csv | cells file iterations | xargs)" "drain.h 5"
    done
}

run_cases "$@"
