# shellcheck shell=bash disable=SC2154 # bench/run sets the variables
# Each source loop's share of a run, against perf's samples of the same run.
#
# Nothing but the loops' lines is taken from the report. A sample goes to the innermost loop whose lines hold its
# address, or else the nearest inlined or real call on its stack.

# One line for each sample: its addresses in the program $1, innermost first.
list_stacks() {
    perf script --no-inline -F ip,dso | awk -v program="($1)" '
        NF == 0 && open { print stack; stack = "" }
        { open = NF }
        NF > 1 && substr($0, length($0) - length(program) + 1) == program { stack = stack " " $1 }'
}

# record PROGRAM COMMAND: writes the files loops and stacks. The command is repeated for about three seconds,
# because a share of 750 samples still has a standard error of up to 2 points.
record() {
    local repeats
    repeats=$(rounds 1 "$2" | awk -v rounds="$BENCH_ROUNDS" '{ print int(0.75 * rounds / $2) + 1 }')
    rm -rf pa-data
    for (( ; repeats > 0; repeats--)); do echo "$2"; done > repeat
    # With random addresses, perf 6.1 often fails to unwind through a library that the parent process has too.
    pinned 1 "setarch -R $perf_record -F 1009 -m 8M --call-graph dwarf,8192 sh -e repeat" > /dev/null
    pa-report > /dev/null
    csv get file first_line last_line self_pct method < pa-results/loops.csv > loops
    list_stacks "$1" > stacks
}

# gaps NAME PROGRAM: keeps a line of GAP METHOD OURS PERF LOOP for each loop, in points, and prints the largest
gaps() {
    tr ' ' '\n' < stacks | sort -u | sed '/^$/d' | addr2line -a -i -e "$2" > lines
    awk -f "$bench/shares.awk" loops lines stacks | sort -k 3,3rn | tee "$work/shares/$1" |
        awk -v name="$1" -v OFS='\t' '
        NR == 1 { print name, "hottest loop", $5; print name, "its share", $3; print name, "by perf", $4 }
        { kind = $2 == "timed" ? "timed" : "other"; if ($1 >= worst[kind] + 0) worst[kind] = $1 }
        END {
            print name, "largest gap, timed", worst["timed"]
            print name, "largest gap, sampled or modelled", worst["other"]
        }'
}

# planted NAME FLAGS...: a test program whose loops are hard to time
planted() {
    pa-build gcc -O2 -g "${@:2}" "$bench/../tests/programs/$1.c" -lm -o "$1"
    record "$PWD/$1" "./$1"
    gaps "$1" "$1"
}

build_all probed
mkdir -p "$work/shares"
{
    for name in "${cases[@]}"; do
        program=$work/${program_of[$name]}/probed/0
        record "$program" "$(run_line "$name" probed 0)"
        gaps "$name" "$program"
    done
    planted shares
    planted short -fno-tree-vectorize
    planted fuse -fno-tree-vectorize -floop-nest-optimize
    # A sample lands after the slow instruction, and only the report allows for that.
    while read -r first rest; do printf '%x %s\n' $((0x${first:-1} - 1)) "$rest"; done < stacks > moved
    mv moved stacks
    gaps fuse-moved-back fuse
} | table "Shares of the run against perf, in points"
echo
echo "bench/work/shares/ has a line for each loop: gap, method, share, share by perf."
