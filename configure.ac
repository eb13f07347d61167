AC_PREREQ([2.69])
AC_INIT([PA Profiling], [0.1.0], [], [pa-profiling])
AC_CONFIG_SRCDIR([format/map.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-pax -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AS
AM_PROG_AR
LT_INIT

PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.68])
PKG_CHECK_MODULES([DW], [libdw libelf])
PKG_CHECK_MODULES([YAML], [yaml-0.1])
PKG_CHECK_MODULES([XML], [libxml-2.0 libxslt libexslt])
PKG_CHECK_MODULES([CAIRO], [cairo cairo-svg])
PKG_CHECK_MODULES([CUNIT], [cunit])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
