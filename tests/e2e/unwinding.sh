#!/usr/bin/env bash
# Exceptions, backtraces, debuggers and sanitizers find their way through probes.
source "$(dirname "$0")/../harness/e2e.sh"

throws() {
    local wanted
    unchanged "$@" -fno-unroll-loops machine/throws.cpp -pthread
    for wanted in 'through 100 1000' 'into 1 100' 'handler 100 900' 'destructor 101 505' 'cancelled 1 42'; do
        same "${wanted%% *} $(parts machine/throws.cpp "${wanted%% *}" | counts)" "$wanted" "$*"
    done
}

test_exceptions_pass_through_and_into_loops() {
    throws g++ -O0
    throws g++ -O2 -fcf-protection
    throws clang++ -O2
    BUILD=--functions throws clang++ -Os -static
}

test_a_fault_may_throw() {
    throws g++ -O2 -fnon-call-exceptions -DFAULTS
    same "$(parts machine/throws.cpp fault | counts)" "1 4"
}

test_a_backtrace_can_start_at_each_instruction() {
    local build words lost taken plain_steps
    for build in 'gcc -O3' 'gcc -O0' '--functions gcc -O2 -fno-omit-frame-pointer' '--functions clang -O2'; do
        read -ra words <<< "$build"
        PA_SAMPLE=none profile "${words[@]}" machine/backtraces.c
        read -r lost taken < probed.out
        same "$lost" 0 "backtraces lost with $build"
        "${words[@]:$([[ $build == --* ]] && echo 1 || echo 0)}" machine/backtraces.c -o plain
        read -r _ plain_steps < <(./plain)
        holds "$plain_steps > 500 && $taken > $plain_steps + 200" "steps with $build"
    done
}

# The backtraces above try the runtime of one compiler only.
test_both_assemblers_give_the_stubs_the_same_frames() {
    local compiler
    for compiler in gcc clang; do
        $compiler -c -I"$SOURCE_DIR/pa-build" "$SOURCE_DIR/pa-build/runtime/stubs.S"
        readelf --debug-dump=frames-interp stubs.o | awk '$2 ~ /^r..[+-]/ { print $2 }' | uniq > $compiler.frames
    done
    contains gcc.frames rbx+136
    diff {gcc,clang}.frames >&2 || fail "the frames differ"
}

test_gdb_finds_main_from_each_instruction() {
    pa-build gcc -O3 -g machine/backtraces.c -o probed
    cat > script <<'END'
break work
run debugged
set $left = 1000
while $left--
    stepi
    backtrace -1
end
END
    gdb -nx -batch -iex 'set debuginfod enabled off' -x script ./probed > frames 2>&1 || fail "$(tail frames)"
    same "$(grep -cE '(^|\s)#[0-9]+ .* main \(' frames)" 1000 "backtraces that end in main"
}

test_sanitizers_report_nothing() {
    local build
    for build in 'gcc -fsanitize=address,undefined' 'clang -fsanitize=memory' 'gcc -fsanitize=thread'; do
        # shellcheck disable=SC2086 # several words
        RUN='./probed 2>&1' unchanged $build -O2 machine/flow.c
        same "$(parts machine/flow.c noreturn | counts)" "3 300" "$build"
    done
    RUN='./probed 2>&1' BUILD=--functions throws clang++ -O2 -fsanitize=address,undefined
    RUN='./probed 2>&1' throws clang++ -O2 -fsanitize=thread
}

run_cases "$@"
