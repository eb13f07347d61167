## Long runs that `make check` takes only a slice of. docs/safety.md describes them.
check_PROGRAMS += tests/campaigns/nests tests/campaigns/replay
tests_campaigns_nests_LDADD = $(GLIB_LIBS)
EXTRA_DIST += tests/campaigns/campaign.sh tests/campaigns/csmith tests/campaigns/gcc-suite tests/campaigns/oracle \
	tests/campaigns/sizes tests/campaigns/steps.c

campaign = PATH='$(abs_builddir)/stage/bin:$(abs_builddir)/tests/campaigns':"$$PATH" $(top_srcdir)/tests/campaigns

campaign-csmith: stage
	$(campaign)/csmith $(SEEDS)

campaign-gcc-suite: stage
	$(campaign)/gcc-suite '$(GCC_TESTSUITE)' $(RANGE)

campaign-oracle: stage tests/campaigns/nests$(EXEEXT) tests/campaigns/replay$(EXEEXT)
	$(campaign)/oracle $(SEEDS)

campaign-sizes: stage
	$(campaign)/sizes

.PHONY: campaign-sizes campaign-csmith campaign-gcc-suite campaign-oracle
