#!/usr/bin/env bash
# The runtime leaves a program's behaviour alone, and keeps its counts however it lives and ends.
source "$(dirname "$0")/../harness/e2e.sh"

build() {
    pa-build "${@:2}" -O2 -fno-unroll-loops -pthread "runtime/$1" -o probed
}

# play COMMAND...: runs it into probed.out and reports
play() {
    rm -rf pa-data
    "$@" > probed.out
    pa-report > report.out
}

spin_counts() {
    parts runtime/work.h spin kind=loop | counts
}

# counts_agree SCENE...: the report has the counts that the program kept itself
counts_agree() {
    local scene
    for scene; do
        play ./probed "$scene"
        same "$(spin_counts)" "$(tail -n 1 probed.out)" "$scene"
    done
}

test_any_end_keeps_the_counts() {
    local how
    pa-build gcc -O2 -pthread exits.c -o probed
    for how in return _exit abort term kill exec chdir; do
        play bash -c "./probed $how; true"
        same "$(parts exits.c work kind=loop | counts)" "1000 2000000" "$how"
        case $how in
        return | chdir) lacks pa-results/listing.txt "cut short" ;;
        *) contains pa-results/listing.txt "cut short" ;;
        esac
    done
    play bash -c 'seq 32 | xargs -P 8 -n 1 ./probed'
    same "$(parts exits.c work kind=loop | counts)" "32000 64000000" "parallel runs"
}

test_error_stop_keeps_the_counts() {
    printf 'real, volatile :: x = 1\ndo i = 1, 1000 ! @spin\nx = 1 / (x + 1)\nend do\nerror stop 3\nend\n' > stops.f90
    RUN='./probed; echo $?' unchanged gfortran -O2 stops.f90
    same "$(< probed.out) $(parts stops.f90 spin | counts)" "3 1 1000"
}

test_a_loop_goes_on_in_a_child_and_keeps_its_time_when_killed() {
    RUN='./probed fork' profile gcc -O2 -fno-tree-vectorize inside.c
    same "$(parts inside.c forks kind=loop | counts)" "1 16"
    play bash -c 'timeout -s KILL 0.5 ./probed; true'
    same "$(parts inside.c endless kind=loop | total entries)" 1
    near "$(loop inside.c endless | cells self_s)" 0.5 0.3
}

test_threads_count_exactly_in_bounded_space() {
    build lives.c gcc -fopenmp
    counts_agree alive_at_exit openmp short_threads
    holds "$(du -sk pa-data | cut -f 1) < 4000" "kilobytes for 2,000 threads"
}

test_children_are_counted_once() {
    build lives.c gcc
    counts_agree fork_beside_thread fork_without_handlers spawns children
    holds "$(du -sk pa-data | cut -f 1) < 2000" "kilobytes for 100 children"
}

test_a_thread_that_starts_in_a_vfork_is_sampled() {
    build lives.c gcc
    counts_agree vforks
    lacks pa-results/listing.txt "not complete"
}

# The parent runs 4,000 functions, and each child the last of them and one in the middle.
test_children_of_a_large_program_stay_small() {
    awk 'BEGIN {
        print "#include <sys/wait.h>\n#include <unistd.h>"
        for (i = 0; i < 4000; i++) print "void f" i "(void) {}"
        print "int main(void) {"
        for (i = 0; i < 4000; i++) print "f" i "();"
        print "for (int i = 0; i < 50; i++) if (fork()) wait(0); else return f3999(), f2000(), 0;\n}"
    }' > large.c
    profile --functions gcc -O0 large.c
    same "$(rows functions.csv function=f3999 | cells calls)" 51
    same "$(rows functions.csv 'function~f*' | total calls)" 4100
    holds "$(find pa-data -name '*.run' -size +32k | wc -l) == 1" "files of over 32 kB"
}

test_a_program_may_reuse_every_descriptor() {
    build lives.c gcc
    counts_agree reuses_descriptors
    PA_EVENTS=perf::TASK-CLOCK PA_SAMPLE=perf counts_agree reuses_descriptors
    exits 0 ./probed replaces_stderr
}

test_static_programs() {
    build lives.c gcc -static
    counts_agree short_threads children
}

test_sanitizers_report_nothing() {
    local sanitizer
    for sanitizer in address,undefined thread; do
        # An older TSan cannot start where the kernel randomizes addresses widely.
        pa-build gcc -O2 -pthread "-fsanitize=$sanitizer" -fno-sanitize-recover=all exits.c -o probed
        play setarch -R ./probed threads 2> stderr
        same "$(< stderr)" "" "$sanitizer"
        same "$(parts exits.c work kind=loop | counts)" "3000 6000000" "$sanitizer"
    done
}

test_signal_handlers_run_probes_at_any_point() {
    build signals.c gcc
    counts_agree storm storm_on_own_stack
    play ./probed jumps
    same "$(parts runtime/signals.c afterwards kind=loop | cells entries trips method)" "20 20000000 timed"
}

test_no_program_sees_the_sampler_or_stops_it() {
    local scene
    build signals.c gcc
    for scene in catches_all profiles_itself resets_all blocks_all sleeps cancels; do
        play ./probed "$scene"
        holds "$(loop runtime/work.h spin | cells samples) >= 5" "samples of $scene"
    done
    play env PA_SAMPLE=perf ./probed sleeps
    play env PA_SAMPLE=none ./probed sleeps
    holds "$(loop runtime/work.h spin | cells samples) + 0 == 0"
}

# Lazy binding alone would overflow the small stacks.
test_a_sample_overflows_no_stack() {
    local link
    for link in -Wl,-z,now -static; do
        build confined.c gcc $link
        counts_agree busy_signal_stack unused_signal_stack
        contains pa-results/listing.txt "could not be sampled"
        holds "$(loop runtime/work.h spin | cells samples) >= 5" "samples once the small stack is gone"
        counts_agree small_coroutine resets_by_number
        holds "$(loop runtime/work.h spin | cells samples) >= 5" "samples after a reset"
    done
}

test_seccomp_filters_are_obeyed() {
    local link scene
    for link in -pie -static; do
        build confined.c gcc $link
        for scene in allows_few_calls confined_child confines_all_threads strict; do
            counts_agree $scene
            same "$(parts runtime/confined.c afterwards | counts)" "1 100" "$scene"
            contains pa-results/listing.txt "not complete"
        done
        counts_agree forbids_few_calls
        lacks pa-results/listing.txt "not complete"
        holds "$(loop runtime/work.h spin | cells samples) >= 5" "samples under a mild filter"
    done
    PA_SAMPLE=perf counts_agree confines_all_threads
}

test_plugins_of_a_plain_program_come_and_go() {
    gcc -O2 runtime/host.c -o host
    pa-build gcc -O2 -fPIC -shared runtime/plugin.c -o one.so
    cp runtime/plugin.c runtime/other.c
    pa-build gcc -O1 -fPIC -shared runtime/other.c -o two.so
    play ./host ./one.so ./two.so
    same "$(spin_counts)" "160 8000000"
    tee {1..400}.so < one.so > /dev/null
    play ./host all ./[0-9]*.so
    same "$(spin_counts)" "400 20000000"
}

test_the_data_folder_of_the_executable_wins() {
    pa-build gcc -O2 -fPIC -shared runtime/plugin.c -o libplugin.so
    pa-build --data-dir chosen/deep gcc -O2 runtime/host.c -Wl,--no-as-needed ./libplugin.so -o host
    ./host
    [[ ! -e pa-data ]] || fail "the library wrote to the default folder"
    pa-report chosen/deep
    same "$(spin_counts)" "1 50000"
    PA_DATA_DIR=asked ./host
    pa-report asked
    same "$(spin_counts)" "1 50000"
}

test_an_unusable_folder_costs_one_line() {
    local command
    build lives.c gcc
    ./probed children > wanted
    for command in 'PA_DATA_DIR=/dev/null/data ./probed children' 'ulimit -f 0; ./probed children' \
        'ulimit -f 6; ./probed children'; do
        rm -rf pa-data
        bash -c "$command" 2>&1 | cat > got
        same "$(grep -c '^pa-profiling: cannot write data to ' got)" 1 "$command"
        same "$(grep -v '^pa-profiling' got)" "$(< wanted)" "$command"
    done
}

test_a_full_or_read_only_disk_costs_one_line() {
    local options
    unshare -rm true || skip "cannot mount a file system"
    build lives.c gcc
    mkdir disk
    for options in ro size=4k size=200k; do
        exits 0 unshare -rm sh -c "mount -t tmpfs -o $options none disk && PA_DATA_DIR=disk ./probed children &&
            cp -R disk $options"
        same "$(< stdout) $(wc -l < stderr)" "202 5924 1" "$options"
    done
    exits 0 pa-report size=200k
    contains stderr "a process that it forked could not write its data"
}

test_processes_with_one_pid_add_up() {
    unshare -rpf true || skip "cannot make a namespace"
    build lives.c gcc
    play sh -c 'unshare -rpf ./probed && unshare -rpf ./probed'
    same "$(spin_counts)" "4 48"
}

test_a_thread_with_no_address_space_runs_on() {
    build lives.c gcc
    exits 0 bash -c 'ulimit -v 70000; ./probed children'
    same "$(< stdout)" "202 5924"
    contains stderr "a thread is not measured"
}

test_a_set_uid_program_ignores_the_variables() {
    build lives.c gcc -static
    { chgrp 65534 probed && chmod g+s probed; } 2> /dev/null || skip "cannot make a set-gid program"
    findmnt -no OPTIONS -T . | grep -q nosuid && skip "this file system ignores set-gid"
    PA_DATA_DIR=asked ./probed > probed.out
    [[ ! -e asked && -d pa-data ]] || fail "it wrote to $(echo ./*/)"
}

test_a_link_in_the_folder_is_not_followed() {
    local map
    build lives.c gcc
    ./probed > probed.out
    echo precious > victim
    map=$(echo pa-data/*.map)
    ln -sf ../victim "$map"
    ./probed > probed.out
    same "$(< victim)" precious
    pa-report
    same "$(spin_counts)" "4 48"
}

test_torn_and_foreign_files_are_named_and_skipped() {
    build lives.c gcc
    ./probed > probed.out
    head -c 9000 pa-data/*.run > torn.run
    mv torn.run pa-data
    : > pa-data/empty.run
    echo hello > pa-data/foreign.map
    echo hello > pa-data/notes.txt
    exits 0 pa-report
    same "$(grep -c 'is skipped' stderr)" 4
    contains stderr torn.run
    same "$(spin_counts)" "$(< probed.out)"
}

test_ranks_come_from_the_launcher() {
    RUN='mpirun --allow-run-as-root --oversubscribe -n 3 ./probed' profile mpicc -O2 -pthread exits.c
    PMI_RANK=7 SLURM_PROCID=0 ./probed
    SLURM_PROCID=9 ./probed
    pa-report
    same "$(rows threads.csv "loop_id=$(loop exits.c work | cells id)" | distinct rank)" "0 1 2 7 9"
}

test_the_library_needs_libc_only_and_none_of_its_string_functions() {
    local library
    library=$(find "$PREFIX/" -name libpa-runtime.so)
    same "$(readelf -d "$library" | grep NEEDED | grep -cv 'libc\.so\|ld-linux')" 0
    same "$(nm -D --defined-only "$library" | grep -c ' pa_')" 17 "the probes' 6 symbols, and 11 for scopes"
    nm -D --undefined-only "$library" > imports
    same "$(grep -c ' mem\| strlen\| strcpy\|tls_get_addr' imports)" 0
    objdump -d "$library" > code
    same "$(grep -c '%[xyz]mm' code)" 0
}

run_cases "$@"
