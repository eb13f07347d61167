## docs/performance.md describes the benchmark. BENCH names the sections to run.
check_PROGRAMS += bench/rounds
bench_rounds_LDADD = $(GLIB_LIBS)

bench: stage bench/rounds$(EXEEXT) bench/make-profile$(EXEEXT)
	$(top_srcdir)/bench/run $(BENCH)

.PHONY: bench

## Not the folder as a whole: `make dist` would take its name for the target.
EXTRA_DIST += bench/programs.sh bench/report-scale bench/run bench/sections bench/shares.awk bench/tables.sh \
	bench/twice.c bench/workloads
