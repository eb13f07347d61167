#!/usr/bin/env bash
# Sources under other names than their own, and files that are too large.
source "$(dirname "$0")/../harness/e2e.sh"

# loops: the file, first line and iterations of each, on one line
loops() {
    rows loops.csv | cells file first_line iterations | sort | paste -sd ' '
}

write_loop() {
    mkdir -p "$(dirname "$1")"
    echo "void $2(void) { for (volatile int i = 0; i < $3; i++) {} }" > "$1"
}

test_a_generated_file_names_its_origin() {
    local compiler
    printf 'one\ntwo\nfor each item\n' > rules.y
    write_loop first.c first 10
    write_loop second.c second 20
    printf '%s\n' '#line 3 "rules.y"' "$(< first.c)" '#line 900 "gone.l"' "$(< second.c)" \
        'int main(void) { first(); second(); }' > made.c
    for compiler in gcc clang; do
        profile $compiler -O0 made.c
        same "$(loops)" "gone.l 900 20 rules.y 3 10" $compiler
        contains pa-results/listing.txt "for each item"
    done
}

test_a_unity_build_with_a_prefix_map_finds_both_files_of_one_name() {
    local compiler map
    write_loop a/same.c first 10
    write_loop b/same.c second 20
    printf '#include "a/same.c"\n#include "b/same.c"\nint main(void) { first(); second(); }\n' > unity.c
    for compiler in gcc clang; do
        for map in file debug; do
            profile $compiler -O0 -g "-f$map-prefix-map=$PWD=/nowhere" "$PWD/unity.c"
            same "$(loops)" "a/same.c 1 10 b/same.c 1 20" "$compiler, $map"
            contains pa-results/listing.txt "i < 20"
        done
    done
}

# The entry probe stands before the first mention of the header.
test_a_loop_from_a_header_can_be_the_first_code_of_a_unit() {
    echo 'static inline void wait(volatile int *n) { do --*n; while (*n); }' > wait.h
    printf '#include "wait.h"\nvolatile int n = 9;\nint main(void) { wait(&n); }\n' > main.c
    profile clang -O1 main.c
    same "$(rows parts.csv | counts)" "1 9"
}

# The files are sparse.
test_a_file_past_its_limit_is_refused_at_once() {
    profile gcc -O2 -pthread exits.c
    truncate -s 5G pa-data/large.{run,map} large.csv
    exits 0 timeout 20 pa-report
    same "$(grep -c 'larger than 4 GiB' stderr)" 2
    exits 2 timeout 20 pa-report --table ./large.csv
    contains stderr "at most 4 MB"
    ! timeout 20 pa-build --table ./large.csv gcc -c exits.c 2> stderr || fail "the table was taken"
    contains stderr "at most 4 MB"
    ! timeout 20 pa-build --ranges large.csv gcc -c exits.c 2> stderr || fail "the ranges were taken"
    contains stderr "limit of 1 MiB"
    truncate -s 5G pa-results/profile.xml
    exits 2 timeout 20 pa-report -o again pa-results/profile.xml
    contains stderr "larger than the limit"
}

run_cases "$@"
