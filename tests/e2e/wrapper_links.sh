#!/usr/bin/env bash
# Probes reach the program through every kind of link, optimizer at link time, cache and stacked wrapper.
source "$(dirname "$0")/../harness/e2e.sh"

FLAGS=(-O2 -fno-unroll-loops)

write_sources() {
    cat > work.c << 'END'
double work(int n)
{
    volatile double sum = 0;
    for (int i = 0; i < n; i++) /* @work */
        sum += i;
    return sum;
}
END
    cat > main.c << 'END'
double work(int n);
int main(int count, char **words)
{
    return work(count * 1000) + work(count * 500) < 0;
}
END
}

report() {
    rm -rf pa-data pa-results
    ./probed
    pa-report > /dev/null
}

# counted WHAT: ./probed runs, and its loop has the right counts and its own source loop
counted() {
    report
    same "$(parts work.c work kind=loop | counts)" "2 1500" "$1"
    same "$(loop work.c work | cells marks | tr -cd "?")" "" "marks of a guessed loop after $1"
}

test_static_links_and_other_linkers() {
    write_sources
    pa-build gcc "${FLAGS[@]}" -fPIE -c work.c main.c
    local link
    for link in "gcc -static" "gcc -static-pie" "clang -static" "gcc -fuse-ld=gold" "clang -fuse-ld=lld" \
        "gcc -Wl,--gc-sections,--as-needed,-Bstatic -lm -Wl,-Bdynamic"; do
        # shellcheck disable=SC2086 # a command with its options
        pa-build $link work.o main.o -o probed
        counted "$link"
    done
}

test_libraries_and_partial_links() {
    write_sources
    pa-build gcc "${FLAGS[@]}" -fPIC -c work.c
    pa-build gcc -shared -nostdlib -Wl,--no-undefined work.o -o libwork.so
    gcc main.c -L. -lwork -Wl,-rpath,"$PWD" -o probed
    counted "a probed library in a plain program"
    pa-build clang -r -nostdlib work.o -o partial.o
    pa-build gcc main.c partial.o -o probed
    counted "-r"
}

test_gcc_optimizes_at_link_time() {
    write_sources
    mkdir sub
    (cd sub && pa-build gcc "${FLAGS[@]}" -flto -c ../work.c && gcc-ar rcsT libwork.a work.o)
    local options
    for options in -flto "-flto=2 -flto-partition=max -pipe -g" "-flto -flto-partition=none"; do
        # shellcheck disable=SC2086 # several options
        pa-build gcc "${FLAGS[@]}" $options main.c -Lsub -lwork -o probed
        counted "$options"
    done
    holds "$(rows remarks.csv file~*work.c kind=vectorization | count) > 0" "remarks of the optimizer"
    pa-build gcc "${FLAGS[@]}" -flto -ffat-lto-objects -c work.c
    pa-build gcc -fno-lto main.c work.o -o probed
    counted "a fat object"
}

test_clang_optimizes_at_link_time() {
    write_sources
    echo 'int native = 1;' > native.c
    echo 'extern int native; int *keep = &native;' >> main.c
    pa-build clang -c native.c
    local options
    for options in -flto "-flto=thin -g" "-flto -fuse-ld=lld" "-flto=thin -fuse-ld=lld"; do
        pa-build clang "${FLAGS[@]}" "${options%% *}" -c work.c
        rm -f libwork.a
        llvm-ar rcs libwork.a work.o native.o
        # shellcheck disable=SC2086 # several options
        pa-build clang "${FLAGS[@]}" $options main.c -Wl,--whole-archive -L. -lwork -Wl,--no-whole-archive -o probed
        counted "$options"
    done
    holds "$(rows remarks.csv file~*work.c kind=vectorization | count) > 0" "remarks of the optimizer"
}

test_a_newer_lld_leaves_no_assembly_beside_the_objects() {
    command -v clang-19 ld.lld-19 | wc -l | grep -qx 2 || skip "clang-19 or lld-19 is missing"
    write_sources
    mkdir objects
    pa-build clang-19 "${FLAGS[@]}" -flto=thin -c work.c -o objects/work.o
    pa-build clang-19 "${FLAGS[@]}" -flto=thin -fuse-ld=lld main.c objects/work.o -o probed
    counted "ThinLTO"
    same "$(ls objects)" work.o
}

test_configure_leaves_no_data() {
    echo 'int main(void) { for (volatile int i = 0; i < 9; i++); return 0; }' > conftest.c
    local cc
    for cc in gcc clang; do
        pa-build --data-dir pa-data $cc -o conftest conftest.c
        ./conftest
        [[ ! -e pa-data ]] || fail "conftest wrote data under $cc"
    done
}

test_ranges_of_the_compile_reach_the_optimizer() {
    write_sources
    echo 'work.c' > ranges.txt
    local cc
    for cc in gcc clang; do
        pa-build --ranges ranges.txt $cc "${FLAGS[@]}" -flto -c work.c main.c
        pa-build $cc -O2 -flto work.o main.o -o probed
        counted $cc
        same "$(rows ranges.csv range=1 | cells file)" work.c "the range under $cc"
    done
}

hits() {
    ccache --print-stats | awk '/_cache_hit/ { sum += $2 } END { print sum }'
}

test_a_cache_hit_has_probes_and_the_current_ranges() {
    write_sources
    local front before
    for front in "pa-build --ranges ranges.txt ccache gcc" "ccache pa-build --ranges=ranges.txt clang"; do
        echo 'other.c' > ranges.txt
        $front "${FLAGS[@]}" -c work.c
        echo 'work.c' > ranges.txt
        before=$(hits)
        $front "${FLAGS[@]}" -c work.c
        same "$(hits)" "$before" "hits after the ranges changed"
        rm work.o
        $front "${FLAGS[@]}" -c work.c
        same "$(hits)" $((before + 1)) "hits with nothing changed"
        $front main.c work.o -o probed
        counted "$front"
        holds "$(rows remarks.csv file~*work.c | count) > 0" "remarks from the cache"
        echo '/* a comment */' >> work.c
        $front "${FLAGS[@]}" -c work.c
        same "$(hits)" $((before + 1)) "hits after the source changed"
    done
}

test_stacked_wrappers_probe_once() {
    write_sources
    printf '#!/bin/sh\nexec pa-build gcc "$@"\n' > script
    chmod +x script
    mkdir masks
    ln -s "$(command -v ccache)" masks/gcc
    local front
    for front in "pa-build pa-build clang" "pa-build ./script" "pa-build mpicc" "pa-build env A=1 gcc" \
        "env PATH=$PWD/masks:$PATH pa-build gcc"; do
        $front "${FLAGS[@]}" -c work.c
        $front work.o main.c -o probed
        counted "$front"
    done
}

test_an_install_may_lie_anywhere() {
    write_sources
    cp -R "$PREFIX" "a b,c"
    ln -s "a b,c/bin/pa-build" link
    ./link gcc "${FLAGS[@]}" -flto work.c main.c -o probed
    counted "a copied install"
    ldd probed > libraries
    contains libraries "$PWD/a b,c/"
}

test_the_link_sets_the_data_folder() {
    write_sources
    mkdir elsewhere
    local cc
    for cc in gcc clang; do
        pa-build --data-dir "$cc \"data\"" $cc "${FLAGS[@]}" work.c main.c -o probed
        (cd elsewhere && ../probed)
        pa-report "$cc \"data\"" > /dev/null
        same "$(parts work.c work kind=loop | counts)" "2 1500" $cc
        readelf -lW probed | grep GNU_STACK > stack
        lacks stack RWE
    done
}

test_code_without_probes_is_listed() {
    write_sources
    echo 'int bare(int n) { return n; }' | tee bare.c large.c > plain.c
    gcc -Dbare=plain -c plain.c
    local cc
    for cc in gcc clang; do
        pa-build $cc -ffreestanding -c bare.c
        pa-build $cc -mcmodel=large -Dbare=large -c large.c
        pa-build $cc -O2 -c main.c
        pa-build $cc "${FLAGS[@]}" work.c main.o bare.o large.o plain.o -o probed
        counted $cc
        contains pa-results/listing.txt "-ffreestanding code"
        contains pa-results/listing.txt "medium code model"
        contains pa-results/listing.txt plain.o
        lacks pa-results/listing.txt main.o
    done
}

test_code_whose_probes_the_assembler_refuses_is_built_and_listed() {
    write_sources
    # This jump has only a short form, which the probes put out of reach of its target.
    cat > spoiled.c << 'END'
#define WAIT(n) while (a[n]) continue
__attribute__((used)) void spoiled(volatile int *a)
{
    __asm__ volatile("jrcxz over");
    WAIT(0); WAIT(1); WAIT(2); WAIT(3); WAIT(4);
    __asm__ volatile("over:");
}
END
    local command
    for command in gcc "gcc -pipe" "gcc -save-temps" clang "clang -save-temps" "clang -fno-integrated-as"; do
        # shellcheck disable=SC2086 # a command with its options
        exits 0 pa-build $command -O2 -c spoiled.c
        same "$(wc -l < stderr)" 1 "lines on stderr under $command"
        contains stderr "has no probes"
        pa-build gcc "${FLAGS[@]}" work.c main.c spoiled.o -o probed
        counted "$command"
        grep spoiled pa-results/listing.txt > notes
        contains notes "assembler refused the code"
    done
    for command in gcc clang; do
        exits 0 pa-build $command -O2 -flto work.c main.c spoiled.c -o probed
        contains stderr "has no probes: the assembler refused the code with probes"
        ./probed
    done
}

test_a_function_that_clang_cuts_up_is_listed() {
    write_sources
    pa-build clang "${FLAGS[@]}" -fbasic-block-sections=all work.c main.c -o probed
    ./probed
    exits 2 pa-report
    contains stderr "work: -fsplit-machine-functions or -fbasic-block-sections"
}

test_a_program_without_libc_is_left_alone() {
    echo 'void _start(void) { for (volatile int i = 0; i < 9; i++); __asm__("syscall" :: "a"(60), "D"(7)); }' > start.c
    pa-build --data-dir data gcc -O2 -static -nostdlib start.c -o probed
    exits 7 ./probed
    pa-build gcc -O2 -c start.c
    exits 1 pa-build gcc -static -nostdlib start.o
    contains stderr "start.o has probes, which need the C library"
}

test_a_range_is_found_in_an_included_source() {
    write_sources
    echo '#include "work.c"' > unity.h
    echo '#include "unity.h"' > unity.c
    echo 'work.c' > ranges.txt
    local cc
    for cc in gcc clang; do
        pa-build --ranges ranges.txt $cc "${FLAGS[@]}" -c unity.c main.c
        pa-build $cc unity.o main.o -o probed
        counted $cc
        lacks pa-results/listing.txt main.o
    done
}

test_a_range_that_reaches_nothing_is_named() {
    write_sources
    echo 'absent.c' > ranges.txt
    local cc
    for cc in gcc clang; do
        pa-build --ranges ranges.txt $cc "${FLAGS[@]}" -c work.c main.c
        pa-build $cc work.o main.o -o probed
        rm -rf pa-data pa-results
        ./probed
        pa-report > said 2>&1 || true
        cat pa-results/listing.txt >> said || true
        contains said absent.c
    done
}

run_cases "$@"
