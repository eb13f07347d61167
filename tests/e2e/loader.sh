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

# resolved_with COMPILER ARGUMENT...: only the call from main can be counted, and the report says so
resolved_with() {
    profile "$@"
    same "$(< probed.out)" "45 1 7" "$*"
    counted 'survey.c survey 1 10'
    contains "$RESULTS/listing.txt" "the loader resolved indirect functions"
}

test_a_resolver_may_call_another_file() {
    local options linker kind
    for options in '' --functions; do
        pa-build $options gcc -O1 -fPIC -c machine/{resolver,survey,resolved}.c
        for linker in bfd gold lld; do
            for kind in -pie -no-pie -static -static-pie; do
                [[ $linker$kind == gold-static-pie ]] ||
                    resolved_with gcc -fuse-ld=$linker $kind -Wl,--gc-sections {resolver,survey,resolved}.o
            done
        done
    done
    gcc -O2 -c machine/resolver.c
    resolved_with clang -O1 -fno-unroll-loops -static resolver.o machine/{survey,resolved}.c
}

test_a_resolver_may_call_another_module() {
    local options linker here=("-Wl,-z,now,-rpath,$PWD" -L.)
    for options in '' --functions; do
        pa-build $options gcc -O1 -fPIC -c machine/{resolver,survey,resolved}.c
        for linker in bfd gold lld; do
            pa-build gcc -fuse-ld=$linker -shared survey.o -o libsurvey.so
            pa-build gcc -fuse-ld=$linker -shared "${here[@]}" {resolver,survey}.o -o libboth.so
            gcc -O2 -fPIC -shared "${here[@]}" machine/resolver.c -lsurvey -o libplain.so
            resolved_with gcc -fuse-ld=$linker resolved.o "${here[@]}" -lboth
            resolved_with gcc -fuse-ld=$linker resolved.o "${here[@]}" -lplain -lsurvey
            # The executable's own definition wins, and is called before the executable is relocated.
            resolved_with gcc -fuse-ld=$linker resolved.o survey.o "${here[@]}" -lboth
        done
    done
}

# The plain host gets the runtime only with the plugin.
test_a_resolver_may_call_another_file_of_a_plugin() {
    pa-build gcc -O1 -fPIC -shared machine/{resolver,survey}.c runtime/plugin.c -o plugin.so
    RUN='./probed ./plugin.so' unchanged gcc -O2 runtime/host.c
    counted 'survey.c survey 40 400'
    # The plugin's definition wins, and is called before the plugin is relocated.
    pa-build gcc -O1 -fPIC -shared -Wl,-z,now machine/{resolver,survey}.c -o libboth.so
    pa-build --functions gcc -O1 -fPIC -shared machine/survey.c runtime/plugin.c -Wl,--no-as-needed ./libboth.so \
        -o plugin.so
    RUN='./probed ./plugin.so' unchanged gcc -O2 runtime/host.c
    counted 'survey.c survey 40 400'
}

test_a_program_may_replace_what_libc_starts_up_with() {
    unchanged gcc -O1 -fno-builtin -static machine/replaces.c
    BUILD=--functions unchanged gcc -O1 -fno-builtin -static machine/replaces.c
    BUILD=--functions unchanged gcc -O1 -fno-builtin machine/replaces.c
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
