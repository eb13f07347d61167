#!/usr/bin/env bash
# profile.xml: the same report again, merging, and the archives of each version.
source "$(dirname "$0")/../harness/e2e.sh"

test_an_archive_alone_gives_every_file_again() {
    printf '/* caf\xe9 */\r\n' >> calls.c
    RUN='env PA_TRACE=1 SECRET=zq7zq7 ./probed' REPORT='--release 4.2 --basis table' \
        profile --functions gcc -O2 -fno-inline calls.c
    rm -r pa-data probed calls.c
    pa-report -o again pa-results/profile.xml > /dev/null
    diff -r pa-results again
    contains again/profile.xml café
    lacks again/profile.xml zq7zq7
    xmllint --noout --schema "$SOURCE_DIR/docs/profile.xsd" again/profile.xml 2> /dev/null
}

test_archives_merge_in_any_order_and_a_run_counts_once() {
    pa-build gcc -O2 -pthread exits.c -o probed
    pa-build g++ -O2 inline.cpp -o other
    PA_DATA_DIR=a PA_TEST=a ./probed > /dev/null
    PA_DATA_DIR=b PA_TEST=b ./probed threads > /dev/null
    PA_DATA_DIR=c PA_TEST=c ./other > /dev/null
    for node in a b c; do pa-report -o "$node.out" "$node" > /dev/null; done
    pa-report a b c > /dev/null
    pa-report -o cb c.out/profile.xml b.out/profile.xml > /dev/null
    pa-report -o merged cb a.out b.out a > /dev/null
    diff -r pa-results merged
    same "$(parts exits.c work kind=loop | counts)" "4000 8000000"
}

test_the_timeline_gives_the_same_profile_and_the_sums_are_kept() {
    RUN='PA_TRACE=1 ./probed' profile --functions gcc -O2 -fno-inline -fno-optimize-sibling-calls calls.c
    pa-report -o traced --from-trace > /dev/null
    local summed
    summed=$(rows functions.csv function=right | cells total_s)
    same "$(RESULTS=traced rows functions.csv function=leaf | cells calls)" 1000
    near "$(RESULTS=traced rows functions.csv function=right | cells total_s)" "$summed" "0.1 * $summed"
    pa-report -o back --from-sums traced > /dev/null
    diff -r pa-results back
    ./probed > /dev/null
    exits 2 pa-report --from-trace
    contains stderr PA_TRACE=1
}

test_entries_that_the_timeline_lacks_are_named() {
    RUN='PA_TRACE=1 ./probed' profile gcc -O2 vector.c
    contains <(tr -s ' \n' ' ' < pa-results/listing.txt) 'too short and frequent to be timed'
}

test_repeats_give_errors() {
    pa-build gcc -O2 -pthread exits.c -o probed
    for k in 1 2 3; do PA_DATA_DIR=$k ./probed > /dev/null; done
    pa-report --repeats 1 2 3 > /dev/null
    holds "$(loop exits.c work | total error_s) > 0"
}

test_no_source_leaves_none_and_the_date_can_be_fixed() {
    SOURCE_DATE_EPOCH=1000000000 REPORT=--no-source profile gcc -O2 fuse.c
    if grep -rl 'a\[i\] + 1' pa-results; then fail "source text is left"; fi
    contains pa-results/profile.xml 'date="1000000000"'
    pa-report -o again --source-root . pa-results/profile.xml > /dev/null
    contains again/listing.txt 'a[i] + 1'
}

# Users keep archives for years. This file never changes, and each release must read all of it.
test_an_archive_of_version_1_opens_whole() {
    rm ./*.c ./*.csv
    pa-report "$SOURCE_DIR/tests/archives/version-1.xml" > /dev/null
    same "$(rows loops.csv | count) $(rows remarks.csv | count)" "5 7"
    same "$(rows loops.csv file=vector.c | cells iterations marks)" "100370210 V8M"
    same "$(rows parts.csv file=vector.c | cells role trips | paste -sd ,)" \
        "body 12500000,remainder 300000,fallback 70210"
    same "$(rows distribution.csv ratio=0.650000000 | count)" 1
    same "$(rows ranges.csv range=1 | cells perf::PAGE-FAULTS)" 4
    same "$(rows calls.csv caller=right callee=leaf | cells calls)" 700
    same "$(rows processes.csv test=calls | cells rank host)" "3 node1"
    near "$(rows processes.csv | total run_s)" 0.833624675 1e-8
    near "$(rows loops.csv function=leaf | cells self_s)" 0.587 0.01
    same "$(grep -o '"ph": *"X"' pa-results/trace.json | wc -l)" 2703
    contains pa-results/listing.txt 'from[i] * 0.5f'
}

test_the_schema_is_current() {
    pa-report schema | diff "$SOURCE_DIR/docs/profile.xsd" -
}

run_cases "$@"
