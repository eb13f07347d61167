# shellcheck shell=bash disable=SC2154 # bench/run sets the variables
# Each source loop's share of a run, against perf's samples of the same run.
#
# Nothing but the loops' lines is taken from the report. A sample goes to the innermost loop whose lines hold its
# address, or else the nearest inlined or real call on its stack.

# One line for each sample: its addresses in the program $1, innermost first. The first is 0 for other code.
list_stacks() {
    perf script --no-inline -F ip,dso | awk -v program="($1)" '
        NF == 0 && stack != "" { print stack; stack = "" }
        NF > 1 && substr($0, length($0) - length(program) + 1) == program { stack = stack " " $1 }
        NF > 1 && stack == "" { stack = 0 }'
}

# move_back < stacks: a sample lands after the instruction that it waited for. That is the one before it in
# the code, unless a jump leads here.
move_back() {
    awk 'NR == FNR && $2 ~ /^j/ { target[$3] }
         NR == FNR && sub(/:$/, "", $1) { before[$1] = last; last = /jmp|ret|nop|xchg +%ax|>$/ && !/\t(j[^m]|call)|#/ ? "" : $1 }
         NR != FNR { if (before[$1] != "" && !($1 in target)) $1 = before[$1]; print }' code -
}

# record PROGRAM COMMAND: writes the files loops and stacks. The command is repeated for two seconds a round. With
# four rounds the timer takes 2,000 samples, and a share still has a standard error of up to 1.1 points.
record() {
    local repeats
    repeats=$(pinned 1 "$2" | awk -v rounds="$BENCH_ROUNDS" '{ print int(2 * rounds / $2) + 1 }')
    rm -rf pa-data
    for (( ; repeats > 0; repeats--)); do echo "$2"; done > repeat
    # With random addresses, perf 6.1 often fails to unwind through a library that the parent process has too.
    pinned 1 "PA_SAMPLE=$BENCH_SAMPLE setarch -R $perf_record -F 1009 -m 8M --call-graph dwarf,8192 sh -e repeat" > /dev/null
    pa-report > /dev/null
    csv get file first_line last_line self_pct method < pa-results/loops.csv > loops
    list_stacks "$1" > stacks
}

# list_lines PROGRAM: the inline chain of each instruction and each address on a stack, in order of address. GNU
# addr2line 2.40 drops calls from the chains of Clang's code.
list_lines() {
    { sed -n 's/^ *\([0-9a-f]*\):\t.*/\1/p' code && tr ' ' '\n' < stacks; } |
        awk 'NF { printf "%16s\n", $1 }' | sort -u | tr -d ' ' | llvm-addr2line -a -i -e "$1"
}

# gaps STACKS: a line of GAP METHOD OURS PERF LOOP for each loop, in points, the hottest first
gaps() {
    awk -f "$bench/shares.awk" loops lines "$1" | sort -k 3,3rn
}

# largest PATTERN < gaps: among the loops whose method matches
largest() {
    awk -v methods="$1" '$2 ~ methods && $1 >= worst + 0 { worst = $1 } END { print worst }'
}

# judge NAME PROGRAM COMMAND
judge() {
    local kept=$work/shares/$1 ours theirs loop
    record "$2" "$3"
    objdump -d --no-show-raw-insn "$2" > code
    list_lines "$2" > lines
    move_back < stacks > moved
    gaps moved > "$kept"
    read -r _ _ ours theirs loop < "$kept"
    figure "$1" "hottest loop" "$loop" "$1" "its share" "$ours" "$1" "by perf" "$theirs"
    figure "$1" "largest gap, timed" "$(largest timed < "$kept")"
    figure "$1" "largest gap, others" "$(largest 'sampled|modelled' < "$kept")"
    figure "$1" "largest gap, samples not moved" "$(gaps stacks | largest .)"
}

# planted NAME FLAGS...: a test program whose loops are hard to time
planted() {
    [[ $1 =~ ${BENCH_CASES:-.} ]] || return 0
    pa-build gcc -O2 -g "${@:2}" "$bench/../tests/programs/$1.c" -lm -o "$1"
    judge "$1" "$PWD/$1" "./$1"
}

: "${BENCH_SAMPLE:=timer}"
build_all probed
mkdir -p "$work/shares"
{
    for name in "${cases[@]}"; do
        judge "$name" "$work/${program_of[$name]}/probed/0" "$(run_line "$name" probed 0)"
    done
    planted shares
    planted short -fno-tree-vectorize
    planted fuse -fno-tree-vectorize -floop-nest-optimize
} | table "Shares of the run against perf, in points, with PA_SAMPLE=$BENCH_SAMPLE"
echo
echo "bench/work/shares/ has a line for each loop: gap, method, share, share by perf."
