## What joins PA Profiling to users' build systems.
scriptsdir = $(pkgdatadir)/scripts
dist_scripts_SCRIPTS = scripts/pa-nightly scripts/pa-switch

cmakemoduledir = $(pkgdatadir)/cmake
dist_cmakemodule_DATA = cmake/PAProfiling.cmake cmake/PAProfilingTestNames.cmake

cmakepackagedir = $(datadir)/cmake/PAProfiling
dist_cmakepackage_DATA = cmake/PAProfilingConfig.cmake
cmakepackage_DATA = cmake/PAProfilingConfigVersion.cmake

makemoduledir = $(pkgdatadir)/mk
dist_makemodule_DATA = mk/pa-profiling.mk

aclocaldir = $(datadir)/aclocal
dist_aclocal_DATA = m4/pa-profiling.m4

pkgconfigdir = $(datadir)/pkgconfig
pkgconfig_DATA = scripts/pa-profiling.pc
