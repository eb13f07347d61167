libreport_a_SOURCES += \
	pa-report/model/marks.c pa-report/model/marks.h \
	pa-report/model/model.c pa-report/model/model.h \
	pa-report/model/progress.c pa-report/model/progress.h \
	pa-report/model/text.c pa-report/model/text.h \
	pa-report/output/folder.c pa-report/output/folder.h
