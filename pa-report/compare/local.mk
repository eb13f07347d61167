libreport_a_SOURCES += \
	pa-report/compare/comparison.c \
	pa-report/compare/comparison.h \
	pa-report/compare/conditions.c \
	pa-report/compare/conditions.h \
	pa-report/compare/gate.c \
	pa-report/compare/gate.h \
	pa-report/compare/history.c \
	pa-report/compare/history.h \
	pa-report/compare/match.c \
	pa-report/compare/match.h \
	pa-report/compare/rules.c \
	pa-report/compare/rules.h
