libbuild_a_SOURCES += \
	pa-build/outline/counts.c \
	pa-build/outline/counts.h \
	pa-build/outline/draft.c \
	pa-build/outline/draft.h \
	pa-build/outline/gcc_dump.c \
	pa-build/outline/gcc_loops.c \
	pa-build/outline/gcc_loops.h \
	pa-build/outline/keywords.c \
	pa-build/outline/keywords.h \
	pa-build/outline/llvm_ir.c \
	pa-build/outline/llvm_metadata.c \
	pa-build/outline/llvm_metadata.h \
	pa-build/outline/names.c \
	pa-build/outline/names.h \
	pa-build/outline/noreturn.c \
	pa-build/outline/noreturn.h \
	pa-build/outline/outline.c \
	pa-build/outline/outline.h \
	pa-build/outline/paths.c \
	pa-build/outline/paths.h \
	pa-build/outline/span.h
