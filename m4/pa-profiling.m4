# serial 1
#
# PA_ENABLE_PROFILING
#
# Adds --enable-pa-profiling, which builds with loop probes. It may stand anywhere before AC_OUTPUT: the compilers
# are wrapped after configure's own checks. For the targets pa-report and pa-archive, which need GNU Make, put the
# line @PA_PROFILING_RULES@ in the top Makefile.am or Makefile.in.
#
# PA_RANGES names the ranges file, by default pa-ranges.txt at the top of the source tree if there is one.
# PA_BUILD_FLAGS holds more options of pa-build.

AC_DEFUN([PA_ENABLE_PROFILING],
[AC_ARG_ENABLE([pa-profiling], [AS_HELP_STRING([--enable-pa-profiling], [build with the loop probes of PA Profiling])])
AC_ARG_VAR([PA_RANGES], [with --enable-pa-profiling, the ranges file])
AC_ARG_VAR([PA_BUILD_FLAGS], [with --enable-pa-profiling, more options of pa-build])
AC_SUBST([PA_PROFILING_RULES])
m4_ifdef([AM_SUBST_NOTMAKE], [AM_SUBST_NOTMAKE([PA_PROFILING_RULES])])
AS_IF([test "x${enable_pa_profiling-no}" != xno],
  [_PA_SWITCH_ON],
  [test -d .pa-profiling], [.pa-profiling/pa-switch off || AC_MSG_ERROR([could not switch the build])])

dnl Libtool links with the compilers that it noted, so those are wrapped too.
AC_CONFIG_COMMANDS_PRE([
if test "x${enable_pa_profiling-no}" != xno; then
  for pa_variable in CC CXX FC F77 compiler compiler_CXX compiler_FC compiler_F77; do
    eval "test -z \"\$$pa_variable\" || $pa_variable=\"\$pa_here/.pa-profiling/bin/pa-wrap \$$pa_variable\""
  done
fi])])

AC_DEFUN([_PA_SWITCH_ON],
[AC_PATH_PROG([PA_BUILD], [pa-build])
test -n "$PA_BUILD" || AC_MSG_ERROR([--enable-pa-profiling needs pa-build on PATH])
pa_build=`realpath "$PA_BUILD"`
pa_share=`realpath -m "$pa_build/../../share/pa-profiling"`
pa_here=`pwd -P`
AS_IF([test -n "$PA_RANGES"],
  [PA_RANGES=`realpath -e "$PA_RANGES"` || AC_MSG_ERROR([PA_RANGES names no file])
  pa_ranges=$PA_RANGES],
  [pa_ranges=`realpath -qe "$srcdir/pa-ranges.txt"`])

dnl The same command as pa-profiling.mk makes, so that neither undoes the other.
"$pa_share/scripts/pa-switch" on \
  "'$pa_build' --data-dir '$pa_here/pa-data' ${pa_ranges:+--ranges \"$pa_ranges\"} $PA_BUILD_FLAGS" '' ||
  AC_MSG_ERROR([could not switch the build])
PA_PROFILING_RULES="PA_PROFILING = 1
PA_RANGES = $PA_RANGES
PA_BUILD_FLAGS = $PA_BUILD_FLAGS
include `echo "$pa_share" | sed 's/ /\\\\ /g'`/mk/pa-profiling.mk"])
