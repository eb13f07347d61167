# shellcheck shell=bash
# The library of the end-to-end tests. A test file sources it, defines functions named test_*, and ends with
# `run_cases "$@"`. It is started in the build folder. docs/development.md lists the functions.

SOURCE_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD_DIR=$PWD
# shellcheck disable=SC2034 # for the test files
PREFIX=$(readlink -f stage/prefix)
RESULTS=pa-results
PATH=$(readlink -f stage/bin):$BUILD_DIR/tests/harness:$PATH
# Neither the caller's settings nor those of the make that runs the tests may reach a case.
unset "${!PA_@}" MAKEFLAGS MFLAGS MAKELEVEL CC CXX FC CFLAGS CXXFLAGS FFLAGS CPPFLAGS LDFLAGS
export LC_ALL=C.UTF-8

# --- Verdicts. They are files, so that they count from inside $(...) and pipelines too.

fail() {
    echo "FAILED: $*" >&2
    : > "$case_dir/failed"
    exit 1
}

skip() {
    echo "$*" > "$case_dir/skipped"
    exit 0
}

# --- Assertions. WHAT names the figure in the message.

# same GOT WANTED [WHAT]
same() {
    [[ $1 == "$2" ]] || fail "${3:-line ${BASH_LINENO[0]}}: got '$1', wanted '$2'"
}

# holds 'ARITHMETIC' [WHAT], such as: holds "$inner > 2 * $outer"
holds() {
    awk "function abs(x) { return x < 0 ? -x : x } BEGIN { exit !($1) }" ||
        fail "${2:-line ${BASH_LINENO[0]}}: $1 does not hold"
}

# near GOT WANTED SLACK [WHAT]; each may be arithmetic
near() {
    holds "abs(($1) - ($2)) <= ($3)" "${4:-line ${BASH_LINENO[0]}}"
}

# contains FILE TEXT
contains() {
    grep -qF -- "$2" "$1" || fail "$1 lacks '$2'. It begins: $(head -c 2000 "$1")"
}

# lacks FILE TEXT
lacks() {
    [[ -f $1 ]] || fail "there is no file $1"
    ! grep -F -- "$2" "$1" >&2 || fail "$1 has '$2'"
}

# exits STATUS COMMAND...: leaves the command's output in the files stdout and stderr
exits() {
    local status=0
    "${@:2}" > stdout 2> stderr || status=$?
    [[ $status == "$1" ]] || fail "'${*:2}' exited $status, not $1: $(tail -c 2000 stderr)"
}

# needs_cpu FLAG: skips the case on a processor without that flag of /proc/cpuinfo
needs_cpu() {
    grep -qw "$1" /proc/cpuinfo || skip "this processor has no $1"
}

# --- Building and running. RUN is a shell command in place of ./probed; REPORT holds options of pa-report.

# profile [OPTION]... COMPILER ARGUMENT...: builds ./probed, runs it with its output in probed.out, and reports
profile() {
    local options
    read -ra options <<< "${REPORT-}"
    rm -rf pa-data "$RESULTS"
    pa-build "$@" -o probed
    bash -c "${RUN:-./probed}" > probed.out
    pa-report -o "$RESULTS" "${options[@]}"
}

# unchanged COMPILER ARGUMENT...: as profile, with pa-build's options in BUILD, and the plain build must print
# the same
unchanged() {
    local options command=${RUN:-./probed}
    read -ra options <<< "${BUILD-}"
    "$@" -o plain
    bash -c "${command//.\/probed/./plain}" > plain.out
    profile "${options[@]}" "$@"
    diff plain.out probed.out >&2 || fail "'$*' prints something else with probes"
}

# --- Reading a report. A TEST is COLUMN=TEXT or COLUMN~GLOB. rows, loop and parts print a table.

query() {
    csv "$@" || fail "csv $*"
}

# line FILE MARK: the number of the line that carries @MARK
line() {
    awk -v mark="@$2" '{ for (i = 1; i <= NF; i++) if ($i == mark) { print NR; found = 1; exit } }
                       END { exit !found }' "$1" || fail "$1 has no @$2"
}

# rows NAME.csv [TEST]...
rows() {
    [[ -f $RESULTS/$1 ]] || fail "there is no $RESULTS/$1"
    query where "${@:2}" < "$RESULTS/$1"
}

# loop FILE MARK: the one row of loops.csv for the loop that starts on the marked line
loop() {
    local table name=${1##*/} first
    first=first_line=$(line "$1" "$2")
    table=$(rows loops.csv "$first" "file=$name" && rows loops.csv "$first" "file~*/$name" | tail -n +2)
    same "$(count <<< "$table")" 1 "rows of loops.csv for @$2 of $1"
    echo "$table"
}

# parts FILE MARK [TEST]...: that loop's rows of parts.csv
parts() {
    rows parts.csv "loop_id=$(loop "$1" "$2" | cells id)" "${@:3}"
}

# Filters of a table: cells COLUMN..., distinct COLUMN, total COLUMN..., counts (entries and trips), count
cells() { query get "$@"; }
distinct() { query get "$1" | sort -u | paste -sd ' '; }
total() { query sum "$@"; }
counts() { query sum entries trips; }
count() { query count; }

# --- The runner

run_case() {
    set -Eeuo pipefail
    shopt -s inherit_errexit
    trap 'echo "FAILED: ${BASH_SOURCE[0]##*/}:$LINENO: $BASH_COMMAND exited $?" >&2' ERR
    mkdir "$case_dir/work" "$case_dir/tmp"
    cp -R --no-preserve=mode "$SOURCE_DIR"/tests/programs/* "$SOURCE_DIR"/bench/workloads/* "$case_dir/work"
    cd "$case_dir/work"
    export TMPDIR=$case_dir/tmp CCACHE_DIR=$case_dir/ccache
    "test_$1"
}

# run_cases [NAME]...: runs those cases, or all, each in a fresh folder, and prints TAP. KEEP=1 keeps the folders.
run_cases() {
    local names=("$@") name number=0 failed=0 status
    [[ -e stage/log ]] || { echo "Bail out! Start this in the build folder, after 'make stage'."; exit 1; }
    (($#)) || mapfile -t names < <(compgen -A function test_)
    echo "1..${#names[@]}"
    for name in "${names[@]#test_}"; do
        case_dir=$(readlink -f "$(mktemp -d)")
        # Not under `if` or `||`, which would switch errexit off inside the case.
        (run_case "$name") < /dev/null > "$case_dir/log" 2>&1
        status=$?
        number=$((number + 1))
        if ((status)) || [[ -e $case_dir/failed ]]; then
            failed=1
            echo "not ok $number - $name"
            tail -n 60 "$case_dir/log" | awk '{ print "# " $0 }'
        elif [[ -e $case_dir/skipped ]]; then
            echo "ok $number - $name # SKIP $(< "$case_dir/skipped")"
        else
            echo "ok $number - $name"
        fi
        if [[ ${KEEP-} ]]; then echo "# kept $case_dir/work"; else rm -rf "$case_dir"; fi
    done
    return "$failed"
}
