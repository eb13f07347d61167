libreport_a_SOURCES += \
	pa-report/text/figure.c pa-report/text/figure.h \
	pa-report/text/table.c pa-report/text/table.h \
	pa-report/text/text.c pa-report/text/text.h
