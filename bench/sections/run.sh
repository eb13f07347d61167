# shellcheck shell=bash disable=SC2154 # bench/run sets the variables
# Run time over the plain build, with every loop measured and with ranges, beside gcov.

build_all plain probed gcov
build_all ranges-all ranges-entire
for name in "${cases[@]}"; do
    compare "$name" pinned "$BENCH_ROUNDS" '' 'plain, s=plain' 'every loop=probed' gcov=gcov \
        'ranges, all=ranges-all' 'ranges, entire=ranges-entire'
done | table "Run time over the plain build" summary

build_all shared-plain shared-probed
for name in "${cases[@]}"; do
    compare "$name" pinned "$few_rounds" '' 'plain, s=shared-plain' 'every loop=shared-probed'
done | table "Run time in a shared library" summary
