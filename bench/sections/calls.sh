# shellcheck shell=bash disable=SC2154,SC2034 # the variables are those of bench/run
# The call counts of --functions against callgrind's, in one run under both.

# Lines of SYMBOL CALLS, for the callees in the program $1.
callgrind_calls() {
    awk -v program="$1" '
        /^c?ob=/ { target = substr($0, index($0, "=") + 1) }
        /^ob=/ { object = target }
        /^cfn=/ { callee = substr($0, 5) }
        /^calls=/ { if (target == program) print callee, substr($1, 7); target = object }' theirs
}

arguments[lua]="${bench@Q}/workloads/mix.lua 2"
arguments[lz4-high]="-9 -B4 -c ${work@Q}/text"
arguments[parser-large]="50000 1"
for name in "${cases[@]}"; do
    [[ $name =~ ^(lua|lz4-high|parser-large)$ ]] || continue
    (build_one "${program_of[$name]}" functions)
    rm -rf pa-data
    rounds 1 "PA_SAMPLE=none valgrind -q --tool=callgrind --separate-recs=1 --compress-strings=no --demangle=no \
        --callgrind-out-file=theirs $(run_line "$name" functions 0)" > /dev/null
    pa-report > /dev/null
    csv get symbol calls < pa-results/functions.csv > ours
    nm --defined-only "$work/${program_of[$name]}"/functions/*.o | awk '$2 ~ /^[tT]$/ { print $3 }' > defined
    # A report adds the clones of a function, such as f.constprop.0, to the function.
    callgrind_calls "$work/${program_of[$name]}/functions/0" | awk -v name="$name" -v OFS='\t' '
        { sub(/\..*/, "", $1) }
        FILENAME == "defined" { defined[$1] }
        FILENAME == "ours" { ours[$1] += $2; all[$1] }
        FILENAME == "-" && $1 in defined { theirs[$1] += $2; all[$1] }
        END {
            for (symbol in all) {
                functions++
                calls += theirs[symbol]
                if (ours[symbol] + 0 == theirs[symbol] + 0) equal++
                else print name ": " symbol, ours[symbol] + 0, "by callgrind", theirs[symbol] + 0 > "/dev/stderr"
            }
            print name, "functions that ran", functions
            print name, "calls", calls
            print name, "functions with equal counts", equal + 0
        }' defined ours -
done | table "Call counts against callgrind"
