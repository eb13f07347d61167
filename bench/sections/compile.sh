# shellcheck shell=bash disable=SC2154 # bench/run sets the variables
# Compile time over the plain compile, with every loop measured and for a file that no range touches.

echo 'elsewhere.c' > untouched.ranges

# compile_time ROW COUNT COMMAND
compile_time() {
    pinned "$2" "$3" "pa-build $3" "pa-build --ranges untouched.ranges $3" |
        ratios "$1" 'plain, s' 'every loop' 'no range in the file'
}

# compile_program PROGRAM COMPILER: its main file, with the program's flags
compile_program() {
    local count=$((2 * BENCH_ROUNDS - 1)) file=${sources[$1]}
    case $1 in
    lua) file=$(grep '/lvm\.c$' <<< "$file") count=$few_rounds ;;
    lz4) file=$BENCH_LZ4/lib/lz4hc.c count=1 ;;
    image) count=1 ;;
    containers) count=$few_rounds ;;
    esac
    compile_time "${file##*/}" "$count" "$2 ${compiler[$1]#* } -c ${file@Q}"
}

for program in "${programs[@]}"; do
    compile_program "$program" "${compiler[$program]%% *}"
done | table "Compile time" summary

for program in "${programs[@]}"; do
    [[ ${sources[$program]} == *.f90 ]] || compile_program "$program" clang
done | table "Compile time with Clang" summary

for program in "${programs[@]}"; do
    case $program in
    containers) variants=("g++ -flto" "clang++ -flto=thin") ;;
    stencil) variants=(flang-new-19) ;;
    *) variants=() ;;
    esac
    for variant in "${variants[@]}"; do
        command -v "${variant%% *}" > /dev/null || continue
        compile_time "${sources[$program]##*/}, $variant" "$few_rounds" \
            "$variant ${compiler[$program]#* } -c ${sources[$program]@Q}"
    done
done | table "Compile time in other ways"
