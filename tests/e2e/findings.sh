#!/usr/bin/env bash
# Each finding, provoked with real compilers; and none where nothing is wrong.
source "$(dirname "$0")/../harness/e2e.sh"

# finding FILE MARK TITLE: leaves that finding of the marked loop, on one line, in the file `finding`.
finding() {
    sed -n '/^FINDINGS/,/^[A-Z][A-Z ]*[A-Z]/p' pa-results/listing.txt |
        awk -v RS= '{ gsub(/[ \n]+/, " "); print }' | grep -F " $1:$(line "$1" "$2"): $3" > finding ||
        fail "no finding '$3' for @$2: $(head -c 5000 pa-results/listing.txt)"
    contains pa-results/index.html "$3"
}

build() {
    needs_cpu avx2
    pa-build "$@" -mavx2 faults.c -o faults -lm
}

run() {
    rm -rf pa-data
    ./faults "$@" > /dev/null
    pa-report > summary
}

test_a_scalar_loop_has_its_blocking_line_and_remedy() {
    build gcc -O3
    run waves
    finding faults.c waves "Not vectorized"
    contains finding "where faults.c:$(line faults.c waves-blocks) a[i] = sinf(angle);"
    contains finding "-ffast-math"
    contains summary "Not vectorized"
    run carry
    finding faults.c carry "Not vectorized"
    contains finding "an earlier one"

    build clang -O3
    run sum
    finding faults.c sum "Not vectorized"
    contains finding "omp simd reduction"
}

test_flags_that_keep_the_vectorizer_off_are_named() {
    build gcc -O1
    run scale
    finding faults.c scale "Not vectorized"
    contains finding "built at -O1"
    build gcc -O3 -fno-tree-vectorize
    run scale
    finding faults.c scale "Not vectorized"
    contains finding "turn the vectorizer off"
}

# vector_faults COMPILER STEP: one trip of that compiler's vector body does STEP iterations.
vector_faults() {
    build "$1" -O3
    run overlap
    finding faults.c scale "Always in the fallback"
    contains finding "failed 20,000 times and never passed"

    run scale $((2 * $2 - 1))
    finding faults.c scale "M"
    contains finding "in the remainder"
    contains finding "from $((2 * $2 - 1)) to $((2 * $2))"

    run scale 3
    finding faults.c scale "Too few iterations for its vector width"
    contains finding " 3 iterations an entry, and one trip of the vector body does $2"

    run unreached
    finding faults.c scale "No test reaches its vector body"

    run scale
    lacks pa-results/listing.txt "remainder has"
    lacks pa-results/listing.txt "in the fallback"
    lacks pa-results/listing.txt "Too few"
    lacks pa-results/listing.txt "No test reaches"
}

test_vector_faults_under_gcc() {
    vector_faults gcc 8
}

test_vector_faults_under_clang() {
    vector_faults clang 32
}

test_division_and_stalls() {
    build gcc -O3
    run divide
    finding faults.c divide "Bound by division"
    run chase 12000000
    finding faults.c chase "Slower than its instructions explain"
    contains finding "at = next[at];"
}

test_vectors_are_not_advised_where_they_cannot_help() {
    build gcc -O3
    run nap 10
    finding faults.c nap "Its time is in its calls"
    contains finding "usleep(10000);"
    contains finding "while it waits"
    lacks pa-results/listing.txt "Not vectorized"
    for rounds in 100 30000; do
        run churn "$rounds"
        lacks pa-results/listing.txt "Not vectorized"
    done
    contains pa-results/listing.txt "Its time is in its calls"
    run carry 3
    finding faults.c carry "Entered often for few iterations"
    contains finding "averages 2 iterations"
}

test_a_library_loop_points_at_the_code_that_runs_it() {
    cat > lookup.cpp << 'END'
#include <set>
int main(int argc, char **)
{
    std::set<int> keys;
    while (keys.size() < 1000)
        keys.insert(keys.size() * 7);
    unsigned found = 0;
    for (unsigned i = 0; i < 3000000; i++) /* @lookups */
        found += keys.count(i * 2654435761u % 7000 * argc);
    return !found;
}
END
    profile g++ -O2 lookup.cpp
    grep -A1 "Hot inside a library's header, .* at stake (" pa-results/listing.txt > finding
    contains finding "lookup.cpp:$(line lookup.cpp lookups) "
}

test_a_planted_imbalance_is_on_the_front_page() {
    for compiler in gcc clang; do
        profile "$compiler" -O2 -fopenmp uneven.c
        finding uneven.c rows "Uneven over threads"
        contains pa-results/index.html "Balance over threads and ranks"
    done

    RUN="mpirun --allow-run-as-root --oversubscribe -n 2 ./probed" profile mpicc -O2 -fopenmp -DWITH_MPI uneven.c
    finding uneven.c rows "Uneven over ranks"
    contains pa-results/index.html "2 ranks"
    contains pa-results/index.html "4 threads"
}

test_separate_runs_are_no_imbalance() {
    build gcc -O3
    ./faults scale 3 > /dev/null
    ./faults scale > /dev/null
    pa-report > summary
    lacks pa-results/listing.txt "Uneven"
}

test_a_wait_for_other_threads_is_named_as_one() {
    cat > waits.c <<'END'
#include <unistd.h>
int main(void)
{
    for (int round = 0; round < 20; round++) { /* @rounds */
#pragma omp parallel for num_threads(2)
        for (int i = 0; i < 2; i++)
            usleep(5000 * i);
    }
}
END
    profile gcc -O2 -fopenmp waits.c
    finding waits.c rounds "Its time is in its calls"
    contains finding "waits for the slowest"
    lacks pa-results/listing.txt "Not vectorized"
}

run_cases "$@"
