# shellcheck shell=bash disable=SC2154 # bench/run sets the variables
# From clean sources to a report through the Make and CMake modules, over a plain build and test.

prefix=$build/stage/prefix
examples=$bench/../examples

# from_clean ROW EXAMPLE PLAIN PROFILED
from_clean() {
    local fresh="rm -rf copy && cp -R --no-preserve=mode ${examples@Q}/$2 copy && cd copy"
    local plain="$fresh && $3" profiled="$fresh && $4 && test -s pa-results/loops.csv"
    pinned "$few_rounds" "bash -c ${plain@Q}" "bash -c ${profiled@Q}" | ratios "$1" 'plain, s' 'target pa-report'
}

configure="cmake -B b -DCMAKE_BUILD_TYPE=Release"
{
    from_clean Make make "make check" \
        "make -f Makefile -f ${prefix@Q}/share/pa-profiling/mk/pa-profiling.mk PA_PROFILING=1 pa-report"
    from_clean CMake cmake "$configure && cd b && make && ctest" \
        "$configure -DPA_PROFILING=ON -DCMAKE_PREFIX_PATH=${prefix@Q} && cd b && make pa-report"
} | table "Build, test and report of the examples"
