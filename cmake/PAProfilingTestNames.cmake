# Read by ctest before any test is declared: gives each test its name in PA_TEST. Doing so here and not at configure
# time also reaches tests in other directories and those that gtest_discover_tests and its like find after the build.

if(NOT COMMAND _pa_add_test_wrapped)
  function(_pa_add_test_wrapped)
  endfunction()

  # ${ARGV} would split arguments at semicolons and drop empty ones, so the call names each argument on its own.
  function(add_test name)
    set(arguments "")
    math(EXPR last "${ARGC} - 1")
    foreach(index RANGE ${last})
      string(APPEND arguments " \"\${ARGV${index}}\"")
    endforeach()
    cmake_language(EVAL CODE "_add_test(${arguments})")
    string(REPLACE ";" "\\;" label "${name}")
    set_tests_properties("${name}" PROPERTIES ENVIRONMENT_MODIFICATION "PA_TEST=set:${label}")
  endfunction()
endif()
