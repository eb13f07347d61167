#!/usr/bin/env bash
# pa-report diff and history, on real builds.
source "$(dirname "$0")/../harness/e2e.sh"

# release NAME [ARGUMENT]...: reports on a build into the folder NAME
release() {
    RESULTS=$1 profile gcc -O3 "${@:2}" > /dev/null
}

test_lost_vectorization_fails_across_an_edit_and_a_rename() {
    release old releases.c
    { printf '\n\n\n'; sed 's/3 + 1/5 + 2/' releases.c; } > renamed.c
    release moved renamed.c
    release lost renamed.c -fno-tree-vectorize

    exits 0 pa-report diff --fail-on vectorization,remainder=0,iterations=0 old/profile.xml moved/profile.xml
    contains pa-diff/diff.txt "edited; was scale releases.c:$(line releases.c scale)"
    lacks stdout "New loops"
    exits 1 pa-report diff --fail-on vectorization old lost
    contains stdout "renamed.c:$(line renamed.c scale) in scale: no longer vectorized; it had 128-bit vectors"
    contains pa-diff/index.html "no longer vectorized"
    contains pa-diff/junit.xml 'tests="1" failures="1"'
    exits 0 pa-report diff old lost
    exits 0 pa-report diff --fail-on vectorization lost old

    printf 'rule,file,function,reason\r\nvectorization,renamed.c,scale,"<b>wrong</b> sums, see #7"\r\n*,x.c,*,old\033[2J\r\n' > waivers
    exits 0 pa-report diff --fail-on vectorization --waive waivers old lost
    contains stdout "reason: <b>wrong</b> sums, see #7"
    contains stdout "line 3: old [2J"
    contains pa-diff/junit.xml 'failures="0" errors="0" skipped="1"'
    lacks pa-diff/junit.xml "<b>"
    lacks pa-diff/index.html "<b>wrong"

    exits 0 pa-report history old moved lost
    contains stdout "to S in lost"
    same "$(RESULTS=pa-history rows history.csv function=scale | cells release | paste -sd ' ')" "old moved lost"
    same "$(RESULTS=pa-history rows history.csv function=scale | distinct loop | wc -w)" 1
    contains pa-history/index.html ".svg"
}

test_counts_are_gated() {
    release old releases.c -DSIZE=16
    release odd releases.c -DSIZE=19
    exits 1 pa-report diff --fail-on remainder=10 old odd
    contains stdout "outside its main body rose from 0"
    exits 0 pa-report diff --fail-on remainder=20%,iterations=18.75 old odd
    exits 1 pa-report diff --fail-on iterations=18 old odd
    contains stdout "iterations rose from 1,600 to 1,900"
}

test_runs_of_one_build_trip_no_rule_on_counts() {
    release old releases.c
    RUN='PA_TEST=long ./probed 300' release long releases.c
    exits 0 pa-report diff --fail-on vectorization,remainder=0,iterations=0 old long
    contains stdout "runs of one build"
    contains stdout "only the new release ran long"
    contains stdout "+200"
}

test_a_much_longer_time_fails() {
    release old releases.c -DSTEPS=1000000
    release slow releases.c -DSTEPS=60000000
    exits 1 pa-report diff --fail-on time=100 old slow
    contains stdout "in settle: self time rose"
    exits 0 pa-report diff --fail-on time=0 slow slow
}

test_bad_usage_is_refused() {
    release old releases.c
    exits 2 pa-report diff old
    exits 2 pa-report diff old none.xml
    exits 2 pa-report history
    exits 2 pa-report diff --fail-on vectorisation old old
    contains stderr "'vectorisation' is no rule"
    exits 2 pa-report diff --fail-on time=-3 old old
    printf '# why\ntime,a.c,f\n' > waivers
    exits 2 pa-report diff --waive waivers old old
    contains stderr "waivers:2: a waiver needs"
    exits 2 pa-report diff -o old old old
    [[ -s old/profile.xml ]] || fail "the archive is gone"
}

run_cases "$@"
