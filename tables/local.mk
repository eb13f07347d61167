tablesdir = $(pkgdatadir)/tables
dist_tables_DATA = tables/generic.csv tables/icelake.csv tables/sapphirerapids.csv tables/skylake-sp.csv \
	tables/zen3.csv tables/zen4.csv

## The tables are kept in the repository, since making them needs LLVM 19.
EXTRA_PROGRAMS = tables/forms
tables_forms_LDADD = libbuild.a $(ZYDIS_LIBS) $(GLIB_LIBS)
EXTRA_DIST += tables/make-tables
CLEANFILES += tables/forms$(EXEEXT)

tables: tables/forms$(EXEEXT)
	$(srcdir)/tables/make-tables tables/forms$(EXEEXT) $(srcdir)/tables

.PHONY: tables
