#!/usr/bin/env bash
# What a range takes: loops with all their copies, plain statements, and nothing else.
source "$(dirname "$0")/../harness/e2e.sh"

# span FILE MODULE MARK: a line of a ranges file, from @MARK to @MARK-end
span() {
    echo "$1,$2,$(line "$1" "$3"),$(line "$1" "$3-end")"
}

# children RANGE COLUMN...
children() {
    rows ranges.csv "range~$1.*" | cells "${@:2}" | xargs
}

# check_copies FILE COMPILER ARGUMENT...
check_copies() {
    local file=$1
    { span "$file" fold fold && span "$file" parallel parallel && span "$file" plain plain; } > ranges
    profile --ranges ranges "${@:2}" -O2 -fno-tree-vectorize -fopenmp
    same "$(children 1 range kind entries)" "1.1 loop 10 1.2 loop 10" "the inlined copies"
    same "$(rows parts.csv "range~2.*" kind=loop | total trips)" 10030 "the OpenMP body"
    same "$(rows ranges.csv range=3.1 | cells kind entries | xargs)" "block 10" "the plain statements"
    same "$(rows loops.csv | cells first_line | sort -n | xargs)" "$(line "$file" fold) $(line "$file" parallel)"
}

test_c_ranges_take_inlined_and_outlined_copies() {
    check_copies remade.c gcc remade.c
}

test_a_range_names_a_main_program_under_flang() {
    command -v flang-new-19 > /dev/null || skip "no flang-new-19"
    printf '%s\n' '! A comment' 'PROGRAM Heat_Flow' 'do i = 1, 3' 'print *, i' 'end do' 'end' > main.f90
    echo main.f90,heat_flow > ranges
    profile --ranges ranges flang-new-19 -O0 main.f90
    same "$(rows loops.csv | cells function first_line | xargs)" "heat_flow 3"
}

test_fortran_ranges_take_inlined_and_outlined_copies() {
    check_copies remade.f90 gfortran remade.f90 remade_main.f90 -finline-limit=1000
}

test_a_whole_range_has_no_probes_inside() {
    printf '%s\n' '*entire-loop-only' spmv.c,multiply,11,17 > ranges
    profile --ranges ranges gcc -O2 spmv.c
    same "$(rows parts.csv | counts)" "2000 40000000"
    same "$(rows ranges.csv | cells range method | xargs)" "1 timed"
    holds "$(rows loops.csv | total self_pct) > 90" "the time of the inner loop"
    objdump -d probed | sed -n '/<multiply>:/,/^$/p' > multiply.txt
    same "$(grep -c 'call ' multiply.txt)" 2 "slow paths"
}

test_a_short_whole_range_has_the_samples_of_its_inner_loops() {
    printf '%s\n' '*entire-loop-only' "matmul.c,product,8,13" > ranges
    RUN='./probed 24 60000' profile --ranges ranges gcc -O2 -fno-tree-vectorize matmul.c
    same "$(rows ranges.csv range=1 | cells method)" sampled
    holds "$(rows loops.csv | total self_pct) > 80"
}

test_a_range_without_lines_takes_the_routine() {
    echo remade.c,jam > ranges
    profile --ranges ranges gcc -O2 remade.c
    same "$(rows loops.csv | cells first_line | sort -n | xargs)" "$(line remade.c jam) $(line remade.c jam-inner)"
}

test_a_range_in_a_loop_leaves_that_loop_out() {
    echo "blocks.c,chain,$(line blocks.c unrolled),$(($(line blocks.c unrolled) + 2))" > ranges
    profile --ranges ranges gcc -O3 blocks.c
    same "$(children 1 kind entries)" "block $((1 << 22))" "a loop unrolled in one that is not taken"
}

test_modes_choose_among_the_children() {
    local mode
    for mode in main:body mod:remainder; do
        printf '*%s-loop-only\nremade.c,lagging\n' "${mode%:*}" > ranges
        profile --ranges ranges gcc -O3 remade.c
        same "$(rows parts.csv "entries~?*" | distinct role)" "${mode#*:}"
    done
}

test_the_narrowest_of_overlapping_ranges_takes_a_loop() {
    { echo remade.c,split && span remade.c split split; } > ranges
    profile --ranges ranges gcc -O2 remade.c
    same "$(children 2 kind entries)" "loop 10"
    contains "$RESULTS/listing.txt" "ranges 1 and 2 overlap"
}

test_a_range_inside_a_loop_of_another_costs_it_nothing() {
    printf 'remade.c,jam\nremade.c,jam,%d,%d\n' "$(line remade.c jam-inner)" $(($(line remade.c jam-inner) + 2)) > ranges
    profile --ranges ranges gcc -O2 remade.c
    same "$(rows ranges.csv range=1.1 | cells entries) $(rows ranges.csv range=2.1 | cells entries)" "10 610"
    lacks "$RESULTS/listing.txt" overlap
}

test_a_cut_is_told() {
    echo "remade.c,split,$(line remade.c split),$(($(line remade.c split) + 1))" > ranges
    profile --ranges ranges gcc -O2 remade.c
    same "$(parts remade.c split | counts)" "10 10020"
    contains "$RESULTS/listing.txt" "cut through"
}

run_cases "$@"
