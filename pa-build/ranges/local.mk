libbuild_a_SOURCES += \
	pa-build/ranges/ranges.c \
	pa-build/ranges/ranges.h
