AC_PREREQ([2.69])
AC_INIT([PA Profiling], [0.1.0], [], [pa-profiling])
AC_CONFIG_SRCDIR([format/map.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-pax -Wall])
AM_SILENT_RULES([yes])
AC_REQUIRE_AUX_FILE([tap-driver.sh])

AC_CANONICAL_HOST
AS_CASE([$host], [x86_64-*linux*], [],
  [AC_MSG_ERROR([PA Profiling runs on x86-64 Linux only, and this host is $host])])

AC_PROG_CC
AC_PROG_AWK
AM_PROG_AS
: "${AR_FLAGS=cr}" "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
LT_INIT

dnl Libraries. Those without a pkg-config file are found by a header and a function.
PA_REQUIRE_MODULE([GLIB], [glib-2.0 >= 2.68], [libglib2.0-dev])
PA_REQUIRE_MODULE([DW], [libdw libelf], [libdw-dev])
PA_REQUIRE_MODULE([YAML], [yaml-0.1], [libyaml-dev])
PA_REQUIRE_MODULE([XML], [libxml-2.0 libxslt libexslt], [libxslt1-dev])
PA_REQUIRE_MODULE([CAIRO], [cairo cairo-svg], [libcairo2-dev])
PA_REQUIRE_LIBRARY([ZYDIS], [Zydis/Zydis.h], [Zydis], [ZydisDecoderDecodeFull], [Zydis 4], [libzydis-dev])
PA_REQUIRE_LIBRARY([CSV], [csv.h], [csv], [csv_parse], [libcsv], [libcsv-dev])
PA_REQUIRE_LIBRARY([IBERTY], [libiberty/demangle.h], [iberty], [cplus_demangle], [libiberty], [libiberty-dev])
dnl The runtime loads PAPI only when events are asked for, so nothing links it.
AC_CHECK_HEADER([papi.h], [], [PA_MISSING([papi.h], [libpapi-dev])])
PKG_CHECK_MODULES([CUNIT], [cunit], [], [AC_MSG_WARN([CUnit is missing (libcunit1-dev): make check needs it])])

PA_PROBE_FLAGS([WARNING_CFLAGS],
  [-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wold-style-definition -Wformat-security
   -Wpointer-arith -Wundef -Wvla -Wimplicit-fallthrough -Wduplicated-cond -Wlogical-op])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "x$enable_werror" = xyes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])

AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers], [build the tools and unit tests, but not the runtime, with ASan and UBSan])])
AS_IF([test "x$enable_sanitizers" = xyes],
  [SANITIZER_CFLAGS="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -DPA_SANITIZED"
   SANITIZER_LDFLAGS=-Wl,--wrap=g_intern_string,--wrap=g_intern_static_string,--wrap=g_quark_from_static_string])
AC_ARG_ENABLE([fuzzing], [AS_HELP_STRING([--enable-fuzzing], [with Clang, prepare the tools' code for "make fuzz"])])
dnl Clang takes the start of an empty GArray, which is NULL + 0, for an overflow.
AS_IF([test "x$enable_fuzzing" = xyes],
  [SANITIZER_CFLAGS="$SANITIZER_CFLAGS -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow"])
AC_SUBST([SANITIZER_CFLAGS])
AC_SUBST([SANITIZER_LDFLAGS])

AC_CONFIG_FILES([Makefile cmake/PAProfilingConfigVersion.cmake scripts/pa-profiling.pc])
AC_OUTPUT
