#!/usr/bin/env bash
# What the optimizer makes of a loop comes back as parts with the right kind, role and counts: each transformation,
# in C and in Fortran. The loops of remade.c and remade.f90 run 10 times, most for 1003 iterations.
source "$(dirname "$0")/../harness/e2e.sh"

FORTRAN=(remade.f90 remade_main.f90)

# iterations FILE MARK
iterations() {
    loop "$1" "$2" | cells iterations
}

# remarked FILE MARK KIND: asserts a remark that this was done to the loop
remarked() {
    holds "$(rows remarks.csv "line=$(line "$1" "$2")" "kind=$3" outcome=done | count) > 0" "$3 of @$2"
}

# The checks that hold for remade.c and remade.f90 alike, at -O3.
check_remade() {
    same "$(parts "$1" lagging kind=loop role=body vector_bits=128 | counts)" "10 2500" "the vector body"
    same "$(parts "$1" lagging kind=block role=remainder | cells vector_bits trips factor | xargs)" "64 10 2 0 10 1"
    same "$(parts "$1" choose role=body | cells entries | sort | xargs)" "3 7" "the unswitched versions"
    same "$(iterations "$1" choose)" 10030
    same "$(parts "$1" copy | cells kind callee entries | xargs)" "call memcpy 10"
    same "$(parts "$1" away | cells kind entries trips | xargs)" "block 10 40" "the loop that was unrolled away"
    same "$(parts "$1" jam | cells role trips factor | xargs)" "body 300 2 remainder 10 1" "unroll-and-jam"
    same "$(iterations "$1" jam-inner)" 37210
    same "$(parts "$1" fold | cells trips | xargs)" "10030 5010" "the inlined copies"
    contains "$RESULTS/listing.txt" "the optimizer deleted 1."
    remarked "$1" columns interchange
    same "$(iterations "$1" columns-inner)" 36600
    same "$(ratio "$1" columns-inner | tr ' ' '\n' | sort -u)" 1.000000000 "the shares of an interchanged inner loop"
    same "$(ratio "$1" jam-inner | tr ' ' '\n' | sort -u)" 1.000000000 "the shares of a jammed inner loop"
    same "$(iterations "$1" columns)" "" "iterations of an interchanged outer loop"
}

test_gcc_remakes_c() {
    unchanged gcc -O3 remade.c
    check_remade remade.c
    same "$(parts remade.c split role=body | cells vector_bits entries | xargs)" "0 10 128 10" "the distributed pieces"
    same "$(iterations remade.c split)" 10020
    same "$(parts remade.c written | cells kind trips | xargs)" "loop 610" "a memset that the source calls"
    same "$(parts remade.c recursion | counts)" "10 50" "a recursion that became a loop"
}

test_gcc_remakes_fortran() {
    unchanged gfortran -O3 "${FORTRAN[@]}"
    check_remade remade.f90
    same "$(iterations remade.f90 unrolled)" 30090
    same "$(parts remade.f90 unrolled | count)" 0 "parts of a loop that is a share"
    same "$(iterations remade.f90 array)" 37210 "an array statement of two dimensions"
}

test_clang_remakes_c() {
    unchanged clang -O2 -mllvm -enable-loopinterchange remade.c
    same "$(parts remade.c lagging role=body | cells vector_bits trips factor | xargs)" "128 1250 8"
    same "$(parts remade.c lagging role=remainder kind=loop | counts)" "10 30"
    same "$(parts remade.c copy | cells kind callee entries | xargs)" "call memcpy 10"
    same "$(parts remade.c written kind=call | count)" 0 "calls for a memset that the source calls"
    same "$(parts remade.c away | cells kind entries trips | xargs)" "block 10 40"
    same "$(iterations remade.c fold)" 15040
    same "$(iterations remade.c columns-inner)" 36600
}

# ratio FILE MARK: the shares that distribution.csv gives a loop
ratio() {
    rows distribution.csv "loop_id=$(loop "$1" "$2" | cells id)" | cells ratio | xargs
}

test_memset_and_an_unrolled_inner_loop() {
    local build file
    for build in "gcc -O3 cleared.c" "clang -O2 cleared.c" "gfortran -O3 -fno-inline cleared.f90"; do
        file=${build##* }
        # shellcheck disable=SC2086 # a command line
        unchanged $build && $build -S -o plain.s
        [[ $build == clang* ]] || grep -qE 'jmp\s+memset' plain.s || fail "$build: no tail call"
        same "$(parts "$file" last kind=call callee=memset | total entries)" 10 "$build: the tail call"
        same "$(parts "$file" first kind=call callee=memset | total entries)" 10 "$build"
        same "$(iterations "$file" unrolled)" 30090 "$build"
        holds "$(ratio "$file" unrolled | cut -d ' ' -f 1) > 0.8" "$build: the share of the unrolled loop"
    done
}

test_distribution_in_fortran() {
    profile gfortran -O2 -ftree-loop-distribution -fno-tree-vectorize split.f90 split_main.f90
    same "$(parts split.f90 split | cells role entries | xargs)" "body 200 body 200"
    same "$(iterations split.f90 split)" "$(parts split.f90 split | cells trips | head -n 1)"
}

test_a_fallback_is_told_from_the_remainder() {
    local compiler
    for compiler in gcc clang; do
        profile "$compiler" -O3 vector.c
        same "$(parts vector.c scale role=fallback kind=loop | counts)" "70 70210" "$compiler"
        same "$(iterations vector.c scale)" $((100070 * 1003)) "$compiler"
        remarked vector.c scale versioning
    done
    profile gfortran -O3 "${FORTRAN[@]}"
    same "$(parts remade.f90 scale role=fallback | counts)" "2 2006" "the version for other strides"
    same "$(iterations remade.f90 scale)" 10030
    remarked remade.f90 scale versioning
    profile gfortran -O3 -fopenmp teams.f90
    same "$(parts teams.f90 static role=fallback | cells entries | xargs)" 0 "a version that did not run"
}

test_peeled_iterations_are_counted() {
    profile gcc -O2 -funroll-loops remade.c
    same "$(parts remade.c lagging role=peel | total trips)" 30
    same "$(parts remade.c lagging role=body | cells trips factor | xargs)" "1250 8"
    profile gfortran -O2 -funroll-loops "${FORTRAN[@]}"
    same "$(parts remade.f90 lagging role=peel | total trips)" 30
    profile clang++ -O2 -fno-unroll-loops inline.cpp
    same "$(iterations grid.h fold)" 1800000
}

# check_fusion FILE COMPILER ARGUMENT...
check_fusion() {
    profile "${@:2}"
    same "$(parts "$1" first | count) $(parts "$1" second | count)" "1 0" "parts in $1"
    same "$(iterations "$1" second)" "$(parts "$1" first | total trips)"
    remarked "$1" second fusion
}

test_fused_loops_share_one_part() {
    check_fusion fuse.c gcc -O2 -floop-nest-optimize -fno-tree-vectorize fuse.c
    check_fusion remade.f90 gfortran -O2 -floop-nest-optimize -fno-tree-vectorize "${FORTRAN[@]}"
}

test_openmp_loops_leave_out_their_chunks_and_launches() {
    local build file mark
    for build in "gcc -O3 teams.c" "clang -O2 teams.c" "gfortran -O2 teams.f90"; do
        file=${build##* }
        # shellcheck disable=SC2086 # a command line
        unchanged $build -fopenmp
        for mark in static chunks dynamic reduction simd; do
            same "$(iterations "$file" "$mark")" 1003 "$build: @$mark"
        done
        same "$(iterations "$file" collapsed)" 3721 "$build: @collapsed"
        same "$(iterations "$file" row)" 3721 "$build: @row"
    done
}

run_cases "$@"
