#!/usr/bin/env bash
# The text outputs: listing.txt, decisions.txt, the summary, and the files for other viewers.
source "$(dirname "$0")/../harness/e2e.sh"

LISTING=pa-results/listing.txt

# matches FILE REGEX: runs of spaces count as one.
matches() {
    tr -s ' ' < "$1" | grep -E -- "$2" > /dev/null || fail "$1 has no line like '$2': $(head -c 6000 "$1")"
}

test_a_loop_stands_in_its_source_with_its_parts() {
    needs_cpu avx2
    profile gcc -O3 -mavx2 vector.c
    matches "$LISTING" "^ $(line vector.c scale) [0-9.]+% [0-9.]+ m?s \+-V8[A-Z]* for "
    matches "$LISTING" " body loop 256 8 100,000 12,500,000 125 "
    matches "$LISTING" " fallback loop - 1 70 70,210 1,003 "
    matches "$LISTING" "^ done vectorization"
    matches "$LISTING" "^ Vn vectorized"
    pa-report -o other > summary
    matches summary "% vector.c:$(line vector.c scale) scale V8"
    contains summary other/index.html
    diff -r pa-results other || fail "two reports of one run differ"
}

test_decisions_ignore_times_and_moved_lines() {
    profile gcc -O3 vector.c
    contains pa-results/decisions.txt "100,000"
    mv pa-results/decisions.txt old.txt
    sed -i '1i\\n\n' vector.c
    profile gcc -O3 vector.c
    diff -u old.txt pa-results/decisions.txt || fail "the decisions changed"
    profile gcc -O3 -fno-tree-vectorize vector.c
    exits 1 diff -u old.txt pa-results/decisions.txt
    matches stdout '^- \+-V4'
    matches stdout '^\+ \+-S'
}

test_ranges_show_their_children_and_events() {
    echo "split.f90,sub1,$(line split.f90 split),$(line split.f90 split-end)" > ranges.txt
    echo "absent.c" >> ranges.txt
    RUN="PA_EVENTS=perf::PAGE-FAULTS,NO_SUCH_EVENT ./probed" \
        profile --ranges ranges.txt gfortran -O2 -ftree-loop-distribution -fno-tree-vectorize split.f90 split_main.f90
    matches "$LISTING" "^ range where what .* perf::PAGE-FAULTS"
    matches "$LISTING" "^ 1\.2 split.f90:.* body loop 200 "
    matches "$LISTING" "^ 2 absent.c .*matched nothing"
    matches "$LISTING" "NO_SUCH_EVENT: "
    contains pa-results/index.html "perf::PAGE-FAULTS"
}

test_ratios_are_shown_with_a_run_and_without() {
    REPORT="--table fuse-table.csv --basis table" profile gcc -O2 -floop-nest-optimize -fno-tree-vectorize fuse.c
    matches "$LISTING" "by the table: .*this loop 35.0%"
    pa-report inspect --table fuse-table.csv probed > summary
    matches pa-inspect/listing.txt "by the table: .*this loop 65.0%"
    matches pa-inspect/listing.txt "^ $(line fuse.c first) [|]*\+-SF"
    lacks pa-inspect/listing.txt "never ran"
    lacks pa-inspect/listing.txt " 0 s"
    contains pa-inspect/index.html "Nothing was run"
}

test_a_changed_source_is_not_annotated() {
    profile gcc -O2 shares.c -lm
    sed -i '1i/* a new line */' shares.c
    pa-report > summary 2>&1
    contains "$LISTING" "has changed since the build"
    lacks "$LISTING" "for ("
}

test_an_empty_report_says_why() {
    echo 'volatile int v; int main(int n, char **a) { if (n > 1) while (v < 99) v++; }' > idle.c
    profile --functions gcc -O2 idle.c > summary
    contains summary "No measured loop ran"
    contains "$LISTING" "No measured loop ran"
    contains pa-results/index.html "No measured loop ran"
}

test_exports_hold_the_times_of_the_csv() {
    profile gcc -O2 callers.c
    local self name
    self=$(loop callers.c short | cells self_s)
    name="callers.c:$(line callers.c short)"
    near "$(awk -v name="$name" 'index($0, name " ") { sum += $NF } END { printf "%.0f", sum }' pa-results/stacks.folded) / 1e9" "$self" 1e-7 stacks
    matches pa-results/stacks.folded "callers.c:$(line callers.c often);[^;]*$name [0-9]+$"
    callgrind_annotate --auto=no --threshold=100 pa-results/callgrind.out > annotated 2> complaints
    same "$(cat complaints)" ""
    near "$(grep -m1 "$name\$" annotated | awk '{ gsub(",", ""); print $1 }') / 1e9" "$self" 1e-7 callgrind
}

test_functions_loops_and_the_timeline() {
    RUN="PA_TRACE=1 ./probed" profile --functions gcc -O2 -fno-inline -fno-optimize-sibling-calls calls.c
    matches "$LISTING" "^ leaf calls.c:[0-9]+ 1,000 "
    matches "$LISTING" "^ leaf right 700 "
    matches pa-results/stacks.folded "^main;left;left calls.c:[0-9]+;leaf;leaf calls.c:[0-9]+ [0-9]+$"
    contains pa-results/callgrind.out "calls=300 "
    contains pa-results/tree.html ">left<"
    same "$(jq '[.traceEvents[] | select(.ph == "X" and .name == "leaf" and .dur > 0)] | length' pa-results/trace.json)" 1000
}

run_cases "$@"
