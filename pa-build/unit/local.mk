libbuild_a_SOURCES += \
	pa-build/unit/embed.c \
	pa-build/unit/entry.c \
	pa-build/unit/entry.h \
	pa-build/unit/unit.c \
	pa-build/unit/unit.h
