bin_PROGRAMS += pa-report/pa-report
pa_report_pa_report_SOURCES = pa-report/main.c
pa_report_pa_report_LDADD = libreport.a libformat.a \
	$(GLIB_LIBS) $(DW_LIBS) $(XML_LIBS) $(CAIRO_LIBS) $(CSV_LIBS) $(IBERTY_LIBS) -lm

include pa-report/archive/local.mk
include pa-report/assemble/local.mk
include pa-report/command/local.mk
include pa-report/compare/local.mk
libreport_a_SOURCES += \
	pa-report/input/binary.c pa-report/input/binary.h \
	pa-report/input/costs.c pa-report/input/costs.h \
	pa-report/input/names.c pa-report/input/names.h \
	pa-report/input/profile.c pa-report/input/profile.h \
	pa-report/input/profile_fields.c \
	pa-report/input/root.c pa-report/input/root.h \
	pa-report/input/sources.c pa-report/input/sources.h \
	pa-report/input/tables.c pa-report/input/tables.h \
	pa-report/input/usage.c pa-report/input/usage.h \
	pa-report/output/sheet.c pa-report/output/sheet.h \
	pa-report/output/sheets.c pa-report/output/sheets.h
libreport_a_SOURCES += \
	pa-report/model/marks.c pa-report/model/marks.h \
	pa-report/model/model.c pa-report/model/model.h \
	pa-report/model/progress.c pa-report/model/progress.h \
	pa-report/model/clean.c pa-report/model/clean.h \
	pa-report/output/folder.c pa-report/output/folder.h
include pa-report/text/local.mk
include pa-report/chart/local.mk
include pa-report/output/local.mk
include templates/local.mk
libreport_a_SOURCES += pa-report/input/installed.c pa-report/input/installed.h
libreport_a_SOURCES += \
	pa-report/analysis/account.c pa-report/analysis/account.h \
	pa-report/analysis/account_calls.c pa-report/analysis/account_calls.h \
	pa-report/analysis/account_method.c pa-report/analysis/account_method.h \
	pa-report/analysis/account_outside.c pa-report/analysis/account_outside.h \
	pa-report/analysis/account_rates.c pa-report/analysis/account_rates.h \
	pa-report/analysis/account_split.c pa-report/analysis/account_split.h \
	pa-report/analysis/account_thread.c pa-report/analysis/account_thread.h \
	pa-report/analysis/account_tree.c pa-report/analysis/account_tree.h \
	pa-report/input/data.c pa-report/input/data.h \
	pa-report/input/data_replay.c pa-report/input/data_replay.h \
	pa-report/input/data_run.c pa-report/input/data_run.h \
	pa-report/input/data_symbols.c pa-report/input/data_symbols.h \
	pa-report/input/data_thread.c pa-report/input/data_thread.h
