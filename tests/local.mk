## docs/development.md tells how to write a test.
unit_tests =
e2e_tests =

include tests/list.mk

TESTS = $(unit_tests) $(e2e_tests)
TEST_EXTENSIONS = .sh
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER = $(LOG_DRIVER)
SH_LOG_COMPILER = bash

check_PROGRAMS = $(unit_tests) tests/harness/csv tests/harness/front
check_LIBRARIES = tests/harness/libunit.a
tests_harness_libunit_a_SOURCES = tests/harness/unit.c tests/harness/unit.h
tests_harness_libunit_a_SOURCES += tests/harness/fixture.c tests/harness/fixture.h
tests_harness_csv_LDADD = $(GLIB_LIBS) $(CSV_LIBS)
tests_harness_front_LDADD = libbuild.a libformat.a $(GLIB_LIBS) $(YAML_LIBS) $(IBERTY_LIBS)

## What a unit test links. Every other program names its own libraries.
LDADD = tests/harness/libunit.a libbuild.a libreport.a libformat.a $(CUNIT_LIBS) $(GLIB_LIBS) $(DW_LIBS) \
	$(YAML_LIBS) $(XML_LIBS) $(CAIRO_LIBS) $(ZYDIS_LIBS) $(CSV_LIBS) $(IBERTY_LIBS) -lm

## The end-to-end tests use an install that is not at its configured prefix, as a moved one would be.
check_DATA = stage
stage: all-am tests/harness/csv$(EXEEXT) tests/harness/front$(EXEEXT)
	$(AM_V_GEN)rm -rf stage && $(MKDIR_P) stage && \
	{ $(MAKE) $(AM_MAKEFLAGS) install DESTDIR='$(abs_builddir)/stage/root' > stage/log 2>&1 || \
	  { cat stage/log; exit 1; }; } && \
	ln -s 'root$(bindir)' stage/bin && ln -s 'root$(prefix)' stage/prefix

## A profile of any size, for bench/report-scale.
check_PROGRAMS += bench/make-profile

clean-local:
	rm -rf stage

## For .ci/lint.
print-cppflags:
	@echo $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CPPFLAGS)

.PHONY: stage print-cppflags
EXTRA_DIST += $(e2e_tests) tests/archives tests/harness/e2e.sh tests/programs
