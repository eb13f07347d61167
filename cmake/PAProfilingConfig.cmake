# find_package(PAProfiling) does what include(PAProfiling) does.
include("${CMAKE_CURRENT_LIST_DIR}/../../pa-profiling/cmake/PAProfiling.cmake")
