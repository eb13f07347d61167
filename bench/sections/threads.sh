# shellcheck shell=bash disable=SC2154 # bench/run sets the variables
# Run time with two threads on two cores, both in the same loops.

build_all plain probed
for name in "${cases[@]}"; do
    case $name in
    kmeans-*) file= ;;
    matmul | containers | align-* | parser-*) file=twice ;;
    *) continue ;; # These keep their data in globals.
    esac
    OMP_NUM_THREADS=2 compare "$name" rounds "$few_rounds" "$file" 'plain, s=plain' 'every loop=probed'
done | table "Run time with two threads" summary
