dnl The checks of this project's own configure script.

dnl PA_MISSING(WHAT, DEBIAN-PACKAGE)
AC_DEFUN([PA_MISSING],
[AC_MSG_ERROR([cannot find $1.
On Debian and Ubuntu the package is $2; "./bootstrap deps" installs all that is needed.])])

dnl PA_REQUIRE_MODULE(PREFIX, MODULES, DEBIAN-PACKAGE) sets PREFIX_CFLAGS and PREFIX_LIBS.
AC_DEFUN([PA_REQUIRE_MODULE],
[PKG_CHECK_MODULES([$1], [$2], [], [PA_MISSING([$2 through pkg-config], [$3])])])

dnl PA_REQUIRE_LIBRARY(PREFIX, HEADER, LIBRARY, FUNCTION, NAME, DEBIAN-PACKAGE) sets PREFIX_LIBS.
AC_DEFUN([PA_REQUIRE_LIBRARY],
[AC_CHECK_HEADER([$2], [], [PA_MISSING([$2 of $5], [$6])])
AC_CHECK_LIB([$3], [$4], [AC_SUBST([$1_LIBS], [-l$3])], [PA_MISSING([$5], [$6])])])

dnl PA_PROBE_FLAGS(VARIABLE, FLAGS) sets VARIABLE to those FLAGS that the C compiler takes without a warning.
AC_DEFUN([PA_PROBE_FLAGS],
[AC_MSG_CHECKING([which warning flags $CC takes])
pa_saved_cflags=$CFLAGS
$1=
for pa_flag in m4_normalize([$2]); do
  CFLAGS="$pa_saved_cflags -Werror $$1 $pa_flag"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([extern int declared;])], [$1="$$1 $pa_flag"])
done
CFLAGS=$pa_saved_cflags
AC_MSG_RESULT([$$1])
AC_SUBST([$1])])
