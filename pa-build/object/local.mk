libbuild_a_SOURCES += \
	pa-build/object/image.c \
	pa-build/object/image.h \
	pa-build/object/origins.c \
	pa-build/object/origins.h \
	pa-build/object/split.c \
	pa-build/object/split.h
