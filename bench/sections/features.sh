# shellcheck shell=bash disable=SC2154 # bench/run sets the variables
# Run time with each optional way of measuring, beside gprof, perf and callgrind.

build_all plain probed functions gprof
for name in "${cases[@]}"; do
    compare "$name" pinned 1 '' 'plain, s=plain' --functions=functions gprof=gprof \
        trace=PA_TRACE=1:probed PAPI=PA_EVENTS=perf::TASK-CLOCK,perf::PAGE-FAULTS:probed \
        'perf clock=PA_SAMPLE=perf:probed' "perf record=$perf_record -F 1000:plain"
done | table "Run time of the options" summary

# One layout of a few programs is enough for a ratio of this size.
for name in "${cases[@]}"; do
    [[ $name =~ ^(spmv|containers|parser-large)$ ]] || continue
    BENCH_LAYOUTS=1 compare "$name" pinned 1 '' 'plain, s=plain' 'callgrind=valgrind -q --tool=callgrind:plain'
done | table "Run time under callgrind" summary
