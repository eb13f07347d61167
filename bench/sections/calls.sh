# shellcheck shell=bash disable=SC2154,SC2034 # the variables are those of bench/run
# The call counts of --functions against callgrind's, in one run under both.

# Lines of SYMBOL CALLS.
callgrind_calls() {
    awk '/^cfn=/ { callee = substr($0, 5) } /^calls=/ { calls[callee] += substr($1, 7) }
         END { for (callee in calls) print callee, calls[callee] }' "$1"
}

arguments[lua]="${bench@Q}/workloads/mix.lua 2"
arguments[lz4-high]="-9 -c ${bench@Q}/programs.sh"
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
    callgrind_calls theirs | awk -v name="$name" -v OFS='\t' '
        FILENAME == "defined" { defined[$1] }
        FILENAME == "ours" { ours[$1] += $2; all[$1] }
        FILENAME == "-" && $1 in defined { theirs[$1] = $2; all[$1] }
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
