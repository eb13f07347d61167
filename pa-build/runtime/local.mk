## What probed programs link: shared, and an archive for -static. It runs between any two of their instructions,
## so it keeps off the vector registers, calls no string function of libc, and binds its symbols when loaded.
pkglib_LTLIBRARIES = pa-build/runtime/libpa-runtime.la
pa_build_runtime_libpa_runtime_la_SOURCES = \
	format/data.h \
	pa-build/runtime/calls.c pa-build/runtime/calls.h \
	pa-build/runtime/cells.c pa-build/runtime/cells.h \
	pa-build/runtime/counters.c pa-build/runtime/counters.h \
	pa-build/runtime/early.c pa-build/runtime/early.h \
	pa-build/runtime/eventset.c pa-build/runtime/eventset.h \
	pa-build/runtime/filter.c pa-build/runtime/filter.h \
	pa-build/runtime/folder.c pa-build/runtime/folder.h \
	pa-build/runtime/fortran.c \
	pa-build/runtime/functions.c pa-build/runtime/functions.h \
	pa-build/runtime/layout.h \
	pa-build/runtime/life.c pa-build/runtime/life.h \
	pa-build/runtime/module.c pa-build/runtime/module.h \
	pa-build/runtime/path.c pa-build/runtime/path.h \
	pa-build/runtime/pause.c pa-build/runtime/pause.h \
	pa-build/runtime/perf.c pa-build/runtime/perf.h \
	pa-build/runtime/process.c pa-build/runtime/process.h \
	pa-build/runtime/records.c pa-build/runtime/records.h \
	pa-build/runtime/sampler.c pa-build/runtime/sampler.h \
	pa-build/runtime/scopes.c pa-build/runtime/scopes.h \
	pa-build/runtime/slow.c pa-build/runtime/slow.h \
	pa-build/runtime/stack.c pa-build/runtime/stack.h \
	pa-build/runtime/stubs.S \
	pa-build/runtime/sys.c pa-build/runtime/sys.h \
	pa-build/runtime/text.c pa-build/runtime/text.h \
	pa-build/runtime/thread.c pa-build/runtime/thread.h \
	pa-build/runtime/timing.c pa-build/runtime/timing.h \
	pa-build/runtime/trace.c pa-build/runtime/trace.h \
	pa-build/runtime/unwind.c pa-build/runtime/unwind.h \
	pa-build/runtime/visit.c pa-build/runtime/visit.h \
	pa-build/runtime/watch.c pa-build/runtime/watch.h
pa_build_runtime_libpa_runtime_la_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir) -I$(top_srcdir)/pa-build $(DW_CFLAGS)
pa_build_runtime_libpa_runtime_la_CFLAGS = $(PLAIN_CFLAGS) -fPIC -fvisibility=hidden -mgeneral-regs-only \
	-ffreestanding -fno-strict-aliasing -fno-stack-protector -ftls-model=initial-exec -fasynchronous-unwind-tables
pa_build_runtime_libpa_runtime_la_LDFLAGS = -version-info 1:0:0 -no-undefined -Wl,-z,nodelete -Wl,-z,now \
	-Wl,--wrap=__libc_start_main

## After the user's flags: unoptimized, Clang calls libc's memset, which may change the program's vector registers.
$(pa_build_runtime_libpa_runtime_la_OBJECTS): override CFLAGS += -O2

## Named scopes. Fortran has no weak symbols, so a build without probes links a library that does nothing.
include_HEADERS = include/pa-profiling.h
lib_LIBRARIES = pa-build/runtime/libpa-profiling.a
pa_build_runtime_libpa_profiling_a_SOURCES = pa-build/runtime/fortran.c
pa_build_runtime_libpa_profiling_a_CFLAGS = $(PLAIN_CFLAGS) -fPIC

## Libtool's own description of the library would name the folder of a moved install.
install-exec-hook:
	rm -f '$(DESTDIR)$(pkglibdir)/libpa-runtime.la' '$(DESTDIR)$(pkglibdir)/pa-standby.la'

## The modules for build systems find both here, whatever includedir and libdir are.
scopesdir = $(pkgdatadir)/scopes
install-data-hook:
	$(MKDIR_P) '$(DESTDIR)$(scopesdir)'
	ln -sfr '$(DESTDIR)$(includedir)/pa-profiling.h' '$(DESTDIR)$(libdir)/libpa-profiling.a' '$(DESTDIR)$(scopesdir)'

uninstall-hook:
	rm -f '$(DESTDIR)$(scopesdir)/pa-profiling.h' '$(DESTDIR)$(scopesdir)/libpa-profiling.a'
	rm -f '$(DESTDIR)$(pkglibdir)'/libpa-runtime.* '$(DESTDIR)$(pkglibdir)/pa-standby.so'
