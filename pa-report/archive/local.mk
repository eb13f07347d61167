libreport_a_SOURCES += \
	pa-report/archive/archive.h \
	pa-report/archive/cell.c pa-report/archive/cell.h \
	pa-report/archive/read.c \
	pa-report/archive/schema.c \
	pa-report/archive/write.c
