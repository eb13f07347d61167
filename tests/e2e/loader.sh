#!/usr/bin/env bash
# Probed code links and loads as the plain code does.
source "$(dirname "$0")/../harness/e2e.sh"

# counted 'FILE MARK ENTRIES TRIPS'...
counted() {
    local wanted file mark
    for wanted; do
        read -r file mark _ <<< "$wanted"
        same "$file $mark $(parts "machine/$file" "$mark" | counts)" "$wanted"
    done
}

all_counted() {
    same "$(< probed.out)" 50
    counted 'shared.h shared 2 70' 'library.cpp chosen 1 50' 'library.cpp '{early,late}' 1 10' \
        'user.cpp earliest 1 10'
}

# The units have their own copies of shared(), built with other flags.
test_each_linker_keeps_one_copy_and_drops_unused_code() {
    local linker
    pa-build clang++ -O2 -fno-unroll-loops -ffunction-sections -fPIC -c machine/library.cpp
    pa-build --functions g++ -O0 -ffunction-sections -c machine/user.cpp
    for linker in bfd gold lld; do
        profile g++ -fuse-ld=$linker library.o user.o
        all_counted
        profile g++ -fuse-ld=$linker -Wl,--gc-sections,--fatal-warnings user.o library.o
        all_counted
        objdump -d probed > code
        lacks code 0x5eed5eed
    done
    profile g++ -fuse-ld=lld -Wl,--icf=all user.o library.o
    all_counted
}

test_resolvers_run_before_anything_in_a_static_program() {
    profile --functions g++ -O2 -static machine/{user,library}.cpp
    all_counted
    contains "$RESULTS/listing.txt" "resolves an indirect function"
    profile g++ -O2 -static-pie machine/{user,library}.cpp
    all_counted
}

test_a_library_with_a_version_script_has_nothing_undefined() {
    echo 'V1 { global: indirect; exported; sink; local: *; };' > script
    pa-build --functions g++ -O2 -fPIC -shared -Wl,--no-undefined,--version-script=script,-z,now,-z,text \
        machine/library.cpp -o libprobed.so
    same "$(nm -D --defined-only libprobed.so | awk '{ print $3 }' | sort | paste -sd ' ')" \
        'V1 exported@@V1 indirect@@V1 sink@@V1'
    profile g++ -O2 machine/user.cpp -L. -lprobed -Wl,-rpath,"$PWD"
    all_counted

    rm -r pa-data
    g++ -O2 machine/user.cpp -L. -lprobed -Wl,-rpath,"$PWD" -o plain
    same "$(./plain)" 50
    pa-report
    counted 'shared.h shared 1 40' 'library.cpp chosen 1 50' 'library.cpp '{early,late}' 1 10'
}

test_the_stack_stays_unexecutable_and_marks_stay() {
    pa-build gcc -O2 -fcf-protection -c machine/flow.c
    readelf -n flow.o > notes
    contains notes 'IBT, SHSTK'
    pa-build g++ -O2 machine/{user,library}.cpp -o probed
    same "$(readelf -lW probed | awk '$1 == "GNU_STACK" { print $7 }')" RW
}

run_cases "$@"
