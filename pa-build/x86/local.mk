libbuild_a_SOURCES += \
	pa-build/x86/insn.c \
	pa-build/x86/insn.h \
	pa-build/x86/probe.c \
	pa-build/x86/probe.h \
	pa-build/x86/scratch.c \
	pa-build/x86/scratch.h
