libbuild_a_SOURCES += \
	pa-build/remarks/collector.c \
	pa-build/remarks/collector.h \
	pa-build/remarks/gcc.c \
	pa-build/remarks/llvm.c \
	pa-build/remarks/remarks.h
