libbuild_a_SOURCES += \
	pa-build/flow/dominators.c pa-build/flow/dominators.h \
	pa-build/flow/graph.c pa-build/flow/graph.h \
	pa-build/flow/loops.c pa-build/flow/loops.h
