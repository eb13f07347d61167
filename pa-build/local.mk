include pa-build/assembly/local.mk
include pa-build/object/local.mk
include pa-build/flow/local.mk
include pa-build/code/local.mk
include pa-build/x86/local.mk
include pa-build/outline/local.mk
include pa-build/remarks/local.mk
include pa-build/ranges/local.mk
include pa-build/origin/local.mk
include pa-build/patch/local.mk
include pa-build/unit/local.mk
include pa-build/driver/local.mk

bin_PROGRAMS += pa-build/pa-build
pa_build_pa_build_SOURCES = pa-build/main.c
pa_build_pa_build_LDADD = libbuild.a libformat.a $(GLIB_LIBS) $(DW_LIBS) $(YAML_LIBS) $(ZYDIS_LIBS) $(CSV_LIBS) $(IBERTY_LIBS)
