# shellcheck shell=bash disable=SC2154 # bench/run sets the variables
# Compile time over the plain compile, with every loop measured and for a file that no range touches.

echo 'elsewhere.c' > untouched.ranges

# compile_time ROW COUNT COMMAND
compile_time() {
    pinned "$2" "$3" "pa-build $3" "pa-build --ranges untouched.ranges $3" |
        ratios "$1" 'plain, s' 'every loop' 'no range in the file'
}

for program in "${programs[@]}"; do
    count=$((2 * BENCH_ROUNDS - 1))
    case $program in
    lua) file=$(grep '/lvm\.c$' <<< "${sources[lua]}") count=$few_rounds ;;
    lz4) file=$BENCH_LZ4/lib/lz4hc.c count=1 ;;
    image) file=${sources[image]} count=1 ;;
    containers) file=${sources[containers]} count=$few_rounds ;;
    *) file=${sources[$program]} ;;
    esac
    compile_time "${file##*/}" "$count" "${compiler[$program]} -c ${file@Q}"
done | table "Compile time" summary

for file in matmul.c parser.c containers.cpp; do
    compile_time "$file" "$few_rounds" "clang $BENCH_FLAGS -g -c ${bench@Q}/workloads/$file"
done | table "Compile time with Clang" summary
