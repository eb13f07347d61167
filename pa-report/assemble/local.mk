libreport_a_SOURCES += \
	pa-report/assemble/assemble.c pa-report/assemble/assemble.h \
	pa-report/assemble/contexts.c \
	pa-report/assemble/decisions.c \
	pa-report/assemble/files.c \
	pa-report/assemble/functions.c \
	pa-report/assemble/instructions.c \
	pa-report/assemble/iterations.c \
	pa-report/assemble/load.c pa-report/assemble/load.h \
	pa-report/assemble/loops.c \
	pa-report/assemble/outside.c \
	pa-report/assemble/parts.c \
	pa-report/assemble/passes.h \
	pa-report/assemble/ranges.c \
	pa-report/assemble/runs.c \
	pa-report/assemble/threads.c \
	pa-report/assemble/times.c \
	pa-report/assemble/trace.c
