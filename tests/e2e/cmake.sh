#!/usr/bin/env bash
# The CMake module.
source "$(dirname "$0")/../harness/e2e.sh"

MODULES=$PREFIX/share/pa-profiling/cmake
RESULTS=b/pa-results

# project LANGUAGES < REST-OF-CMAKELISTS
project() {
    printf 'cmake_minimum_required(VERSION 3.10)\nproject(p %s)\nenable_testing()\n%s\n' "$1" "$(cat)" > CMakeLists.txt
}

configure() {
    cmake -B b -DCMAKE_BUILD_TYPE=Release "-DCMAKE_MODULE_PATH=$MODULES" -DPA_PROFILING=ON "$@"
}

report() {
    cmake --build b --target pa-report
}

test_targets_before_and_after_and_below_are_reached() {
    project "C Fortran" << 'END'
add_library(split SHARED split.f90)
include(PAProfiling)
add_executable(f split_main.f90)
target_link_libraries(f split)
add_test(NAME fortran COMMAND f)
add_subdirectory(below)
END
    mkdir below
    echo 'add_library(tiny STATIC ../tiny.c)
          add_executable(c ../empty.c)
          target_link_libraries(c tiny)
          add_test(NAME plain-c COMMAND c)' > below/CMakeLists.txt
    echo 'int unused;' > empty.c
    sed -i 's/500001/501/' split_main.f90
    for generator in Ninja "Unix Makefiles"; do
        rm -rf b
        configure -G "$generator"
        report
        report
        same "$(parts tiny.c first kind=loop | counts)" "1 100" "$generator: only the last run"
        same "$(rows tests.csv "loop_id=$(loop split.f90 split | cells id)" | distinct test)" fortran
        same "$(rows tests.csv "loop_id=$(loop tiny.c first | cells id)" | distinct test)" plain-c
    done
}

test_the_ranges_file_rebuilds_as_it_comes_changes_and_goes() {
    project C <<< $'include(PAProfiling)\nadd_executable(tiny tiny.c)\nadd_test(tiny tiny)'
    for generator in Ninja "Unix Makefiles"; do
        rm -rf b
        configure -G "$generator"
        for function in first second; do
            echo "tiny.c,$function" > pa-ranges.txt
            report
            same "$(rows loops.csv | distinct function)" "$function" "$generator"
        done
        rm pa-ranges.txt
        report
        same "$(rows loops.csv | distinct function)" "first second" "$generator"
    done
    exits 1 configure -DPA_RANGES=absent.txt
    contains stderr absent.txt
}

test_switched_off_the_files_are_what_they_were() {
    project C <<< $'add_executable(tiny tiny.c)\nadd_test(tiny tiny)'
    cmake -B b -DCMAKE_BUILD_TYPE=Release
    cmake --build b
    cp b/tiny plain
    configure "-DCMAKE_PROJECT_INCLUDE=$MODULES/PAProfiling.cmake"
    report
    same "$(parts tiny.c first kind=loop | counts)" "1 100"
    configure -DPA_PROFILING=OFF
    cmake --build b
    cmp plain b/tiny
}

test_launchers_arguments_and_environments_are_kept() {
    project C << 'END'
find_package(PAProfiling 0.1 REQUIRED)
set(CMAKE_C_COMPILER_LAUNCHER ${CMAKE_SOURCE_DIR}/launcher)
add_executable(tiny tiny.c)
set(CMAKE_C_COMPILER_LAUNCHER ccache)
add_executable(cached tiny.c)
add_test(NAME own COMMAND sh -c [[printf '<%s>' "$A" "$B" "$PA_TEST" "$@" > seen; ./tiny]] sh "a;b" "" [[${x}\"]])
set_tests_properties(own PROPERTIES ENVIRONMENT A=1 ENVIRONMENT_MODIFICATION B=set:2)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_SOURCE_DIR}/discovered.cmake)
END
    echo "add_test(discovered $PWD/b/cached)" > discovered.cmake
    printf '#!/bin/sh\necho compiled >> "%s/launched"\nexec "$@"\n' "$PWD" > launcher
    chmod +x launcher
    configure -G Ninja
    report
    same "$(< launched)" compiled
    # shellcheck disable=SC2016 # CMake must not expand it either
    same "$(< b/seen)" '<1><2><own><a;b><><${x}\">'
    same "$(rows tests.csv "loop_id=$(loop tiny.c first | cells id)" | distinct test)" "discovered own"
}

test_targets_and_tests_can_be_chosen() {
    project C << 'END'
include(PAProfiling)
pa_profiling_targets(${CHOICE})
add_library(tiny STATIC tiny.c)
add_executable(user empty.c)
target_link_libraries(user tiny)
add_executable(other exits.c)
add_test(user user)
add_test(other other)
END
    echo 'int unused;' > empty.c
    for choice in "INCLUDE;tiny" "EXCLUDE;other;user"; do
        configure -G Ninja "-DCHOICE=$choice"
        report
        same "$(rows loops.csv | distinct file)" tiny.c "$choice"
    done
    configure -DCHOICE= -DPA_TESTS=^other
    report
    same "$(rows loops.csv | distinct file)" exits.c
    exits 1 configure "-DCHOICE=EXCLUDE;absent"
    contains stderr "no target absent"
}

test_another_command_can_be_measured() {
    project C <<< $'include(PAProfiling)\nadd_executable(tiny EXCLUDE_FROM_ALL tiny.c)'
    configure -G Ninja "-DPA_RUN=tiny;an argument"
    report
    same "$(parts tiny.c first kind=loop | counts)" "1 100"
    configure "-DPA_RUN=./tiny; ./tiny && cd / && $PWD/b/tiny"
    report
    same "$(parts tiny.c first kind=loop | counts)" "3 300"
}

test_a_failed_test_is_named_and_the_report_is_written() {
    project C <<< $'include(PAProfiling)\nadd_executable(tiny tiny.c)\nadd_test(good tiny)\nadd_test(bad tiny fail)'
    configure -G Ninja
    exits 1 report
    contains stderr "pa-profiling: failed: bad"
    same "$(parts tiny.c first kind=loop | counts)" "2 200"
    contains "$RESULTS/listing.txt" "missing: bad"
}

test_unoptimized_builds_get_a_warning() {
    project C <<< $'include(PAProfiling)\nadd_executable(tiny tiny.c)\nadd_test(NAME tiny COMMAND tiny)'
    exits 0 configure -G Ninja
    lacks stderr "not optimized"
    exits 0 configure -DCMAKE_BUILD_TYPE=
    contains stderr "not optimized"
    rm -rf b
    configure -G "Ninja Multi-Config"
    exits 0 cmake --build b --target pa-report --config Debug
    contains stdout "not optimized"
    exits 0 cmake --build b --target pa-report --config Release
    lacks stdout "not optimized"
    same "$(parts tiny.c first kind=loop | counts)" "1 100"
}

test_scopes_link_with_and_without_probes() {
    project "C Fortran" << 'END'
find_package(PAProfiling REQUIRED)
add_executable(c runtime/scopes.c)
add_executable(f runtime/scopes.f90)
target_link_libraries(c PAProfiling::scopes pthread)
target_link_libraries(f PAProfiling::scopes)
add_test(c c nests)
add_test(f f)
END
    configure -G Ninja -DPA_PROFILING=OFF
    cmake --build b
    ctest --test-dir b
    [[ -z $(find . -name pa-data) ]]
    configure
    report
    same "$(rows functions.csv function=phase | cells calls) $(rows functions.csv function=solve | cells calls)" "1 3"
}

test_the_example_works_from_a_moved_install_with_spaces() {
    cp -R "$PREFIX" "an install"
    cp -R --no-preserve=mode "$SOURCE_DIR/examples/cmake" "a project"
    sed -i 's/STEPS = 4000/STEPS = 40/; s/change < 0.01/change < 100/' "a project/plate.c"
    PATH="$PWD/an install/bin:$PATH"
    cmake -S "a project" -B "a build" -DCMAKE_BUILD_TYPE=Release -DPA_PROFILING=ON "-DPA_RANGES=a project/hot-ranges.txt"
    contains "a build/CMakeFiles/plate.dir/link.txt" "an install/bin/pa-build"
    cmake --build "a build" --target pa-report
    RESULTS="a build/pa-results"
    same "$(rows loops.csv | distinct file)" heat.f90
    same "$(rows tests.csv | distinct test)" "narrow square"
}

run_cases "$@"
