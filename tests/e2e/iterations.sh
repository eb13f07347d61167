#!/usr/bin/env bash
# The iterations of a source loop are those that a counter in its body sees, whatever the compiler made of it.
source "$(dirname "$0")/../harness/e2e.sh"

# agree FILE MOST_EMPTY COMPILER OPTION...: no figure may be wrong, and only so many may be empty
agree() {
    local file=$1 most=$2 found
    [[ -f truth ]] || { "$3" -DTRUTH "$file" -o counted && ./counted > truth; }
    profile "${@:3}" "$file" > /dev/null
    rows loops.csv | cells first_line iterations > reported
    found=$(awk 'FILENAME == "truth" { truth[$1] = $2; left++; next }
                 $2 == truth[$1] { left--; next }
                 $2 != "" { print "line " $1 ": " $2 ", not " truth[$1] > "/dev/stderr"; wrong++ }
                 END { print wrong + 0, left }' truth reported)
    same "${found% *}" 0 "${*:3}: wrong figures"
    holds "${found#* } <= $most" "${*:3}: empty figures"
}

test_gcc() {
    agree shapes.c 0 gcc -O0
    agree shapes.c 0 gcc -O1
    agree shapes.c 1 gcc -Os
    agree shapes.c 3 gcc -O2
    agree shapes.c 5 gcc -O3
    agree shapes.c 12 gcc -O2 -funroll-loops
}

test_clang() {
    agree shapes.c 0 clang -O0
    agree shapes.c 0 clang -Os
    agree shapes.c 4 clang -O2
}

test_gfortran() {
    agree shapes.F90 0 gfortran -O0
    agree shapes.F90 3 gfortran -O2
    agree shapes.F90 7 gfortran -O3
}

test_avx2() {
    needs_cpu avx2
    agree shapes.c 8 gcc -O3 -march=x86-64-v3
    agree shapes.c 4 clang -O3 -march=x86-64-v3 -ffast-math
}

test_avx512() {
    needs_cpu avx512bw
    agree shapes.c 10 gcc -O3 -march=x86-64-v4 -mprefer-vector-width=512
    agree shapes.c 6 clang -O3 -march=x86-64-v4 -mprefer-vector-width=512
}

run_cases "$@"
