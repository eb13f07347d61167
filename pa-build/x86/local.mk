libbuild_a_SOURCES += \
	pa-build/x86/insn.c \
	pa-build/x86/insn.h
