#!/usr/bin/env bash
# Real compilers' remarks, in one vocabulary.
source "$(dirname "$0")/../harness/e2e.sh"

# The value of a macro of remarks.h.
option() {
    grep -A 1 "#define $1" "$SOURCE_DIR/pa-build/remarks/remarks.h" | grep -m 1 -o '".*"' | tr -d '"'
}

# said MARK KIND: what read.txt has of that kind for a loop, without the messages
said() {
    awk -F ' [|] ' -v start="$(line reasons.c "$1") $2 " 'index($1, start) == 1 { print substr($1, length(start) + 1) }' read.txt |
        paste -sd ,
}

causes() {
    said "$1" vectorization | sed -E 's/ at [0-9]+//g'
}

test_gcc() {
    local times
    # The second compile appends the same again.
    for times in 1 2; do
        gcc -O3 -mavx2 -funroll-loops -S reasons.c "$(option REMARKS_GCC_OPTION)=said.txt" -o "$times.s"
    done
    front remarks said.txt > read.txt
    same "$(said overlap vectorization)" "256 0x0,epilogue 128 0x0"
    same "$(said overlap versioning)" "0 0x0"
    same "$(said calling vectorization)" "call at $(line reasons.c call)"
    same "$(said calling unrolling)" "8 0x0"
    same "$(causes carried) $(causes scattered) $(causes length)" "dependence dependence trip-count"
    same "$(causes roots)" "control-flow,math-errno"
    contains read.txt "the loop calls g |"
    lacks read.txt "header execution count"
    lacks read.txt " = "
}

test_clang() {
    local compiler
    for compiler in clang clang-19; do
        command -v "$compiler" > /dev/null || continue
        "$compiler" -O3 -mavx2 -gline-tables-only -S reasons.c -foptimization-record-file=said.yaml \
            "-foptimization-record-passes=$(option REMARKS_LLVM_PASSES)"
        front remarks said.yaml > read.txt
        same "$(said overlap vectorization)" "0 8x4"
        same "$(said calling vectorization)" "call at $(line reasons.c call)"
        same "$(said three unrolling)" "complete 3 0x0"
        same "$(causes scattered) $(causes length) $(causes roots) $(causes sum)" \
            "dependence trip-count math-errno reduction" "$compiler"
    done
}

test_clang_names_a_file_beside_the_build_folder() {
    mkdir build src
    mv reasons.c src
    cd build || exit
    clang -O3 -gline-tables-only -S "${PWD%/*}/src/reasons.c" -foptimization-record-file=said.yaml
    same "$(front remarks said.yaml | sed 's/.* | //' | sort -u)" "${PWD%/*}/src/reasons.c"
}

test_no_file_is_silence_and_a_torn_one_an_error() {
    exits 0 front remarks none.txt
    same "$(< stdout)" ""
    printf -- "--- !Passed\nPass: 'loop\n" > torn.yaml
    exits 2 front remarks torn.yaml
    contains stderr "torn.yaml:3: cannot read"
}

run_cases "$@"
