libreport_a_SOURCES += pa-report/output/page.c pa-report/output/page.h
libreport_a_SOURCES += pa-report/output/sink.c pa-report/output/sink.h
libreport_a_SOURCES += pa-report/output/site.c pa-report/output/site.h
libreport_a_SOURCES += pa-report/output/stylesheet.c pa-report/output/stylesheet.h
