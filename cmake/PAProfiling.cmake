#[=======================================================================[.rst:
PAProfiling
-----------

Turns a project's tests into a loop profile.  Include it anywhere after ``project()``, or name this file in
``CMAKE_PROJECT_INCLUDE``, then::

  cmake -B build -DCMAKE_BUILD_TYPE=Release -DPA_PROFILING=ON
  cmake --build build --target pa-report

Every C, C++ and Fortran target gets probes, wherever and whenever it is made.  ``pa-report`` builds, discards the
last run's data, runs the tests and writes ``pa-results/`` in the build folder.  ``pa-archive`` also files the result
under ``PA_RELEASE``.  Without ``PA_PROFILING`` the build is what it was.  The settings are the cache variables below.

A target that uses named scopes links ``PAProfiling::scopes``, with ``PA_PROFILING`` on or off.

.. command:: pa_profiling_targets

  ::

    pa_profiling_targets([INCLUDE <target>...] [EXCLUDE <target>...])

  Once any target is included, only included targets get probes.  An excluded target never does.  The targets need
  not exist yet.
#]=======================================================================]

include_guard(GLOBAL)

function(_pa_add_scopes)
  get_filename_component(self "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
  get_filename_component(folder "${self}/../../scopes" ABSOLUTE)
  add_library(PAProfiling::scopes INTERFACE IMPORTED GLOBAL)
  set_target_properties(PAProfiling::scopes PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${folder}"
    INTERFACE_LINK_LIBRARIES "${folder}/libpa-profiling.a")
endfunction()
_pa_add_scopes()

if(CMAKE_VERSION VERSION_LESS 3.22)
  if(PA_PROFILING)
    message(FATAL_ERROR "PA Profiling needs CMake 3.22 or later, and this is ${CMAKE_VERSION}")
  endif()
  function(pa_profiling_targets)
  endfunction()
  return()
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

option(PA_PROFILING "Build with loop probes, and add the targets pa-report and pa-archive" OFF)

function(_pa_declare_settings)
  set(PA_RANGES "" CACHE FILEPATH "The ranges file; by default pa-ranges.txt at the top of the source tree, if any")
  set(PA_BUILD_FLAGS "" CACHE STRING "More options of pa-build, such as --functions")
  set(PA_TARGETS "" CACHE STRING "Targets that the tests need and that `all` does not build")
  set(PA_TESTS "" CACHE STRING "A regular expression for the names of the tests to run")
  set(PA_CTEST_FLAGS "" CACHE STRING "More options of ctest, such as -L nightly")
  set(PA_RUN "" CACHE STRING "The command to measure in place of ctest")
  set(PA_REPEAT 1 CACHE STRING "How many times to run it, for error bars")
  set(PA_EVENTS "" CACHE STRING "PAPI events, parted by commas")
  set(PA_REPORT_FLAGS "" CACHE STRING "More options of pa-report, such as --table zen4")
  set(PA_RELEASE "" CACHE STRING "The name that pa-archive files under; by default from git describe")
  set(PA_ARCHIVE_DIR "" CACHE PATH "Where pa-archive files; by default pa-archive in the build folder")
  set(PA_BASELINE "" CACHE STRING "An archive or a filed release to compare with")
  set(PA_FAIL_ON "" CACHE STRING "The rules of pa-report diff --fail-on")
  set(PA_WAIVE "" CACHE FILEPATH "The waiver file for those rules")
endfunction()

function(pa_profiling_targets)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "INCLUDE;EXCLUDE")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "pa_profiling_targets: put INCLUDE or EXCLUDE before ${arg_UNPARSED_ARGUMENTS}")
  endif()
  set_property(GLOBAL APPEND PROPERTY _PA_INCLUDE ${arg_INCLUDE})
  set_property(GLOBAL APPEND PROPERTY _PA_EXCLUDE ${arg_EXCLUDE})
endfunction()

# --- Finding things

# Not cached, so that a build folder follows a moved install.
function(_pa_find_program result name)
  get_filename_component(self "${CMAKE_CURRENT_FUNCTION_LIST_FILE}" REALPATH)
  get_filename_component(bin "${self}/../../../../bin" ABSOLUTE)
  find_program(_pa_found ${name} PATHS "${bin}" ENV PATH NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
  set(${result} "${_pa_found}" PARENT_SCOPE)
endfunction()

function(_pa_find_ranges result)
  if(PA_RANGES)
    get_filename_component(file "${PA_RANGES}" ABSOLUTE BASE_DIR "${CMAKE_SOURCE_DIR}")
    if(NOT EXISTS "${file}" OR IS_DIRECTORY "${file}")
      message(FATAL_ERROR "PA_RANGES names ${file}, which is no file")
    endif()
  else()
    # As a glob, the file is noticed when it appears or goes.
    string(REGEX REPLACE "[[*?]" "[\\0]" top "${CMAKE_SOURCE_DIR}")
    file(GLOB file CONFIGURE_DEPENDS "${top}/pa-ranges.txt")
  endif()
  set(${result} "${file}" PARENT_SCOPE)
endfunction()

function(_pa_list_directories result directory)
  set(all "${directory}")
  get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _pa_list_directories(below "${child}")
    list(APPEND all ${below})
  endforeach()
  set(${result} "${all}" PARENT_SCOPE)
endfunction()

function(_pa_is_in_all result target)
  get_property(excluded TARGET ${target} PROPERTY EXCLUDE_FROM_ALL)
  get_property(directory TARGET ${target} PROPERTY SOURCE_DIR)
  while("${excluded}" STREQUAL "" AND directory)
    get_property(hidden DIRECTORY "${directory}" PROPERTY EXCLUDE_FROM_ALL)
    if(hidden)
      set(excluded TRUE)
    endif()
    get_property(directory DIRECTORY "${directory}" PROPERTY PARENT_DIRECTORY)
  endwhile()
  if(excluded AND NOT excluded MATCHES "\\$<")
    set(${result} FALSE PARENT_SCOPE)
  else()
    set(${result} TRUE PARENT_SCOPE)
  endif()
endfunction()

# The targets named after INCLUDE or EXCLUDE, with aliases resolved.
function(_pa_chosen_targets result keyword)
  get_property(names GLOBAL PROPERTY _PA_${keyword})
  set(targets "")
  foreach(name IN LISTS names)
    if(NOT TARGET ${name})
      message(FATAL_ERROR "pa_profiling_targets: there is no target ${name}")
    endif()
    get_property(real TARGET ${name} PROPERTY ALIASED_TARGET)
    list(APPEND targets ${name} ${real})
  endforeach()
  set(${result} "${targets}" PARENT_SCOPE)
endfunction()

# --- Putting probes in

# step is COMPILER or LINKER. The project's own launcher stays in front and sees each command once, as before,
# except for a cache or distributor: those accept only a real compiler after them.
function(_pa_add_launcher target step wrapper)
  foreach(language C CXX Fortran)
    get_property(launcher TARGET ${target} PROPERTY ${language}_${step}_LAUNCHER)
    if(launcher MATCHES "(^|[/;])(s?ccache|buildcache|distcc|icecc)(;|$)")
      list(PREPEND launcher ${wrapper})
    else()
      list(APPEND launcher ${wrapper})
    endif()
    set_property(TARGET ${target} PROPERTY ${language}_${step}_LAUNCHER "${launcher}")
  endforeach()
endfunction()

# A hash of the wrapper's command and of the files that it names. A change to one of those configures again.
function(_pa_fingerprint result wrapper)
  set(text "${wrapper}")
  foreach(word IN LISTS wrapper)
    string(REGEX REPLACE "^--[a-z-]+=" "" word "${word}")
    if(IS_ABSOLUTE "${word}" AND EXISTS "${word}" AND NOT IS_DIRECTORY "${word}")
      file(SHA256 "${word}" hash)
      string(APPEND text "${hash}")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${word}")
    endif()
  endforeach()
  string(SHA256 hash "${text}")
  string(SUBSTRING "${hash}" 0 12 hash)
  set(${result} ${hash} PARENT_SCOPE)
endfunction()

function(_pa_probe_targets result targets)
  _pa_find_program(wrapper pa-build)
  _pa_find_ranges(ranges)
  separate_arguments(options UNIX_COMMAND "${PA_BUILD_FLAGS}")
  list(APPEND wrapper --data-dir "${CMAKE_BINARY_DIR}/pa-data" ${options})
  if(ranges)
    list(APPEND wrapper --ranges "${ranges}")
  endif()
  _pa_fingerprint(fingerprint "${wrapper}")
  _pa_chosen_targets(included INCLUDE)
  _pa_chosen_targets(excluded EXCLUDE)

  set(probed "")
  foreach(target IN LISTS targets)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(type MATCHES "UTILITY|INTERFACE")
      continue()
    endif()
    # A target without probes may still link a library that has them.
    _pa_add_launcher(${target} LINKER "${wrapper}")
    if(NOT target IN_LIST excluded AND (NOT included OR target IN_LIST included))
      _pa_add_launcher(${target} COMPILER "${wrapper}")
      # Makefiles do not rebuild when a launcher changes, but they do when a definition comes, goes or changes.
      set_property(TARGET ${target} APPEND PROPERTY COMPILE_DEFINITIONS PA_PROFILING_BUILD=0x${fingerprint})
      list(APPEND probed ${target})
    endif()
  endforeach()
  set(${result} "${probed}" PARENT_SCOPE)
endfunction()

function(_pa_is_optimized result configuration targets)
  string(TOUPPER "${configuration}" suffix)
  foreach(target IN LISTS targets)
    set(flags "")
    get_property(directory TARGET ${target} PROPERTY SOURCE_DIR)
    foreach(language C CXX Fortran)
      get_directory_property(common DIRECTORY "${directory}" DEFINITION CMAKE_${language}_FLAGS)
      get_directory_property(own DIRECTORY "${directory}" DEFINITION CMAKE_${language}_FLAGS_${suffix})
      string(APPEND flags " ${common} ${own}")
    endforeach()
    get_property(options TARGET ${target} PROPERTY COMPILE_OPTIONS)
    get_property(old_style TARGET ${target} PROPERTY COMPILE_FLAGS)
    if(" ${flags} ${options} ${old_style} " MATCHES "[ ;:]-O([1-9sz]|fast)?[ ;>]")
      set(${result} TRUE PARENT_SCOPE)
      return()
    endif()
  endforeach()
  set(${result} FALSE PARENT_SCOPE)
endfunction()

# Warns now of a single configuration. Of several, the result is a shell command that warns of the one being run.
function(_pa_warn_if_unoptimized result targets)
  set(warning "PA Profiling: this build is not optimized, so its loops are not those of a release.")
  set(command "")
  get_property(several GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(several)
    foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES)
      _pa_is_optimized(optimized "${configuration}" "${targets}")
      if(NOT optimized)
        string(APPEND command "$<$<CONFIG:${configuration}>:echo '${warning} Build with --config Release.'\n>")
      endif()
    endforeach()
  else()
    _pa_is_optimized(optimized "${CMAKE_BUILD_TYPE}" "${targets}")
    if(targets AND NOT optimized)
      message(WARNING "${warning} Set CMAKE_BUILD_TYPE to Release or RelWithDebInfo.")
    endif()
  endif()
  set(${result} "${command}" PARENT_SCOPE)
endfunction()

# --- The targets

function(_pa_shell_words result)
  set(text "")
  foreach(word IN LISTS ARGN)
    string(REPLACE "'" "'\\''" word "${word}")
    string(APPEND text " '${word}'")
  endforeach()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# PA_RUN is a target, a list of a program or target and its arguments, or a line for the shell.
function(_pa_test_command result)
  set(words "${PA_RUN}")
  list(POP_FRONT words program)
  if("${PA_RUN}" STREQUAL "")
    separate_arguments(words UNIX_COMMAND "${PA_CTEST_FLAGS}")
    if(NOT "${PA_TESTS}" STREQUAL "")
      list(APPEND words -R "${PA_TESTS}")
    endif()
    _pa_shell_words(command "${CMAKE_CTEST_COMMAND}" -C $<CONFIG> --output-on-failure --no-tests=error ${words})
  elseif(TARGET "${program}")
    _pa_shell_words(command $<TARGET_FILE:${program}> ${words})
  elseif(PA_RUN MATCHES ";" AND NOT PA_RUN MATCHES "; ")
    _pa_shell_words(command ${PA_RUN})
  else()
    set(command "${PA_RUN}")
  endif()
  set(${result} "${command}" PARENT_SCOPE)
endfunction()

function(_pa_add_targets targets preamble)
  # In a file, the command is safe from the quoting of each generator.
  set(script "${CMAKE_BINARY_DIR}/CMakeFiles/pa-run-$<CONFIG>.sh")
  _pa_test_command(command)
  file(GENERATE OUTPUT "${script}" CONTENT "${preamble}${command}\n")

  _pa_find_program(PA_REPORT pa-report)
  set(PA_SOURCE_DIR "${CMAKE_SOURCE_DIR}")
  set(PA_FAILED_LIST Testing/Temporary/LastTestsFailed.log)
  string(REPLACE ";" "," PA_EVENTS "${PA_EVENTS}")
  string(REPLACE ";" "," PA_FAIL_ON "${PA_FAIL_ON}")
  string(REPLACE ";" " " PA_REPORT_FLAGS "${PA_REPORT_FLAGS}")
  if(PA_BASELINE AND EXISTS "${CMAKE_SOURCE_DIR}/${PA_BASELINE}")
    set(PA_BASELINE "${CMAKE_SOURCE_DIR}/${PA_BASELINE}")
  endif()
  set(settings "")
  foreach(name REPORT SOURCE_DIR FAILED_LIST REPEAT EVENTS REPORT_FLAGS RELEASE ARCHIVE_DIR BASELINE FAIL_ON WAIVE)
    list(APPEND settings "PA_${name}=${PA_${name}}")
  endforeach()

  set(needed ${PA_TARGETS})
  foreach(target IN LISTS targets)
    _pa_is_in_all(in_all ${target})
    string(FIND "${command}" "<TARGET_FILE:${target}>" place)
    if(in_all OR place GREATER -1)
      list(APPEND needed ${target})
    endif()
  endforeach()

  foreach(goal report archive)
    add_custom_target(pa-${goal}
      COMMAND "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/pa-nightly" ${goal} ${settings} -- sh "${script}"
      WORKING_DIRECTORY "${CMAKE_BINARY_DIR}"
      COMMENT "Profiling loops"
      USES_TERMINAL VERBATIM)
    if(needed)
      add_dependencies(pa-${goal} ${needed})
    endif()
  endforeach()
endfunction()

function(_pa_set_up)
  if(NOT PA_PROFILING)
    return()
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Makefiles|Ninja")
    message(FATAL_ERROR "PA Profiling needs a Makefile or Ninja generator, not ${CMAKE_GENERATOR}")
  endif()
  _pa_declare_settings()
  _pa_list_directories(directories "${CMAKE_SOURCE_DIR}")
  set(targets "")
  foreach(directory IN LISTS directories)
    get_property(own DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
    list(APPEND targets ${own})
    get_property(scripts DIRECTORY "${directory}" PROPERTY TEST_INCLUDE_FILES)
    set_property(DIRECTORY "${directory}" PROPERTY TEST_INCLUDE_FILES
      "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/PAProfilingTestNames.cmake" ${scripts})
  endforeach()
  _pa_probe_targets(probed "${targets}")
  _pa_warn_if_unoptimized(preamble "${probed}")
  _pa_add_targets("${targets}" "${preamble}")
endfunction()

# Deferred twice, to come after the targets that the project's own deferred calls make.
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL cmake_language DEFER CALL _pa_set_up)

cmake_policy(POP)
