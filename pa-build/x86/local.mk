libbuild_a_SOURCES += \
	pa-build/x86/batch.c \
	pa-build/x86/batch.h \
	pa-build/x86/distance.c \
	pa-build/x86/distance.h \
	pa-build/x86/emit.c \
	pa-build/x86/emit.h \
	pa-build/x86/insn.c \
	pa-build/x86/insn.h \
	pa-build/x86/part.c \
	pa-build/x86/part.h \
	pa-build/x86/probe.c \
	pa-build/x86/probe.h \
	pa-build/x86/scratch.c \
	pa-build/x86/scratch.h
