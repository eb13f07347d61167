## docs/performance.md describes the benchmark. BENCH names the sections to run.
check_PROGRAMS += bench/rounds
bench_rounds_LDADD = $(GLIB_LIBS)

bench: stage bench/rounds$(EXEEXT) bench/make-profile$(EXEEXT)
	$(top_srcdir)/bench/run $(BENCH)

.PHONY: bench
