#!/usr/bin/env bash
# Merging, sources, ranges and the output folder, with real compilers.
source "$(dirname "$0")/../harness/e2e.sh"

FUSE=(gcc -O2 -floop-nest-optimize -fno-tree-vectorize fuse.c)
SPLIT=(gfortran -O2 -ftree-loop-distribution -fno-tree-vectorize split.f90 split_main.f90)

# A program whose one loop, in work(), makes $2 trips.
write_counter() {
    mkdir -p "$(dirname "$1")"
    cat > "$1" <<EOF
static volatile int sink;
void ${3:-work}(void)
{
    for (int i = 0; i < $2; i++) /* @count */
        sink = i;
}
EOF
    echo 'void work(void); int main(void) { work(); return 0; }' > start.c
}

test_self_times_and_the_time_outside_add_up_to_the_run() {
    for build in "gcc -O3 blocks.c" "--functions g++ -O2 inline.cpp" "${FUSE[*]}"; do
        read -ra words <<< "$build"
        profile "${words[@]}"
        near "$(rows loops.csv | total self_s) + $(rows outside.csv | total self_s)" \
            "$(rows processes.csv | total run_s)" 1e-6 "$build"
        near "$(rows threads.csv | total self_s)" "$(rows loops.csv | total self_s)" 1e-6 "$build: threads"
    done
}

test_a_fused_loop_is_shared_by_the_table_of_the_build_or_the_report() {
    REPORT='--basis table' profile --table fuse-table.csv "${FUSE[@]}"
    local second
    second=$(loop fuse.c second | cells id)
    same "$(rows distribution.csv "loop_id=$second" | cells ratio basis)" "0.650000000 table"
    same "$(loop fuse.c second | cells iterations)" $((4096 * 20000))
    printf 'Mnemonic;Operands;Cycles\r\nMULSS;;1,5\r\nDIVSS;;0,5\r\n*;;0\r\n' > other.csv
    pa-report --table other.csv pa-results/profile.xml > /dev/null
    same "$(rows distribution.csv "loop_id=$second" | cells ratio)" 0.250000000
    echo 'add;;fast' >> other.csv
    exits 2 pa-report --table other.csv
    contains stderr other.csv:5:
    exits 2 pa-report --table zen9
    contains stderr zen3
}

test_inspect_needs_no_run() {
    pa-build "${FUSE[@]}" -c
    pa-build gcc fuse.o -o probed
    ar rcs fuse.a fuse.o
    for binary in probed fuse.o fuse.a; do
        pa-report inspect --table fuse-table.csv "$binary" > /dev/null
        same "$(RESULTS=pa-inspect rows distribution.csv ratio=0.650000000 | count)" 1 "$binary"
        same "$(RESULTS=pa-inspect rows parts.csv | distinct trips)" "" "$binary: trips"
        contains pa-inspect/listing.txt 'b[i] * 3'
    done
    exits 2 pa-report inspect /bin/true
    contains stderr 'pa-build'
}

test_ranges_are_numbered_summed_and_explained() {
    local first last
    first=$(line split.f90 split) last=$(line split.f90 split-end)
    printf 'split.f90,sub1,%d,%d\nabsent.c\n' "$first" "$last" > ranges.txt
    profile --ranges ranges.txt "${SPLIT[@]}" 2> warnings
    same "$(rows ranges.csv | distinct range)" "1 1.1 1.2 2"
    near "$(rows ranges.csv 'range~1.*' | total total_s)" "$(rows ranges.csv range=1 | total total_s)" 1e-8
    same "$(rows ranges.csv range=2 | cells note)" "matched nothing"
    contains warnings absent.c
    printf '*mod-loop-only\nsplit.f90,sub1,%d,%d\n' "$first" "$((first + 1))" > ranges.txt
    profile --ranges ranges.txt "${SPLIT[@]}" 2> warnings
    same "$(rows ranges.csv | distinct range)" 1.2
    contains warnings "cut through the loop at split.f90:$first"
}

test_suggested_ranges_take_the_hot_loops() {
    mv fuse.c 'a [b], c.c'
    profile gcc -O2 -fno-tree-vectorize 'a [b], c.c'
    local hottest
    hottest=$(rows loops.csv | cells self_s first_line | sort -rg | awk 'NR == 1 { print $2 }')
    pa-report suggest > ranges.txt
    profile --ranges ranges.txt gcc -O2 -fno-tree-vectorize 'a [b], c.c'
    same "$(rows ranges.csv range=1 | cells first_line note)" "$hottest "
}

test_library_loops_are_suggested_by_the_loop_that_calls_them() {
    cat > sorts.cpp << EOF
#include <algorithm>
int main()
{
    static unsigned items[20000];
    for (unsigned round = 1; round < 20; round++) { // @rounds
        std::generate(items, items + 20000, [seed = round]() mutable { return seed = seed * 69069 + 1; });
        std::sort(items, items + 20000);
    }
    return items[0] > items[1];
}
EOF
    profile g++ -O2 sorts.cpp
    same "$(pa-report suggest | grep -v '^[#*]' | cut -d, -f1-3)" "sorts.cpp,main,$(line sorts.cpp rounds)"
}

test_nodes_that_built_in_other_folders_are_joined() {
    for node in one two; do
        mkdir $node
        (cd $node && write_counter src/count.c 10 && REPORT='--source-root .' profile gcc -O2 src/count.c start.c)
    done
    pa-report one/pa-results/profile.xml two/pa-results/profile.xml > /dev/null
    same "$(rows loops.csv | cells file iterations)" "src/count.c 20"
}

test_a_deleted_loop_is_shown_as_deleted() {
    printf 'int main(void)\n{\n    for (int i = 0; i < 99; i++)\n        ;\n}\n' > gone.c
    echo gone.c,main,3,4 > ranges.txt
    profile --ranges ranges.txt gcc -O2 gone.c
    same "$(rows ranges.csv range=1 | cells note)" "deleted by the optimizer"
}

test_an_older_build_is_left_out() {
    write_counter count.c 1000
    profile gcc -O2 count.c start.c
    write_counter count.c 77
    pa-build gcc -O2 count.c start.c -o probed
    ./probed
    exits 0 pa-report
    contains stderr 'count.c: data of an older build'
    same "$(parts count.c count | counts)" "1 77"
}

test_an_inline_function_of_two_units_has_one_set_of_parts() {
    echo 'extern volatile int sink; __attribute__((noinline)) inline void f(int n) { while (n--) sink = n; } // @f' > f.h
    echo '#include "f.h"
void a() { f(5); }' > a.cpp
    echo '#include "f.h"
volatile int sink; void a(); int main() { a(); f(6); }' > b.cpp
    profile g++ -O1 a.cpp b.cpp
    same "$(parts f.h f | cells entries trips)" "2 11"
}

test_sources_are_found_checked_and_told_apart() {
    write_counter tree/a/same.c 10
    write_counter tree/b/same.c 20 other
    echo 'void work(void), other(void); int main(void) { work(); other(); }' > tree/main.c
    (cd tree && pa-build gcc -O2 a/same.c b/same.c main.c -o ../probed)
    ./probed
    mv tree moved
    sed -i '1i /* a new line */' moved/b/same.c
    pa-report --source-root moved > /dev/null
    same "$(rows loops.csv | distinct file)" "a/same.c b/same.c"
    contains pa-results/listing.txt 'i < 10'
    lacks pa-results/listing.txt 'i < 20'
    mv moved tree
    exits 0 pa-report
    contains stderr 'b/same.c: the file has changed'
}

test_the_folder_survives_a_failure_and_keeps_other_files() {
    write_counter count.c 10
    profile --functions gcc -O2 count.c start.c
    echo mine > pa-results/notes.html
    cp -r pa-results before
    (ulimit -f 1 && exits 2 pa-report --release new)
    diff -r before pa-results
    rm -r pa-data
    pa-build gcc -O2 count.c start.c -o probed
    ./probed
    pa-report > /dev/null
    pa-report inspect -o pa-results probed > /dev/null
    [[ -e pa-results/notes.html && -e pa-results/profile.xml && ! -e pa-results/functions.csv ]] || fail "$(ls pa-results)"
}

test_no_cell_is_a_formula() {
    write_counter '=1+1, é.c' 10
    PA_TEST='@sum(1)' profile gcc -O2 './=1+1, é.c' start.c
    same "$(rows loops.csv | cells file)" "'=1+1, é.c"
    same "$(rows tests.csv | cells test)" "'@sum(1)"
}

test_an_empty_report_says_why() {
    mkdir empty
    exits 2 pa-report empty
    contains stderr 'empty: it holds no run'
    write_counter count.c 10
    echo elsewhere.c > ranges.txt
    pa-build --ranges ranges.txt gcc -O2 count.c start.c -o probed
    ./probed
    exits 2 pa-report
    contains stderr elsewhere.c
    [[ ! -e pa-results ]] || fail "a folder was left"
}

run_cases "$@"
