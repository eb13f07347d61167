#!/usr/bin/env bash
# Probes leave the machine as it was, and count rightly, whatever the control flow and the code model.
source "$(dirname "$0")/../harness/e2e.sh"

# Each loop stays one part, so that its counts are those of the source.
WHOLE=(-fno-unroll-loops -fno-tree-vectorize)

# parts_of FILE MARK: as `parts`, but the loop may also start on the next line, where `do` has no code
parts_of() {
    local first
    first=$(line "machine/$1" "$2")
    { rows loops.csv "first_line=$first" && rows loops.csv "first_line=$((first + 1))" | tail -n +2; } > found
    rows parts.csv "loop_id=$(cells id < found)"
}

# counted FILE 'MARK ENTRIES TRIPS'...
counted() {
    local wanted mark
    for wanted in "${@:2}"; do
        mark=${wanted%% *}
        same "$mark $(parts_of "$1" "$mark" | counts)" "$wanted" "$build"
    done
}

# try FILE 'COMPILER OPTION...'
try() {
    local words
    build=$2
    read -ra words <<< "$2"
    unchanged "${words[@]}" "${WHOLE[@]}" "machine/$1" -lm -pthread
}

state() {
    try state.c "$1"
    counted state.c {red_zone,fixed_red_zone,flags,carry,vectors,x87,environment,realigned,thread_locals}' 1 100' \
        {spare,microsoft,preserving}' 1 7'
}

flow() {
    try flow.c "$1"
    counted flow.c {asm_goto,asm_labels,cold}' 1 100' 'computed 3 300' 'tail 2 201' 'noreturn 3 300' \
        'setjmp 1 3' 'irreducible 200 2000'
    # Clang may copy the first jump through the table in front of the loop.
    near "$(parts_of flow.c table | total trips)" 100 "$([[ $1 == clang* ]] && echo 1 || echo 0)" "table, $build"
    same "$(parts_of flow.c recursive | total trips)" 62 "recursive, $build"
    [[ $1 != gcc* ]] || counted flow.c 'nested 2 200'
}

test_state_under_gcc() {
    state 'gcc -O0'
    state 'gcc -O2 -fPIC'
    state 'gcc -Os -fPIC -mtls-dialect=gnu2 -masm=intel -fno-omit-frame-pointer'
    state 'gcc -O2 -mforce-indirect-call -fstack-clash-protection'
}

test_state_under_clang() {
    state 'clang -O0'
    state 'clang -O2 -fPIC'
    state 'clang -Os -masm=intel -fno-omit-frame-pointer -fstack-clash-protection'
}

test_flow_under_gcc() {
    flow 'gcc -O0'
    flow 'gcc -O2 -fcf-protection -fno-plt'
    flow 'gcc -Os -masm=intel -fno-pic -no-pie'
    flow 'gcc -O2 -pg -mindirect-branch=thunk -mfunction-return=thunk'
}

test_flow_under_clang() {
    flow 'clang -O0'
    flow 'clang -O2 -fcf-protection -fno-plt'
    flow 'clang -Os -masm=intel -fno-pic -no-pie'
    flow 'clang -O2 -pg -mretpoline'
}

test_functions_are_probed_as_safely() {
    BUILD=--functions
    state 'gcc -O2 -pg -mfentry'
    state 'clang -O2'
    flow 'gcc -O2 -fcf-protection -fpatchable-function-entry=5'
    flow 'clang -Os -masm=intel'
}

# A range on each line puts probes between all plain statements.
test_plain_statements_are_probed_as_safely() {
    local file build
    export PA_EVENTS=none
    BUILD='--ranges ranges'
    for file in state.c flow.c; do
        seq 1 2 200 | awk -v file=$file '{ print file ",*," $1 "," $1 }' > ranges
        for build in 'gcc -O2 -fPIC' 'clang -O2 -fPIC -fcf-protection'; do
            try $file "$build"
        done
    done
}

test_counts_in_registers_are_exact_under_signals() {
    local entries trips handled
    for build in 'gcc -O2' 'gcc -O1 -fno-omit-frame-pointer' 'clang -O2'; do
        RUN='./probed 2> wanted' try nests.c "$build"
        objdump -d probed | sed -n '/<nest>:/,/^$/p' > nest.txt
        contains nest.txt 0xffff0001
        read -r entries trips handled < wanted
        holds "$handled > 10" "signals"
        counted nests.c "inner $entries $trips" "outer $((2000 + handled)) $entries"
    done
}

test_a_crash_cuts_off_one_batch_at_most() {
    local entries
    RUN='./probed crash 2> wanted; true' profile gcc -O2 "${WHOLE[@]}" machine/nests.c
    read -r entries _ < wanted
    near "$(parts_of nests.c inner | total entries)" "$((entries - 500))" 500
    contains pa-results/listing.txt "cut short"
}

test_a_counter_of_32_bits_goes_round() {
    local mark
    build='gcc -O2'
    profile gcc -O2 machine/wide.c
    counted wide.c 'all 1 4294967296' 'odd 1 12000'
    for mark in signed missed chasing; do
        same "$mark $(parts_of wide.c $mark | total trips)" "$(grep $mark probed.out)"
    done
    same "$(parts_of wide.c over | counts)" \
        "1 $(awk 'BEGIN { for (j = 0; j < 2^32 - 200000; j = (j + 1000001) % 2^32) n++; print n }')"
}

run_cases "$@"
