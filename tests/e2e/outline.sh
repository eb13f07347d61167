#!/usr/bin/env bash
# The source loops and routines that are read from real compilers' output.
source "$(dirname "$0")/../harness/e2e.sh"

# dump COMPILER SOURCE [FLAG]...: prints the name of the front end's output
dump() {
    if [[ $1 == clang* ]]; then
        "$@" -gline-tables-only -fopenmp -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o out.ll
        echo out.ll
    else
        "$@" -fopenmp -S -fdump-tree-cfg-lineno=out.cfg -o out.s
        echo out.cfg
    fi
}

# marked FILE gcc|clang: a line for each loop that the marks promise
marked() {
    awk -v mine="@$2" '{
        for (i = 1; i <= NF; i++) {
            if ($i != "@loop" && $i != mine) continue
            row = NR
            while ($(i + 1) == "tests" || $(i + 1) == "inside") row = row " " $(++i)
            print row
        }
    }' "$1" | sort
}

found() {
    front loops "$1" | sed -E 's/^[^ ]+ ([0-9]+)-[0-9]+ [^ ]+/\1/; s/ in [0-9]+$/ inside/' | sort
}

test_each_loop_is_found_once() {
    local compiler source family level
    while read -r compiler source family; do
        command -v "$compiler" > /dev/null || continue
        for level in -O0 -O2; do
            same "$(found "$(dump "$compiler" "$source" "$level")")" "$(marked "$source" "$family")" "$compiler $level"
        done
    done <<< "gcc forms.c gcc
        g++ forms.cpp gcc
        gfortran forms.f90 gcc
        clang forms.c clang
        clang++ forms.cpp clang
        clang-19 forms.c clang
        clang++-19 forms.cpp clang"
}

test_debug_information_changes_nothing() {
    front places "$(dump gcc forms.c -O2)" > without
    same "$(front places "$(dump gcc forms.c -O2 -g)")" "$(< without)"
}

test_places_tell_the_test_from_the_body() {
    printf 'void f(int n, int *a)\n{\n  for (int i = 0; i < n; i++)\n    a[i] += 2;\n}\n' > f.c
    same "$(front places "$(dump gcc f.c -O2)")" "f.c 3-4 f tests 3:21c 3:27 4:6L 4:10S"
    same "$(front places "$(dump clang f.c -O2)")" "f.c 3-4 f tests 3:3c 3:19c 3:21c 3:23c 3:27 4:5 4:7 4:10LS"
}

test_a_common_variable_leaves_a_loop_its_lines() {
    printf 'subroutine f(a, n)\ncommon /c/ s\nreal a(n)\ndo i = 1, n\ns = s + a(i)\nend do\nend\n' > f.f90
    same "$(front loops "$(dump gfortran f.f90 -O2)")" "f.f90 4-5 f tests"
}

test_only_a_constant_count_is_read() {
    local compiler
    cat > f.c << 'END'
void g(int *), h(int);
void f(int n)
{
    for (int i = 2; i < 9; i++) for (long j = 5; j >= 1; j--)
        h(i);
    for (int i = 0; i < 4; i++) if (n) for (int j = 0; j != 6; j++) h(j);
    for (int i = 0; i < 4; i++) g(&i);
    for (int i = 0; i < 4; i++) i += n;
    for (int i = 0; i < 4; i++) if (i == n) break;
    for (int i = n; i < 4; i++) h(i);
}
END
    for compiler in gcc clang; do
        same "$(front counts "$(dump "$compiler" f.c -O2)" | sort | xargs)" "4 5 always 4 7 6 4 6 6" "$compiler"
    done
}

test_a_way_out_lies_within_the_lines() {
    front loops "$(dump gcc forms.c -O2)" > found.txt
    contains found.txt "$(line forms.c loop)-$(line forms.c way-out) plain"
}

test_routines_are_named_as_in_the_source() {
    local compiler
    for compiler in g++ clang++; do
        same "$(front routines "$(dump "$compiler" forms.cpp)" | cut -d ' ' -f 2- | sort | paste -sd ,)" \
            'space::Grid::fold 2,space::Grid::operator() 1,use 1,use::{lambda} 2' "$compiler"
    done
    same "$(front routines "$(dump gfortran forms.f90)" | cut -d ' ' -f 2 | sort | paste -sd ' ')" \
        "grids/relax grids::relax/inner main sub1 top"
    same "$(front routines "$(dump clang forms.c)" | grep directed)" "forms.c directed 2" "an OpenMP body"
}

test_only_what_never_returns_is_listed() {
    same "$(front noreturn "$(dump g++ forms.cpp)")" halt
    same "$(front noreturn "$(dump clang++ forms.cpp)" | grep -v terminate | sort | paste -sd ' ')" "_Z4stopPKc halt"
}

test_an_included_loop_keeps_its_file() {
    mkdir 'odd [a:1] dir'
    printf 'do i = 1, n\n  a(i) = 0\nend do\n' > 'odd [a:1] dir/body.inc'
    printf 'subroutine s(a, n)\n  real a(n)\n  include "odd [a:1] dir/body.inc"\nend\n' > s.f90
    same "$(front loops "$(dump gfortran s.f90)")" "body.inc 1-2 s tests"
}

run_cases "$@"
