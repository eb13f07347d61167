#!/usr/bin/env bash
# The iterations of a source loop are those that a counter in its body sees, whatever the compiler made of it.
source "$(dirname "$0")/../harness/e2e.sh"

# compare MOST_EMPTY WHAT: of the figures in the file `truth`, `reported` may have none wrong and only so many empty
compare() {
    local found
    found=$(awk 'FILENAME == "truth" { truth[$1] = $2; left += $2 != ""; next }
                 $1 in truth && truth[$1] == "" { next }
                 $2 == truth[$1] { left--; next }
                 $2 != "" { print "line " $1 ": " $2 ", not " truth[$1] > "/dev/stderr"; wrong++ }
                 END { print wrong + 0, left }' truth reported)
    same "${found% *}" 0 "$2: wrong figures"
    holds "${found#* } <= $1" "$2: empty figures"
}

# agree FILE MOST_EMPTY COMPILER OPTION...: compares with the counters in the file's loops
agree() {
    [[ -f truth ]] || { "$3" -DTRUTH "$1" -o counted && ./counted > truth; }
    profile "${@:3}" "$1" > /dev/null
    rows loops.csv | cells first_line iterations > reported
    compare "$2" "$1: ${*:3}"
}

test_gcc() {
    agree shapes.c 0 gcc -O0
    agree shapes.c 0 gcc -O1
    agree shapes.c 1 gcc -Os
    agree shapes.c 2 gcc -O2
    agree shapes.c 3 gcc -O3
    agree shapes.c 10 gcc -O2 -funroll-loops
}

test_clang() {
    agree shapes.c 0 clang -O0
    agree shapes.c 0 clang -Os
    agree shapes.c 1 clang -O2
}

test_gfortran() {
    agree shapes.F90 0 gfortran -O0
    agree shapes.F90 2 gfortran -O2
    agree shapes.F90 4 gfortran -O3
}

test_avx2() {
    needs_cpu avx2
    agree shapes.c 5 gcc -O3 -march=x86-64-v3
    agree shapes.c 2 clang -O3 -march=x86-64-v3 -ffast-math
}

test_avx512() {
    needs_cpu avx512bw
    agree shapes.c 6 gcc -O3 -march=x86-64-v4 -mprefer-vector-width=512
    agree shapes.c 5 clang -O3 -march=x86-64-v4 -mprefer-vector-width=512
}

# keeps FILE MOST_EMPTY COMPILER OPTION...: the same, against the figures of the compiler's own -O0
keeps() {
    local file=$1 most=$2
    if [[ ! -f truth ]]; then
        profile "$3" -O0 "$file" -lm > /dev/null
        rows loops.csv "file=$file" | cells first_line iterations > truth
    fi
    profile "${@:3}" "$file" -lm > /dev/null
    rows loops.csv "file=$file" | cells first_line iterations > reported
    compare "$most" "$file: ${*:3}"
}

test_numerical_c_under_gcc() {
    keeps kernels.c 3 gcc -O2
    keeps kernels.c 11 gcc -O3
    needs_cpu avx2
    keeps kernels.c 7 gcc -O3 -march=x86-64-v3
    keeps kernels.c 16 gcc -Ofast -march=x86-64-v3 -funroll-loops
}

test_numerical_c_under_clang() {
    keeps kernels.c 4 clang -O2
    needs_cpu avx2
    keeps kernels.c 4 clang -Ofast -march=x86-64-v3
}

test_numerical_cxx() {
    keeps kernels.cpp 1 g++ -O2
    needs_cpu avx2
    keeps kernels.cpp 3 g++ -O3 -march=x86-64-v3
}

test_numerical_fortran() {
    keeps kernels.f90 5 gfortran -O2
    needs_cpu avx2
    keeps kernels.f90 10 gfortran -O3 -march=x86-64-v3
}

test_the_outer_loops_of_the_workloads() {
    needs_cpu avx2
    RUN='./probed 123 2' keeps matmul.c 0 gcc -O3 -march=x86-64-v3
    rm truth
    sed -i 's/round = 1, 6000/round = 1, 6/' stencil.f90
    keeps stencil.f90 1 gfortran -O3 -march=x86-64-v3
}

run_cases "$@"
