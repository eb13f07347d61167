libbuild_a_SOURCES += \
	pa-build/code/blocks.c \
	pa-build/code/blocks.h \
	pa-build/code/callees.c \
	pa-build/code/callees.h \
	pa-build/code/code.h \
	pa-build/code/decode.c \
	pa-build/code/decode.h \
	pa-build/code/indirect.c \
	pa-build/code/indirect.h \
	pa-build/code/induction.c \
	pa-build/code/induction.h \
	pa-build/code/layout.c \
	pa-build/code/layout.h \
	pa-build/code/liveness.c \
	pa-build/code/liveness.h \
	pa-build/code/unit.c \
	pa-build/code/unit.h
