## One non-recursive build. Each folder lists its own files in a local.mk.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir) -I$(top_srcdir)/pa-build -I$(top_srcdir)/pa-report \
	$(GLIB_CFLAGS) $(DW_CFLAGS) $(YAML_CFLAGS) $(XML_CFLAGS) $(CAIRO_CFLAGS)
## The runtime goes into users' programs, so it takes PLAIN_CFLAGS and never a sanitizer.
PLAIN_CFLAGS = -std=c11 $(WARNING_CFLAGS)
AM_CFLAGS = $(PLAIN_CFLAGS) $(SANITIZER_CFLAGS)
AM_LDFLAGS = $(SANITIZER_LDFLAGS)

bin_PROGRAMS =
noinst_LIBRARIES = libformat.a libbuild.a libreport.a
libformat_a_SOURCES =
libbuild_a_SOURCES =
libreport_a_SOURCES =
EXTRA_DIST = .clang-format .clang-tidy .shellcheckrc CHANGELOG.md bootstrap docs examples
CLEANFILES =
dist_man_MANS = man/pa-build.1 man/pa-report.1 man/pa-ranges.5

include format/local.mk
include pa-build/local.mk
include pa-build/runtime/local.mk
include pa-build/standby/local.mk
include pa-report/local.mk
include scripts/local.mk
include tables/local.mk
include tests/local.mk
include tests/campaigns/local.mk
include tests/fuzz/local.mk
include bench/local.mk
