# shellcheck shell=bash disable=SC2154 # bench/run sets the variables
# Time and memory of pa-build and of each pa-report command, as their input grows tenfold.

# nests UNIT FUNCTIONS NESTS: C source with that many nests of two loops in each function, and a table of them
nests() {
    awk -v unit="$1" -v functions="$2" -v nests="$3" 'BEGIN {
        for (f = 0; f < functions; f++) {
            printf "static void f%d(int n, int *a)\n{\n", f
            for (k = 0; k < nests; k++)
                printf "    for (int i = 0; i < n; i++)\n        for (int j = 0; j < n; j++)\n" \
                       "            a[j] += a[i] ^ %d;\n", unit + f + k
            print "}"
        }
        printf "void (*const unit%d[])(int, int *) = {\n", unit
        for (f = 0; f < functions; f++) printf "    f%d,\n", f
        print "};"
    }'
}

# cost ROW SIZE COMMAND
cost() {
    local seconds megabytes
    rounds 1 "$3" > cost
    read -r _ seconds megabytes < cost
    figure "$1" "$2: s" "$seconds"
    figure "$1" "$2: MB" "${megabytes%.*}"
}

# build_cost ROW FUNCTIONS NESTS: perf tells the compiler's processor time from that of pa-build.
# There is no -g, because GCC tracks the variables of a long function in quadratic time and memory.
build_cost() {
    nests 0 "$2" "$3" > nests.c
    rounds 1 "$perf_record -F 1000 pa-build gcc -Og -c nests.c" > cost
    perf script -F comm | awk -v row="$1" -v megabytes="$(cut -d ' ' -f 3 cost)" '
        { seconds[$1 == "cc1" || $1 == "as" ? $1 : "own"] += 0.001 }
        END {
            printf "%s\tcc1, s\t%.2f\n%s\tas, s\t%.2f\n", row, seconds["cc1"], row, seconds["as"]
            printf "%s\tpa-build, s\t%.2f\n%s\tlargest process, MB\t%d\n", row, seconds["own"], row, megabytes
        }'
}

{
    build_cost "1,000 loops in 500 functions" 500 1
    build_cost "10,000 loops in 5,000 functions" 5000 1
    build_cost "400 loops in one function" 1 200
    build_cost "4,000 loops in one function" 1 2000
} | table "pa-build as the input grows"

# A unit has 500 functions and 1,000 loops. Each process is a rank that runs one unit.
for ((unit = 0; unit < 50; unit++)); do
    nests "$unit" 500 1 > "unit$unit.c"
    in_background pa-build gcc -Og -c "unit$unit.c"
done
finish

# record UNITS PROCESSES: the program UNITS, and its data in the folder UNITS-PROCESSES
record() {
    local units rank
    units=$(seq -f 'unit%g' 0 $(($1 - 1)))
    # shellcheck disable=SC2086 # one word for each unit
    {
        printf 'extern void (*const %s[])(int, int *);\n' $units
        printf 'void (*const *units[])(int, int *) = {%s};\n' "${units//$'\n'/,}"
        echo 'int atoi(const char *), cells[8];'
        echo 'int main(int argc, char **argv) { for (int f = 0; f < 500; f++) units[atoi(argv[1])][f](8, cells); }'
    } > main.c
    # shellcheck disable=SC2046 # the same
    pa-build gcc -Og main.c $(seq -f 'unit%g.o' 0 $(($1 - 1))) -o "$1"
    for ((rank = 0; rank < $2; rank++)); do
        PA_DATA_DIR=$1-$2 PMI_RANK=$rank "./$1" $((rank % $1))
    done
}

for size in 5-100 50-100 50-1000; do
    record "${size%-*}" "${size#*-}"
    name="${size%-*},000 loops, ${size#*-} ranks"
    cost "data folder" "$name" "pa-report -o report $size"
    cost archive "$name" "pa-report -o again report/profile.xml"
    cost suggest "$name" "pa-report suggest $size"
    cp report/profile.xml copy.xml
    cost diff "$name" "pa-report diff report/profile.xml copy.xml"
    cost history "$name" "pa-report history report/profile.xml copy.xml"
    [[ $size == 50-1000 ]] || cost inspect "$name" "pa-report inspect ${size%-*}"
    rm -rf "$size" report again pa-diff pa-history pa-inspect
done | table "pa-report as the input grows"

printf '\n### pa-report on invented archives with vector loops and samples\n\n'
(cd "$build" && "$bench/report-scale") | sed 's/^/    /'
