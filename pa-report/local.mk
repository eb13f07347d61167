libreport_a_SOURCES += \
	pa-report/model/marks.c pa-report/model/marks.h \
	pa-report/model/model.c pa-report/model/model.h \
	pa-report/model/progress.c pa-report/model/progress.h \
	pa-report/model/text.c pa-report/model/text.h \
	pa-report/output/folder.c pa-report/output/folder.h
include pa-report/text/local.mk
include pa-report/chart/local.mk
include pa-report/output/local.mk
include templates/local.mk
libreport_a_SOURCES += pa-report/input/installed.c pa-report/input/installed.h
