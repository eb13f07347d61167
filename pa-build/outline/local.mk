libbuild_a_SOURCES += pa-build/outline/outline.h pa-build/outline/paths.c pa-build/outline/paths.h
