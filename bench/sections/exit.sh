# shellcheck shell=bash disable=SC2154 # bench/run sets the variables
# The time added to a process that runs one short loop and exits.

cat > quick.c << 'END'
int main(int argc, char **argv)
{
    int length = 0;
    for (volatile int i = 0; i < argc; i++)
        length += argv[i] != 0;
    return length != argc;
}
END
"$BENCH_CC" -O2 quick.c -o plain
"$BENCH_CC" -O2 -fprofile-arcs quick.c -o gcov
"$BENCH_CC" -O2 -pg quick.c -o gprof
pa-build "$BENCH_CC" -O2 quick.c -o probed

# added COUNT NAME:COMMAND...
added() {
    local count=$1 name plain seconds
    shift
    pinned "$count" ./plain "${@#*:}" | {
        read -r _ plain _
        for name in "${@%%:*}"; do
            read -r _ seconds _
            figure "$name" "added, ms" "$(awk "BEGIN { printf \"%.2f\", ($seconds - $plain) * 1000 }")"
        done
    }
}

{
    added $((40 * BENCH_ROUNDS)) 'every loop:./probed' 'trace:PA_TRACE=1 ./probed' gcov:./gcov gprof:./gprof
    added "$BENCH_ROUNDS" 'perf clock:PA_SAMPLE=perf ./probed' 'PAPI:PA_EVENTS=perf::TASK-CLOCK ./probed' \
        "perf record:$perf_record ./plain" 'callgrind:valgrind -q --tool=callgrind ./plain'
} | table "A process that exits at once"
