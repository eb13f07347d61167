libbuild_a_SOURCES += \
	pa-build/assembly/bitcode.c \
	pa-build/assembly/bitcode.h \
	pa-build/assembly/bodies.c \
	pa-build/assembly/bodies.h \
	pa-build/assembly/cfi.c \
	pa-build/assembly/cfi.h \
	pa-build/assembly/edits.c \
	pa-build/assembly/edits.h \
	pa-build/assembly/labels.c \
	pa-build/assembly/labels.h \
	pa-build/assembly/locs.c \
	pa-build/assembly/locs.h \
	pa-build/assembly/text.c \
	pa-build/assembly/text.h
