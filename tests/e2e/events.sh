#!/usr/bin/env bash
# Events are counted for each thread and across fork, by PAPI or else by the kernel.
source "$(dirname "$0")/../harness/e2e.sh"

needs_perf() {
    grep -q 'no event .*not permit' pa-results/listing.txt && skip "the kernel permits no perf events"
    return 0
}

test_events_are_counted_across_fork_and_threads() {
    local how
    echo 'exits.c,work' > ranges.txt
    sed -i 's/trips = 2000/trips = 200000/; s/round < 1000/round < 20/' exits.c
    for how in fork threads; do
        RUN="PA_EVENTS=perf::TASK-CLOCK,NO_SUCH_EVENT ./probed $how" profile --ranges ranges.txt gcc -O2 -pthread exits.c
        needs_perf
        same "$(parts exits.c work kind=loop | cells measured_entries)" 60
        # A trip takes some nanoseconds, and the task clock leaves out waiting for a core.
        holds "$(parts exits.c work kind=loop | cells perf::TASK-CLOCK) > 60 * 200000"
        holds "$(parts exits.c work kind=loop | cells perf::TASK-CLOCK) < 1.1e9 * $(loop exits.c work | cells total_s)"
        same "$(parts exits.c work kind=loop | cells NO_SUCH_EVENT)" ""
        contains pa-results/listing.txt NO_SUCH_EVENT
    done
}

# The name by which the runtime loads PAPI.
papi_library() {
    local version
    version=$(printf '#include <papi.h>\nPAPI_VERSION_MAJOR(PAPI_VERSION) * 100 + PAPI_VERSION_MINOR(PAPI_VERSION)' |
        gcc -E -P - | tail -n 1)
    echo "libpapi.so.$(((version) / 100)).$(((version) % 100))"
}

# Only PAPI knows the events by these names. The real library is linked under another name, since the one in front has
# its own.
test_the_real_papi_counts_software_events() {
    local how faults=PERF_COUNT_SW_PAGE_FAULTS clock=PERF_COUNT_SW_TASK_CLOCK
    gcc -shared -x c /dev/null -o libreal.so
    gcc -fPIC -shared runtime/known_cpu.c -Wl,--no-as-needed -L. -lreal -o "$(papi_library)"
    ln -sf "$(gcc -print-file-name=libpapi.so)" libreal.so
    echo 'pages.c,touch' > ranges.txt
    for how in fork threads; do
        RUN="LD_LIBRARY_PATH=. PA_EVENTS=$faults,NO_SUCH_EVENT,$clock,perf::MAJOR-FAULTS ./probed $how" \
            profile --ranges ranges.txt gcc -O2 -pthread runtime/pages.c
        needs_perf
        near "$(parts runtime/pages.c touch | cells "$faults")" 6000 60 "$how: faults of the child"
        near "$(rows ranges.csv range=1 | cells "$faults")" 6000 120 "$how: faults of the range"
        holds "$(parts runtime/pages.c touch | cells "$clock") > 6000 * 50" "$how"
        same "$(parts runtime/pages.c touch | cells NO_SUCH_EVENT)" "" "$how"
        contains pa-results/listing.txt "NO_SUCH_EVENT: PAPI: "
    done
}

test_hardware_events_are_counted() {
    sed -i 's/trips = 2000/trips = 200000/; s/round < 1000/round < 20/' exits.c
    RUN="PA_EVENTS=PAPI_TOT_INS ./probed fork" profile gcc -O2 -pthread exits.c
    grep -q 'no event  *PAPI_TOT_INS' pa-results/listing.txt && skip "the machine counts no instructions"
    # A trip has an addition, a division, a step and a branch, and perhaps a few moves.
    near "$(parts exits.c work kind=loop | cells PAPI_TOT_INS) / (60 * 200000)" 7 3
}

# This stand-in aborts where a set is used by the wrong thread or process, which the real PAPI lets pass.
test_each_thread_and_child_gets_its_own_papi_set() {
    local how
    gcc -O2 -fPIC -shared runtime/mock_papi.c -o "$(papi_library)"
    sed -i 's/round < 1000/round < 3/' exits.c
    for how in fork threads; do
        RUN="LD_LIBRARY_PATH=. PA_EVENTS=READS ./probed $how" profile gcc -O2 -pthread exits.c
        same "$(parts exits.c work kind=loop | cells measured_entries READS)" "9 9" "$how"
    done
}

run_cases "$@"
