# shellcheck shell=bash disable=SC2154 # bench/run sets the folders
# The measured programs, their inputs, and their builds. $work/PROGRAM/BUILD/N is a build in layout N.

: "${BENCH_CC:=gcc}" "${BENCH_CXX:=g++}" "${BENCH_FC:=gfortran}" "${BENCH_FLAGS:=-O3 -march=x86-64-v3}"
declare -A compiler=() sources=() program_of=() arguments=()
cases=()

# add_program NAME COMMAND SOURCE...
add_program() {
    compiler[$1]="$2 -g"
    sources[$1]=$(printf '%s\n' "${@:3}")
}

# add_case PROGRAM[-INPUT] [ARGUMENT]...
add_case() {
    [[ $1 =~ ${BENCH_CASES:-.} ]] || return 0
    cases+=("$1")
    program_of[$1]=${1%%-*}
    arguments[$1]=${*:2}
}

for name in matmul spmv image align parser; do
    add_program "$name" "$BENCH_CC $BENCH_FLAGS" "$bench/workloads/$name.c"
done
add_program kmeans "$BENCH_CC $BENCH_FLAGS -fopenmp" "$bench/workloads/kmeans.c"
add_program containers "$BENCH_CXX $BENCH_FLAGS" "$bench/workloads/containers.cpp"
add_program stencil "$BENCH_FC $BENCH_FLAGS" "$bench/workloads/stencil.f90"
add_program fft "$BENCH_FC $BENCH_FLAGS" "$bench/workloads/fft.f90"

for name in matmul spmv stencil containers image; do
    add_case "$name"
done
add_case align-small 16 130000
add_case align-large 4000 4
add_case fft-small 64 150000
add_case fft-large 262144 8
add_case kmeans-small 20000 3 140
add_case kmeans-large 20000 100 10
add_case parser-small 20 60000
add_case parser-large 50000 8

if [[ ${BENCH_LUA-} ]]; then
    [[ -f $BENCH_LUA/src/lvm.c ]] || die "BENCH_LUA: $BENCH_LUA/src/lvm.c does not exist"
    mapfile -t files < <(find "$(realpath "$BENCH_LUA")/src" -name '*.c' ! -name luac.c | sort)
    add_program lua "$BENCH_CC -O2 -DLUA_USE_POSIX" "${files[@]}"
    add_case lua "${bench@Q}/workloads/mix.lua" 10
fi
if [[ ${BENCH_LZ4-} ]]; then
    [[ -f $BENCH_LZ4/lib/lz4.c ]] || die "BENCH_LZ4: $BENCH_LZ4/lib/lz4.c does not exist"
    BENCH_LZ4=$(realpath "$BENCH_LZ4")
    add_program lz4 "$BENCH_CC -O3 -DXXH_NAMESPACE=LZ4_ -I${BENCH_LZ4@Q}/lib" "$BENCH_LZ4"/{lib,programs}/*.c
    mkdir -p "$work"
    for _ in {1..10}; do cat "$BENCH_LZ4"/{lib,programs,tests}/*.[ch]; done > "$work/text"
    text=${work@Q}/text
    add_case lz4-fast -1 -c -m "$text $text $text $text $text $text"
    add_case lz4-high -9 -c "$text"
fi
((${#cases[@]})) || die "BENCH_CASES matches no case"
mapfile -t programs < <(printf '%s\n' "${cases[@]%%-*}" | uniq)

# command_of PROGRAM BUILD: the compiler's command line, quoted as for a shell
command_of() {
    local plain=${compiler[$1]} ranges=$work/$1/$2.ranges
    case ${2#*-} in
    plain) ;;
    gcov) plain+=" -fprofile-arcs -fprofile-update=single" ;; # OpenMP would make the counters atomic.
    gprof) plain+=" -pg" ;;
    probed) plain="pa-build $plain" ;;
    functions) plain="pa-build --functions $plain" ;;
    all | entire) plain="pa-build --ranges ${ranges@Q} $plain" ;;
    esac
    [[ $2 != shared-* ]] || plain+=" -fPIC"
    echo "$plain"
}

# write_ranges PROGRAM MODE: the three outermost loops with the most total time in the program's first case,
# among those entered at most 20,000 times.
write_ranges() {
    local name
    for name in "${cases[@]}"; do
        [[ ${program_of[$name]} != "$1" ]] || break
    done
    rounds 1 "$(run_line "$name" probed 0)" > /dev/null
    pa-report > /dev/null
    echo "*$2"
    csv get entries loop_id < pa-results/parts.csv > entered
    csv where parent_id= < pa-results/loops.csv | csv get total_s id file first_line last_line | sort -rn |
        awk 'NR == FNR { if ($1 > 20000) frequent[$2]; next }
             !($2 in frequent) && ++taken <= 3 { print $3, "*", $4, $5 }' entered -
}

# Layout N starts the code 1,040 N bytes later. Functions are aligned to 16 bytes, so four layouts give each
# loop every place that it can have in a cache line.
link_layouts() {
    local layout cc=("$@")
    "$BENCH_CC" -O2 -c "$bench/twice.c" -o twice.obj
    for ((layout = 0; layout < BENCH_LAYOUTS; layout++)); do
        printf '.section .text.unlikely, "ax"\n.skip %d\n' $((1040 * layout + 16)) | as --noexecstack -o pad.obj
        if [[ ${PWD##*/} == shared-* ]]; then
            "${cc[@]}" -shared pad.obj ./*.o -lm -o "lib$layout.so"
            "${cc[@]}" "$PWD/lib$layout.so" -o "$layout"
        else
            "${cc[@]}" pad.obj ./*.o -lm -o "$layout"
            "${cc[@]}" pad.obj ./*.o twice.obj -Wl,--wrap=main -pthread -lm -o "twice$layout"
        fi
    done
}

# build_one PROGRAM BUILD. The builds without probes are kept between runs, as long as their command is the same.
build_one() {
    local folder=$work/$1/$2 line recipe files cc
    line=$(command_of "$1" "$2")
    eval "cc=($line)"
    mapfile -t files <<< "${sources[$1]}"
    recipe="$line $BENCH_LAYOUTS $(cat "${files[@]}" | cksum)"
    [[ $line != pa-build* ]] || recipe+=$(cksum < "$build"/stage/bin/pa-build)
    [[ ! -f $folder/recipe || $(< "$folder/recipe") != "$recipe" ]] || return 0
    rm -rf "$folder"
    mkdir -p "$folder"
    cd "$folder" || return
    case $2 in
    ranges-all) write_ranges "$1" all > "$folder.ranges" ;;
    ranges-entire) write_ranges "$1" entire-loop-only > "$folder.ranges" ;;
    esac
    "${cc[@]}" -c "${files[@]}"
    link_layouts "${cc[@]}"
    echo "$recipe" > recipe
}

# in_background COMMAND...: starts it when a core is free. finish waits for all, and fails if one did.
running=0
in_background() {
    if ((running < cores)); then running=$((running + 1)); else wait -n; fi
    "$@" &
}

finish() {
    for (( ; running > 0; running--)); do wait -n; done
}

# build_all BUILD...
build_all() {
    local program kind
    for kind; do
        for program in "${programs[@]}"; do
            in_background build_one "$program" "$kind"
        done
    done
    finish
}

# run_line CASE BUILD FILE
run_line() {
    local file=$work/${program_of[$1]}/$2/$3
    echo "${file@Q} ${arguments[$1]}"
}

# compare CASE TIMER COUNT FILE COLUMN=[PREFIX:]BUILD...: times the builds in each layout of FILE, with the
# first as the baseline. All must print the same.
compare() {
    local name=$1 timer=$2 count=$3 file=$4 layout variant lines i
    shift 4
    for ((layout = 0; layout < BENCH_LAYOUTS; layout++)); do
        lines=()
        for variant in "${@#*=}"; do
            [[ $variant == *:* ]] || variant=:$variant
            lines+=("${variant%:*} $(run_line "$name" "${variant##*:}" "$file$layout")")
        done
        "$timer" "$count" "${lines[@]}" | ratios "$name" "${@%%=*}"
        for i in "${!lines[@]}"; do
            cmp -s out.0 "out.$i" || die "the output of ${lines[i]} is not that of ${lines[0]}"
        done
        rm -rf pa-data
    done
}
