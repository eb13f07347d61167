## Needs a folder that was configured with CC=clang --enable-sanitizers --enable-fuzzing.
EXTRA_PROGRAMS += tests/fuzz/targets
tests_fuzz_targets_LDFLAGS = -fsanitize=fuzzer $(AM_LDFLAGS)
EXTRA_DIST += tests/fuzz/run

fuzz: stage tests/fuzz/targets$(EXEEXT)
	PATH='$(abs_builddir)/stage/bin:$(abs_builddir)/tests/fuzz':"$$PATH" $(top_srcdir)/tests/fuzz/run $(TARGETS)

.PHONY: fuzz
