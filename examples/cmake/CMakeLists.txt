cmake_minimum_required(VERSION 3.22)
project(heat C Fortran)

# All that `-DPA_PROFILING=ON` and the target pa-report need.
find_package(PAProfiling QUIET)

add_library(heat heat.f90)
add_executable(plate plate.c)
target_link_libraries(plate heat)

enable_testing()
add_test(NAME narrow COMMAND plate 9 2000)
add_test(NAME square COMMAND plate 200 200)
