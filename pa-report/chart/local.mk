libreport_a_SOURCES += \
	pa-report/chart/bars.c pa-report/chart/bars.h \
	pa-report/chart/canvas.c pa-report/chart/canvas.h \
	pa-report/chart/icicle.c pa-report/chart/icicle.h \
	pa-report/chart/line.c pa-report/chart/line.h \
	pa-report/chart/chart.h
