libbuild_a_SOURCES += \
	pa-build/driver/cache.c pa-build/driver/cache.h \
	pa-build/driver/clang.c pa-build/driver/clang.h \
	pa-build/driver/direct.c pa-build/driver/direct.h \
	pa-build/driver/driver.c pa-build/driver/driver.h \
	pa-build/driver/files.c pa-build/driver/files.h \
	pa-build/driver/gcc.c pa-build/driver/gcc.h \
	pa-build/driver/inputs.c pa-build/driver/inputs.h \
	pa-build/driver/install.c pa-build/driver/install.h \
	pa-build/driver/job.c pa-build/driver/job.h \
	pa-build/driver/link.c pa-build/driver/link.h \
	pa-build/driver/llvm.c pa-build/driver/llvm.h \
	pa-build/driver/lto.c pa-build/driver/lto.h \
	pa-build/driver/options.c pa-build/driver/options.h \
	pa-build/driver/parcel.c pa-build/driver/parcel.h \
	pa-build/driver/plan.c pa-build/driver/plan.h \
	pa-build/driver/reach.c pa-build/driver/reach.h \
	pa-build/driver/session.c pa-build/driver/session.h \
	pa-build/driver/spare.c pa-build/driver/spare.h \
	pa-build/driver/standby.c pa-build/driver/standby.h \
	pa-build/driver/streams.c pa-build/driver/streams.h \
	pa-build/driver/words.c pa-build/driver/words.h

## Only the ways between these folders are used, so an install can be moved.
AM_CPPFLAGS += -DPA_BINDIR='"$(bindir)"' -DPA_PKGLIBDIR='"$(pkglibdir)"' -DPA_PKGDATADIR='"$(pkgdatadir)"'
