#!/usr/bin/env bash
# What the probes leave as it was, and what they can see, whatever the debug options.
source "$(dirname "$0")/../harness/e2e.sh"

# Prints each run of instructions from the target of a backward branch to that branch, with no branch between.
innermost_bodies() {
    objdump -d --no-show-raw-insn "$1" | awk -F'\t' '
        NF < 2 { next }
        { address = $1; gsub(/[ :]/, "", address); split($2, word, / +/) }
        word[1] !~ /^(j|call|ret)/ { at[address] = ++count; sub(/ *#.*/, "", $2); text[count] = $2; next }
        word[1] ~ /^j/ && word[1] != "jmp" && word[2] in at {
            for (i = at[word[2]]; i <= count; i++) print text[i]
            print word[1]
        }
        { split("", at) }'
}

test_a_counted_inner_loop_keeps_its_body() {
    local compile
    for compile in 'gcc -O3 matmul.c' 'gcc -O2 spmv.c' 'clang -O3 vector.c' 'gfortran -O3 split.f90'; do
        # shellcheck disable=SC2086 # the words of a command
        $compile -c -o plain.o && pa-build $compile -c -o probed.o
        innermost_bodies plain.o >plain.txt
        holds "$(wc -l <plain.txt) > 8" "$compile: instructions in loops"
        same "$(innermost_bodies probed.o)" "$(cat plain.txt)" "$compile"
    done
}

test_a_lent_register_comes_back() {
    needs_cpu avx2
    RUN='./probed 3' profile gcc -O3 -march=x86-64-v3 spmv.c
    objdump -d probed | sed -n '/<multiply>:/,/^$/p' >multiply.txt
    contains multiply.txt '%r13,-0x80(%rsp)'
    gcc -O3 -march=x86-64-v3 spmv.c -o plain
    same "$(cat probed.out)" "$(./plain 3)"
    same "$(rows parts.csv function=multiply | counts)" "$((3 + 60000)) $((60000 + 390000))"
}

test_an_inner_loop_counts_the_trips_around_it() {
    needs_cpu avx2
    local points
    # With 3 points the guard of the vector loop sends each trip round it.
    for points in 33 3; do
        sed "s/n = 33/n = $points/; s/1, 6000/1, 10/" stencil.f90 > grid.f90
        unchanged gfortran -O3 -march=x86-64-v3 grid.f90
        contains pa-results/profile.xml 'plus="1"'
        same "$(rows parts.csv "loop_id=$(rows loops.csv first_line=11 | cells id)" | total trips)" \
            $((10 * (points - 2) ** 2))
    done
}

test_split_debug_information_gives_the_same_parts() {
    local compiler whole
    printf '%s\n' '#include <algorithm>' 'int cells[999];' \
        'int main(int count, char **) {' \
        '    for (int i = 0; i < 998 + count; i++) cells[i] = std::min(i * 7 % 31, count + 20);' \
        '    return *std::max_element(cells, cells + 998 + count) + *std::max_element(cells, cells + 99 * count) - 42;' \
        '}' >twice.cpp
    for compiler in g++ 'g++ -gdwarf-4' clang++; do
        # shellcheck disable=SC2086 # the words of a command
        profile $compiler -O2 -g twice.cpp
        whole=$(rows loops.csv | cells file first_line iterations marks | sort)
        # shellcheck disable=SC2086
        profile $compiler -O2 -g -gsplit-dwarf twice.cpp
        same "$(rows loops.csv | cells file first_line iterations marks | sort)" "$whole" "$compiler"
    done
}

test_an_interpreter_counts_its_dispatches() {
    printf '%s\n' 'volatile int odd; char code[1001];' 'int main(void) {' \
        '    static void *const table[] = {&&add, &&twice, &&end};' \
        '    long sum = 0; const char *at = code;' \
        '    for (int i = 0; i < 1000; i++) code[i] = (char)(i % 2 + odd);' \
        '    code[1000] = 2;' '    goto *table[(int)*at++];' \
        'add: sum += odd; goto *table[(int)*at++];' 'twice: sum *= 2 + odd; goto *table[(int)*at++];' \
        'end: return (int)sum;' '}' >threaded.c
    profile gcc -O2 -fno-tree-vectorize threaded.c
    same "$(rows parts.csv kind=loop | counts)" "2 $((1000 + 1001))"
}

test_a_file_with_no_loop_is_not_called_unprobed() {
    echo 'int one(void) { return 1; }' >one.c
    profile gcc -O2 one.c fuse.c
    lacks pa-results/listing.txt 'no probes'
}

run_cases "$@"
