# PA Profiling for GNU Make 4.2 and later. Include this file anywhere in the top Makefile, then:
#
#   make PA_PROFILING=1 pa-report     build with probes, run the tests, write pa-results/
#   make PA_PROFILING=1 pa-archive    the same, and file the result under PA_RELEASE
#
# Without PA_PROFILING the build is what it was. docs/build-systems.md lists the settings.
#
# Compilers are reached through stand-ins at the front of PATH, so sub-makes, copies such as `LD := $(CC)` and
# recipes that spell out `gcc` keep their own compiler and still get probes. A variable of PA_COMPILER_VARS that
# holds a path gets the wrapper as a prefix.

ifndef pa_included
pa_included := yes
pa_makefiles := $(MAKEFILE_LIST)
pa_default_goal := $(.DEFAULT_GOAL)
pa_dry_run := $(strip $(foreach flag,n q,$(findstring $(flag),$(firstword -$(MAKEFLAGS)))))

PA_COMPILER_VARS ?= CC CXX FC F77 F90

pa_enabled = $(filter-out 0 no NO off OFF false FALSE,$(PA_PROFILING))
pa_empty :=
pa_space := $(pa_empty) $(pa_empty)
pa_hash := \#
pa_quote = '$(subst ','\'',$1)'
pa_shell = $(shell $1)$(if $(filter 0,$(.SHELLSTATUS)),,$(error pa-profiling: $2))

# --- Where things are. The shell does this, since make's functions split a path at its spaces.

pa_find_self = file=$(call pa_quote,$(pa_makefiles)); \
	until [ -f "$$file" ] || [ "$$file" = "$${file$(pa_hash)* }" ]; do file=$${file$(pa_hash)* }; done; \
	realpath -e "$$file"
pa_script = $(call pa_quote,$(subst /mk/pa-profiling.mk,/scripts/$1,$(pa_self)))
pa_program = $(call pa_shell,\
	PATH=$$(realpath -m $(call pa_quote,$(pa_self)/../../../../bin)):$$PATH; command -v $1,cannot find $1)

# An outer build, such as Automake's test driver, can leave a srcdir of its own in the environment.
pa_own = $(if $(filter environment,$(origin $1)),,$($1))
pa_source_dir = $(or $(call pa_own,abs_top_srcdir),$(call pa_own,top_srcdir),$(call pa_own,srcdir),$(CURDIR))
pa_named_ranges = $(call pa_shell,realpath -e $(call pa_quote,$(PA_RANGES)),PA_RANGES names no file)
pa_default_ranges = $(shell realpath -qe $(call pa_quote,$(pa_source_dir)/pa-ranges.txt))
pa_ranges = $(if $(PA_RANGES),$(pa_named_ranges),$(pa_default_ranges))
pa_option = $(if $2,$1 $(call pa_quote,$2))

# For a project that uses named scopes, with PA_PROFILING on or off.
pa_scopes = $(call pa_quote,$(subst /mk/pa-profiling.mk,/scopes,$(or $(pa_self),$(shell $(pa_find_self)))))
PA_SCOPES_CFLAGS = -I$(pa_scopes)
PA_SCOPES_LIBS = -L$(pa_scopes) -lpa-profiling

# --- What the Makefile defines, read from make's database without running a recipe.

pa_make = $(MAKE) --no-print-directory -f $(firstword $(pa_makefiles)) -f $(call pa_quote,$(pa_self))
pa_database = LC_ALL=C $(pa_make) -npq $(MAKEOVERRIDES) .pa-profiling-query 2> /dev/null

pa_test_goal = $(firstword $(sort $(shell $(pa_database) | \
	sed -nE '/^$(pa_hash) Not a target/{n;d;}; s/^(check|test)::?( [^=]*)?$$/\1/p')))

# --- Switching between plain and probed

pa_words = $(filter-out -%,$($1))
pa_bare_name = $(if $(or $(word 2,$(pa_words)),$(findstring /,$(pa_words))),,$(pa_words))
pa_names = $(sort cc c++ gcc g++ gfortran clang clang++ \
	$(foreach variable,$(PA_COMPILER_VARS),$(call pa_bare_name,$(variable))))
pa_unreached = $(foreach variable,$(PA_COMPILER_VARS),$(if $($(variable)),\
	$(if $(filter $(pa_names) pa-wrap %/pa-wrap,$($(variable))),,$(variable))))

define pa_prefix_variable
ifeq ($$(origin $1),command line)
pa_override_$1 := $1=$$(subst $$(pa_space),\ ,pa-wrap $$($1))
MAKEOVERRIDES += $$(pa_override_$1)
endif
override $1 := pa-wrap $$($1)
endef

# A sub-make that includes this file too inherits PA_WRAPPER, and with it the top folder's ranges and data folder.
define pa_switch_on
$(if $(findstring :,$(CURDIR)),$(error pa-profiling: a folder with a colon in its name cannot go on PATH))
export PA_PROFILING
ifndef PA_WRAPPER
export PA_WRAPPER := $$(call pa_quote,$$(call pa_program,pa-build)) $$(call pa_option,--data-dir,$$(CURDIR)/pa-data) \
	$$(call pa_option,--ranges,$$(pa_ranges)) $$(PA_BUILD_FLAGS)
endif
$$(call pa_switch,on $$(call pa_quote,$$(PA_WRAPPER)) '$$(pa_names)')
override PATH := $$(CURDIR)/.pa-profiling/bin:$$(PATH)
export PATH
$$(foreach variable,$$(pa_unreached),$$(eval $$(call pa_prefix_variable,$$(variable))))
endef

pa_switch = $(if $(pa_dry_run),,$(call pa_shell,\
	PA_DATABASE=$(call pa_quote,$(pa_database)) $(call pa_script,pa-switch) $1 $(PA_OBJECT_DIRS),could not switch the build))

define pa_set_up
pa_self := $$(shell $$(pa_find_self))
$(if $(pa_enabled),$(pa_switch_on),$$(call pa_switch,off))
endef

# Make tries to remake a missing include after it has read every Makefile and before it looks at any goal. That is
# the moment at which the compilers and the settings have their final values, wherever this file was included.
-include .pa-profiling-hook
.pa-profiling-hook:
	$(if $(or $(pa_enabled),$(wildcard .pa-profiling)),$(eval $(pa_set_up)))

# --- The targets

pa_settings = PA_REPEAT PA_EVENTS PA_REPORT_FLAGS PA_RELEASE PA_ARCHIVE_DIR PA_BASELINE PA_FAIL_ON PA_WAIVE
pa_command = $(if $(PA_RUN),$(SHELL) -c $(call pa_quote,$(PA_RUN)),$(pa_make) -k $(or $(pa_test_goal),\
	$(error pa-profiling: there is no target check or test, so set PA_RUN to the command to measure)))
# If the default goal runs the tests, building it first would run them twice, and a failure would cost the report.
pa_targets = $(or $(PA_TARGETS),$(filter-out pa-report pa-archive $(if $(PA_RUN),,check test),$(.DEFAULT_GOAL)))
# `+` hands on the job server, but would also make a dry run real.
pa_recursive = $(if $(pa_dry_run),,+)

.PHONY: pa-report pa-archive
pa-report pa-archive:
	$(if $(pa_enabled),,$(error pa-profiling: run `make PA_PROFILING=1 $@`))
	@$(if $(pa_targets),$(pa_recursive)$(pa_make) $(pa_targets))
	@$(pa_recursive)$(call pa_script,pa-nightly) $(@:pa-%=%) $(call pa_quote,PA_REPORT=$(call pa_program,pa-report)) \
		$(call pa_quote,PA_SOURCE_DIR=$(pa_source_dir)) \
		$(foreach name,$(pa_settings),$(call pa_quote,$(name)=$($(name)))) -- $(pa_command)

.DEFAULT_GOAL := $(pa_default_goal)
endif
