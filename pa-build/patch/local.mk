libbuild_a_SOURCES += \
	pa-build/patch/counting.c \
	pa-build/patch/counting.h \
	pa-build/patch/derive.c \
	pa-build/patch/derive.h \
	pa-build/patch/holds.c \
	pa-build/patch/holds.h \
	pa-build/patch/jumps.c \
	pa-build/patch/jumps.h \
	pa-build/patch/lines.c \
	pa-build/patch/lines.h \
	pa-build/patch/patch.c \
	pa-build/patch/patch.h \
	pa-build/patch/points.c \
	pa-build/patch/points.h \
	pa-build/patch/redzone.c \
	pa-build/patch/redzone.h \
	pa-build/patch/scheme.c \
	pa-build/patch/scheme.h \
	pa-build/patch/spots.c \
	pa-build/patch/spots.h \
	pa-build/patch/tables.c \
	pa-build/patch/tables.h
