#!/usr/bin/env bash
# The Make module.
# shellcheck disable=SC2016 # $(...) in single quotes is make's
source "$(dirname "$0")/../harness/e2e.sh"

MODULE=$PREFIX/share/pa-profiling/mk/pa-profiling.mk
RULES=$'CFLAGS = -O2\ntiny: tiny.o\ncheck: tiny\n\t./tiny'

makefile() {
    printf '%s\n' "$@" > Makefile
}

ran() {
    same "$(parts tiny.c first kind=loop | counts)" "$1 ${1}00" "runs, at line ${BASH_LINENO[0]}"
}

test_to_probed_and_back() {
    makefile "$RULES"
    make check
    cp tiny plain
    makefile "$RULES" "include $MODULE"
    make -q
    make PA_PROFILING=1 pa-report
    exits 0 make PA_PROFILING=1 pa-report
    lacks stdout tiny.c\ -o
    ran 1
    make -q PA_PROFILING=1
    rm -r pa-data
    make check
    cmp plain tiny
    [[ ! -e pa-data && ! -e .pa-profiling ]]
    make -q
}

test_the_include_may_stand_first_and_the_compiler_is_kept() {
    for compiler in clang "$(command -v clang)" "ccache clang"; do
        makefile "include $MODULE" "CC = $compiler" 'CC += -std=c11' "$RULES"
        rm -f tiny tiny.o
        make PA_PROFILING=1
        readelf -p .comment tiny.o | grep -q clang
        make PA_PROFILING=1 pa-report
        ran 1
    done
}

test_own_variables_and_no_test_target() {
    makefile "MINE = $(command -v gcc)" 'tiny: tiny.c; $(MINE) -O2 $< -o $@' "include $MODULE" "PA_COMPILER_VARS = MINE"
    exits 2 make PA_PROFILING=1 pa-report
    contains stderr PA_RUN
    make PA_PROFILING=1 pa-report "PA_RUN=./tiny 'it is' && ./tiny"
    ran 2
}

test_sub_makes_are_reached_with_no_edit() {
    mkdir below
    makefile 'all: ; $(MAKE) -C below' 'test: all; cd below && ./tiny'
    printf '%s\n' 'CC = gcc' 'LD := $(CC)' 'tiny: tiny.o; $(LD) $< -o $@' 'tiny.o: ../tiny.c; $(CC) -O2 -c $<' > below/Makefile
    make
    make -j2 -f Makefile -f "$MODULE" PA_PROFILING=1 pa-report
    ran 1
    rm below/tiny*
    make -f Makefile -f "$MODULE" PA_PROFILING=1 "CC=$(command -v gcc) -g" pa-report
    ran 1
}

test_objects_elsewhere_are_rebuilt_and_those_with_no_rule_are_kept() {
    mkdir top objects
    cp tiny.c top
    cd top
    echo 'int vendored;' | gcc -x c -c - -o vendored.o
    makefile 'tiny: ../objects/tiny.o vendored.o; $(CC) $^ -o $@' '../objects/%.o: %.c; $(CC) -O2 -c $< -o $@' \
        'check: ; ./tiny' "include $MODULE"
    make
    make PA_PROFILING=1 pa-report
    ran 1
}

test_the_ranges_file_rebuilds() {
    makefile "$RULES" "include $MODULE"
    for function in first second; do
        echo "tiny.c,$function" > pa-ranges.txt
        srcdir=/elsewhere make PA_PROFILING=1 pa-report
        same "$(rows loops.csv | distinct function)" "$function"
    done
    exits 2 make PA_PROFILING=1 PA_RANGES=absent.txt
    contains stderr absent.txt
}

test_a_dry_run_changes_nothing() {
    makefile "$RULES" "include $MODULE"
    make
    make -n PA_PROFILING=1 pa-report
    [[ ! -e pa-data && ! -e .pa-profiling ]]
    make -q
    exits 2 make pa-report
    contains stderr PA_PROFILING=1
}

test_a_moved_install_and_a_project_with_spaces() {
    cp -R "$PREFIX" "an install"
    mkdir "Ann's project"
    mv tiny.c "Ann's project"
    cd "Ann's project"
    makefile "$RULES" 'include ../an\ install/share/pa-profiling/mk/pa-profiling.mk'
    echo tiny.c > pa-ranges.txt
    make PA_PROFILING=1 pa-report
    contains .pa-profiling/bin/pa-wrap "an install/bin/pa-build"
    ran 1
}

test_scopes_link_with_and_without_probes() {
    makefile 'check: c f; ./c nests && ./f' 'c: runtime/scopes.c; gcc -O2 -pthread $(PA_SCOPES_CFLAGS) $< -o $@' \
        'f: runtime/scopes.f90; gfortran -O2 $< $(PA_SCOPES_LIBS) -o $@' "include $MODULE"
    make check
    [[ ! -e pa-data ]]
    make PA_PROFILING=1 pa-report
    same "$(rows functions.csv function=phase | cells calls) $(rows functions.csv function=solve | cells calls)" "1 3"
    # shellcheck disable=SC2046 # several words
    gfortran runtime/scopes.f90 $(PKG_CONFIG_PATH=$PREFIX/share/pkgconfig pkg-config --libs pa-profiling)
}

# One thread has 300 times the work of each other one, so the imbalance shows on a busy machine too.
test_the_hybrid_example_shows_its_imbalance() {
    cp -R --no-preserve=mode "$SOURCE_DIR/examples/hybrid" example
    PKG_CONFIG_PATH=$PREFIX/share/pkgconfig make -C example PA_PROFILING=1 pa-report OMP_NUM_THREADS=2 \
        MPIRUN='mpirun --allow-run-as-root --oversubscribe --bind-to none -n 2'
    RESULTS=example/pa-results
    contains "$RESULTS/index.html" "Uneven over ranks"
    contains "$RESULTS/index.html" "4 threads"
    same "$(rows functions.csv function=energy | cells calls)" 2
}

test_the_example_finds_the_module_through_pkg_config() {
    cp -R --no-preserve=mode "$SOURCE_DIR/examples/make" example
    sed -i 's/ROUNDS = 20000/ROUNDS = 100/' example/smooth.c
    PKG_CONFIG_PATH=$PREFIX/share/pkgconfig make -C example PA_PROFILING=1 pa-report
    RESULTS=example/pa-results
    same "$(rows parts.csv function=filters_blend role=fallback kind=loop | total entries)" 100
}

run_cases "$@"
