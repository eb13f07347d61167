libformat_a_SOURCES += format/map.h format/probe.h
