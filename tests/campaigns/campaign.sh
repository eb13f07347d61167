# shellcheck shell=bash
# The library of the campaigns. A campaign defines `trial WORD...`, which runs in a fresh folder and ends with
# `verdict`, and pipes one line of words for each trial into `run_trials`. It tries the pa-build on PATH.
#
# JOBS  trials at a time (1)
# OUT   the folder for the log and for the files of failed trials (NAME-campaign). A campaign that is started
#       again passes over the trials that its log has.
set -euo pipefail

CAMPAIGNS=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
OUT=$(realpath -m "${OUT:-$(basename "$0")-campaign}")
unset "${!PA_@}"
export LC_ALL=C.UTF-8 PA_EVENTS=none CAMPAIGNS OUT

# verdict ok|idle|skipped|FAILED [REASON]: ends the trial. `idle` passed, but ran no probe.
verdict() {
    printf '%s\t%s\t%s\n' "$1" "$words" "${2-}" >> "$OUT/log"
    if [[ $1 == FAILED ]]; then
        echo "FAILED: $words: $2"
        cp -R . "$OUT/failed/${words//[^A-Za-z0-9.+-]/_}"
    fi
    exit 0
}

# limited SECONDS COMMAND...: the limit is on processor time, so a busy machine changes no verdict
limited() {
    (ulimit -c 0 -t "$1" && timeout --signal=KILL $((60 + 30 * $1)) "${@:2}"; exit) < /dev/null
}

# Makes the report of ./probed and keeps its notes. Ends the trial if a tool complains, or if no probe ran.
make_report() {
    ! grep -q '^pa-build' trial.err || verdict FAILED "$(grep -m 1 '^pa-build' trial.err)"
    [[ -d pa-data ]] || verdict idle
    if pa-report > report.out 2> report.err; then
        sed -n 's/^ *<note .*reason="\([^"]*\)".*/\1/p' pa-results/profile.xml |
            while read -r reason; do printf '%s\t%s\n' "$reason" "$words"; done >> "$OUT/notes"
    elif grep -qE 'none of the code with probes ran|no loop was built with probes|no range took any code' report.err; then
        tail -n +2 report.err | grep -vE 'range|^ *[.]+$' | while read -r reason; do printf '%s\t%s\n' "${reason#*: }" "$words"; done >> "$OUT/notes"
        verdict idle
    else
        verdict FAILED "pa-report: $(head -n 1 report.err)"
    fi
}

# write_ranges SOURCE: the file `ranges`, which cuts the source into short pieces. Probes then stand between
# plain statements too.
write_ranges() {
    awk -v file="${1##*/}" 'NR % 7 == 1 && NR < 20000 { print file ",*," NR "," NR + 4 }' "$1" > ranges
}

# plain [OPTION OF PA-BUILD]... COMPILER ARGUMENT...: compiles without pa-build
plain() {
    while [[ $1 == --* ]]; do shift; done
    limited 30 "$@"
}

run_trial() {
    local folder words=$*
    folder=$(mktemp -d)
    (cd "$folder" && trial "$@" 2> trial.err; verdict FAILED "the trial gave no verdict")
    rm -rf "$folder"
}

tally() {
    cut -f 1 "$1" | sort | uniq -c | sort -rn
}

run_trials() {
    local functions
    mkdir -p "$OUT/failed"
    touch "$OUT/log" "$OUT/notes"
    mapfile -t functions < <(compgen -A function)
    export -f "${functions[@]}"
    { grep -vxFf <(cut -f 2 "$OUT/log") || true; } | xargs -r -L 1 -P "${JOBS:-1}" bash -c 'run_trial "$@"' trial
    echo "Trials, by verdict ($OUT/log):"
    tally "$OUT/log"
    echo "Notes in their reports ($OUT/notes): $(wc -l < "$OUT/notes")"
    tally "$OUT/notes"
    ! grep -q ^FAILED "$OUT/log" && grep -q ^ok "$OUT/log"
}

# settings SEED: prints pa-build's options, a compiler and its options. Any 20 seeds in a row cover both
# compilers at each level, with and without PIC.
settings() {
    local compilers=(gcc clang) levels=(-O2 -O3 -O1 -Os -O0) models=('-fPIC -pie' '-fno-pic -no-pie') words
    words="${compilers[$1 % 2]} ${levels[$1 / 2 % 5]} ${models[$1 / 10 % 2]}"
    (($1 % 3)) || words="--functions $words"
    (($1 % 7)) || words+=" -masm=intel"
    (($1 % 11)) || words+=" -funroll-loops"
    (($1 % 13)) || words+=" -fno-omit-frame-pointer"
    (($1 % 17)) || words+=" -g"
    (($1 % 19)) || words+=" -fcf-protection"
    (($1 % 23 > 5)) || words+=" -march=native"
    echo "$words"
}
