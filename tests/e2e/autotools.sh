#!/usr/bin/env bash
# The Autoconf macro, in a project with Automake and Libtool.
source "$(dirname "$0")/../harness/e2e.sh"

test_to_probed_and_back() {
    cat > configure.ac << 'END'
AC_INIT([p], [1])
AM_INIT_AUTOMAKE([foreign no-dependencies])
AC_PROG_CC
PA_ENABLE_PROFILING
LT_INIT([disable-static])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
END
    cat > Makefile.am << 'END'
lib_LTLIBRARIES = libtiny.la
libtiny_la_SOURCES = tiny.c
check_PROGRAMS = empty
empty_LDADD = libtiny.la
TESTS = empty
@PA_PROFILING_RULES@
END
    echo 'int unused;' > empty.c
    ACLOCAL_PATH=$PREFIX/share/aclocal autoreconf --install
    mkdir b
    cd b
    RESULTS=$PWD/pa-results
    ../configure -C
    make check
    cp .libs/libtiny.so plain

    ../configure -C --enable-pa-profiling
    make check
    pa-report
    same "$(parts ../tiny.c first kind=loop | counts)" "1 100"
    exits 0 make pa-report
    lacks stdout --mode=compile
    same "$(parts ../tiny.c first kind=loop | counts)" "1 100"

    ../configure -C
    make check
    cmp plain .libs/libtiny.so
}

run_cases "$@"
