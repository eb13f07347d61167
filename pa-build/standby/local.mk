## What pa-build preloads into Clang, so it takes no sanitizer.
pkglib_LTLIBRARIES += pa-build/standby/pa-standby.la
pa_build_standby_pa_standby_la_SOURCES = pa-build/standby/request.h pa-build/standby/server.c
pa_build_standby_pa_standby_la_CFLAGS = $(PLAIN_CFLAGS)
pa_build_standby_pa_standby_la_LDFLAGS = -module -avoid-version -shared
