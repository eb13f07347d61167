#!/usr/bin/env bash
# pa-build leaves what the bare compiler leaves: files, output, diagnostics and exit status.
source "$(dirname "$0")/../harness/e2e.sh"

write_sources() {
    echo 'int sum(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }' > sum.c
    echo 'int main(void) { return 0; }' > main.c
    echo 'int f(void) { int unused; return 0; }' > warns.c
    echo 'int f(void) { return missing; }' > broken.c
    printf '\t.text\nplain:\n\tret\n' > hand.s
}

# record FOLDER WRAPPER COMMAND: runs COMMAND in an empty folder, with WRAPPER in place of each %
record() {
    mkdir w
    local status=0
    (cd w && bash -c "${3//%/$2}") > "$1.out" 2> "$1.err" || status=$?
    echo "$status" >> "$1.out"
    # Random names of temporary objects show in the linker's messages.
    sed -Ei "s|$TMPDIR/[^ :]*|TEMPORARY|g" "$1.err"
    find w -type f \( -name '*.o' -o -name '*.dwo' -o -name '*.gch' -o -name '*.pch' -o -name '*.[gp]cm' \
        -o -name '*.gcno' -o -name '*.bc' -o -name '*-temps.s' -o -name a.out \) -exec truncate -s 0 {} +
    rm -rf "$1"
    mv w "$1"
}

# [OPTIONS=...] alike COMMAND...
alike() {
    local command
    for command; do
        record bare "" "$command"
        record wrapped "pa-build ${OPTIONS-}" "$command"
        { diff bare.out wrapped.out && diff bare.err wrapped.err && diff -r bare wrapped; } >&2 ||
            fail "pa-build shows in: $command"
        same "$(ls -A "$TMPDIR")" "" "temporary files after $command"
    done
}

# probed OBJECT...
probed() {
    local object
    for object; do
        nm "$object" > symbols
        contains symbols pa_slow
    done
}

test_side_files_are_the_same() {
    write_sources
    local cc
    for cc in gcc clang; do
        alike "% $cc -O2 -MMD -MP -c ../sum.c ../main.c ../hand.s" \
            "% $cc -O2 -Werror -MD -MF deps -MT x -c ../sum.c -o x.o" \
            "% $cc -O2 -g -gsplit-dwarf -pipe -fstack-usage --coverage -c ../sum.c" \
            "% $cc -O2 -MD ../sum.c ../main.c" \
            "cp ../sum.c all-temps.c && % $cc -O2 -save-temps -c all-temps.c"
    done
    alike "% clang -O2 -ftime-trace -fproc-stat-report=costs -c ../sum.c && rm sum.json costs"
}

test_commands_that_make_no_object_are_untouched() {
    write_sources
    local cc
    for cc in gcc clang; do
        alike "% $cc -O2 -S ../sum.c" "% $cc -E ../sum.c" "% $cc -MM ../sum.c" "% $cc --version" "% $cc -v" "% $cc" \
            "% $cc -Wall -fsyntax-only ../warns.c" "% $cc -c ../sum.c -o" "% $cc -print-search-dirs"
    done
    alike "% clang -MJ entry.json -c ../sum.c -o sum.o" "% clang -O2 -emit-llvm -c ../sum.c -o sum.bitcode"
}

test_diagnostics_and_status_are_the_same() {
    write_sources
    echo 'void f(void) { __asm__("nonsense"); }' > asm.c
    local cc
    for cc in gcc clang; do
        alike "% $cc -Wall -c ../warns.c -lm" "touch broken.o; % $cc -c ../broken.c ../main.c" \
            "% $cc ../broken.c ../main.c" "% $cc -c ../absent.c" "% $cc -fnonsense -c ../sum.c" \
            "$cc -c ../sum.c && % $cc sum.o -labsent" "% $cc -c ../main.c -o absent/main.o 2> /dev/null"
    done
    alike "% clang -c ../asm.c"
    exits 1 pa-build gcc -c asm.c
    contains stderr "asm.c:1: Error: no such instruction"
}

test_cmake_learns_the_same_of_the_compiler() {
    printf 'cmake_minimum_required(VERSION 3.22)\nproject(p Fortran)\n' > CMakeLists.txt
    FC="pa-build gfortran" cmake -B b > /dev/null
    grep -h IMPLICIT_LINK_LIBRARIES b/CMakeFiles/*/CMakeFortranCompiler.cmake > libraries
    contains libraries '"gfortran;'
    lacks libraries pa-runtime
}

test_a_crash_over_remarks_does_not_end_the_build() {
    cat > jumps.c << 'END'
int sum(int *a, int n, int way)
{
    static void *const ways[] = {&&again, &&done};
    int s = 0, i = 0;
    goto *ways[way];
again:
    s += a[i];
    if (++i < n)
        goto again;
done:
    return s;
}
END
    alike "% clang -O2 -c ../jumps.c" "% clang -O2 -flto -fPIC -shared ../jumps.c"
    pa-build clang -O2 -c jumps.c
    probed jumps.o
}

test_clang_is_loaded_once_and_reads_the_source_once() {
    write_sources
    LD_DEBUG=libs LD_DEBUG_OUTPUT=loaded pa-build --verbose clang -O2 -c sum.c 2> steps
    same "$(grep -l libLLVM loaded.* | wc -l)" 1 "processes that loaded LLVM"
    same "$(grep -c -- '-cc1 .* sum.c$' steps)" 1 "runs of the front end"
    readelf -SW sum.o > sections
    lacks sections llvmbc
    probed sum.o
    # A preloaded library's name cannot hold a space, so here each step is a process of its own.
    mv sum.o first.o
    cp -RL "$PREFIX" "a b"
    "a b/bin/pa-build" clang -O2 -c sum.c
    cmp first.o sum.o
}

test_closed_streams_do_no_harm() {
    write_sources
    local cc
    for cc in gcc clang; do
        pa-build $cc -O2 -Wall -c sum.c <&- >&- 2>&-
        probed sum.o
        rm sum.o
    done
}

test_a_file_outside_the_ranges_is_compiled_once_and_directly() {
    write_sources
    echo '#include "outer.h"' | tee -a sum.c > empty.c
    echo '#include <stddef.h>' > outer.h
    printf 'elsewhere.c\nkernels/*.h\n' > ranges.txt
    echo 'subroutine s(a); real a(99); a = a + 1; end' > array.f90
    local command
    for command in {gcc,clang}" "{"-O2 -c sum.c","-g -gz -c sum.c -o sum.o","-gdwarf-4 -c empty.c"} \
        {gcc,clang}" "{"-c empty.c","-g -gsplit-dwarf -MD -MF ranges.d -c sum.c"} "gfortran -c array.f90"; do
        # shellcheck disable=SC2086 # a command with its options
        pa-build --verbose --ranges ranges.txt $command 2> steps
        same "$(wc -l < steps)" 1 "the steps of $command"
    done
    pa-build --verbose --ranges ranges.txt mpicc -c sum.c 2> steps
    same "$(wc -l < steps)" 2 "the steps of mpicc"
}

test_a_file_outside_the_ranges_leaves_the_same() {
    write_sources
    echo 'elsewhere.c' > ranges.txt
    export TERM=xterm
    local cc OPTIONS="--ranges ../ranges.txt"
    for cc in gcc clang; do
        alike "% $cc -O2 -Wall -MMD -c ../warns.c -lm" "touch broken.o; % $cc -c ../broken.c" \
            "% $cc -c ../sum.c -MD -MF /dev/stdout -o /dev/null" "% $cc -c ../sum.c ../warns.c -Wall" \
            "echo old > sum.o && % $cc -c ../sum.c -oother.o && cat sum.o" \
            "script -qec '% $cc -Wall -c ../warns.c' /dev/null"
        contains wrapped.out $'\033['
    done
}

test_a_wrong_guess_of_the_ranges_reach_does_not_show() {
    write_sources
    printf '#define SOURCE "sum.c"\n#include SOURCE\n' >> warns.c
    echo 'sum.c' > ranges.txt
    local cc OPTIONS="--ranges ../ranges.txt"
    for cc in gcc clang "gcc -g -gz" "clang -g -gz -ffile-prefix-map=$PWD=/moved"; do
        alike "% $cc -Wall -c ../warns.c -lm"
        # shellcheck disable=SC2086 # a command with its options
        pa-build --ranges ranges.txt $cc -O2 -c warns.c
        probed warns.o
    done
}

test_a_terminal_gets_its_colours() {
    write_sources
    export TERM=xterm
    local cc
    for cc in gcc clang; do
        alike "script -qec '% $cc -Wall -c ../warns.c -lm' /dev/null"
        contains wrapped.out $'\033['
    done
    alike "clang -c ../sum.c && script -qec '% clang sum.o -labsent' /dev/null"
}

test_the_users_own_remarks_and_dumps_stay_theirs() {
    write_sources
    alike "% gcc -O3 -Werror -fopt-info-vec -c ../sum.c" "% gcc -O3 -Werror -fopt-info-loop-missed=log -c ../sum.c" \
        "% gcc -O3 -fopt-info -x c -c - -o in.o < ../sum.c" "% gcc -O2 -g -fdump-tree-cfg -c ../sum.c" \
        "% clang -O2 -Rpass=loop -Rpass-analysis=loop -c ../sum.c" "% clang -O2 -fsave-optimization-record -g -c ../sum.c"
}

test_every_way_to_name_a_source_gives_probes() {
    write_sources
    echo '-O2 "-DNAME=two words" -c sum.c -o listed.o' > flags
    cp sum.c "odd \$name \"1\".c"
    local cc
    for cc in gcc clang; do
        pa-build $cc @flags
        pa-build $cc -O2 -x c -c - -o stdin.o < sum.c
        pa-build $cc -O2 -pipe -g0 -gno-column-info -c "odd \$name \"1\".c" -o odd.o -DTEXT=$'two\nlines'
        pa-build $cc -O2 -save-temps -c sum.c -o kept.o
        pa-build $cc -O2 -g -gsplit-dwarf -gz -c sum.c -o split.o
        probed listed.o stdin.o odd.o kept.o split.o
    done
    pa-build clang -O2 -fno-integrated-as -c sum.c -o gnu.o
    pa-build clang -O2 -c sum.c -o - > stdout.o
    pa-build gcc -O2 -wrapper env,A=1 -c sum.c -o wrapped.o
    probed gnu.o stdout.o wrapped.o
}

test_headers_and_modules() {
    echo 'inline int sum(int *a, int n) { int s = 0; while (n--) s += a[n]; return s; }' > sum.h
    echo 'int use(int *a, int n) { return sum(a, n); }' > use.cpp
    printf 'export module m;\nexport int sum(int *a, int n) { int s = 0; while (n--) s += a[n]; return s; }\n' > m.cpp
    printf 'module m\ncontains\nsubroutine s(a)\nreal a(:)\na = a + 1\nend subroutine\nend module\n' > m.f90
    alike "cp ../sum.h . && % g++ -O2 sum.h && % g++ -O2 -Werror=invalid-pch -H -include sum.h -c ../use.cpp" \
        "% clang++ -O2 -x c++-header ../sum.h -o sum.pch && % clang++ -O2 -include-pch sum.pch -c ../use.cpp" \
        "% g++ -O2 -std=c++20 -fmodules-ts -c ../m.cpp" "mkdir mods && % gfortran -O2 -cpp -MD -J mods -c ../m.f90"
    pa-build g++ -O2 -std=c++20 -fmodules-ts -c m.cpp
    probed m.o
}

test_a_build_gives_the_same_bytes_each_time() {
    write_sources
    local command
    for command in {gcc,clang}{""," -g -gsplit-dwarf"," -g -flto"}; do
        # shellcheck disable=SC2086 # a command with its options
        for _ in 1 2; do
            [[ ! -e a.out ]] || mv a.out first
            pa-build --data-dir data $command -O2 -frandom-seed=1 -c sum.c main.c hand.s
            pa-build --data-dir data $command -O2 -fPIC -shared sum.o main.o hand.o -Wl,-z,noexecstack
        done
        cmp first a.out || fail "two builds differ under $command"
    done
    for command in gcc clang; do
        pa-build --data-dir data $command -O2 sum.c main.c hand.s -Wl,-s,-z,noexecstack -o first
        mv first second
        pa-build --data-dir data $command -O2 sum.c main.c hand.s -Wl,-s,-z,noexecstack -o first
        cmp first second
    done
}

eventually() {
    for _ in {1..200}; do
        ! "$@" || return 0
        sleep 0.05
    done
    fail "in vain: $*"
}

is_tidy() {
    [[ ! $(ls -A "$TMPDIR") ]]
}

test_a_signal_leaves_nothing_behind() {
    mkfifo slow.h
    echo '#include "slow.h"' > slow.c
    local cc pid writer status
    for cc in gcc clang; do
        pa-build $cc -c slow.c &
        pid=$!
        # The writer keeps the compiler waiting, and says when it has opened the header.
        rm -f opened
        { : > opened && exec sleep 20; } > slow.h &
        writer=$!
        eventually test -e opened
        kill -TERM "$pid"
        status=0
        wait "$pid" || status=$?
        same "$status" 143 "status under $cc"
        eventually is_tidy
        kill "$writer"
        [[ ! -e slow.o ]] || fail "$cc left an object"
    done
}

test_other_targets_and_compilers_are_named() {
    write_sources
    exits 0 pa-build gcc -m32 -c sum.c
    contains stderr "only 64-bit x86"
    exits 0 pa-build clang --target=aarch64-linux-gnu -c sum.c
    contains stderr "only 64-bit x86"
    exits 0 pa-build true -c sum.c
    contains stderr "true is neither GCC nor Clang"
    exits 127 pa-build absent-cc -c sum.c
    contains stderr "cannot run absent-cc"
}

test_bad_usage_is_explained() {
    write_sources
    exits 2 pa-build
    contains stderr "no compiler"
    exits 2 pa-build --range r gcc -c sum.c
    contains stderr "unknown option --range"
    exits 2 pa-build gcc -c sum.c -pa_range
    contains stderr "-pa_range needs a value"
    exits 2 pa-build --table nonsense gcc -c sum.c
    contains stderr "--table nonsense"
    printf '*all\nsum.c,sum,9,6\n' > bad.txt
    exits 1 pa-build clang -pa_range bad.txt -c sum.c
    contains stderr "bad.txt:2:"
    [[ ! -e sum.o ]] || fail "an object was made"
}

run_cases "$@"
