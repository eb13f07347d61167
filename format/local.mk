libformat_a_SOURCES += format/map.h format/probe.h
libformat_a_SOURCES += format/map.c format/map_fields.c format/record.c format/record.h
libformat_a_SOURCES += format/run.c format/run.h
libformat_a_SOURCES += format/fields.c format/fields.h format/patterns.c format/patterns.h
libformat_a_SOURCES += format/files.c format/files.h
libformat_a_SOURCES += format/leaks.c
