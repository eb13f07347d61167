libreport_a_SOURCES += \
	pa-report/command/command.c pa-report/command/command.h \
	pa-report/command/diff.c \
	pa-report/command/report.c \
	pa-report/command/suggest.c
