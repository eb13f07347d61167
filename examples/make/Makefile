# A plain Makefile. Its last line is all that `make PA_PROFILING=1 pa-report` needs.
CC = gcc
CFLAGS = -O3 -g
LDLIBS = -lm

smooth: smooth.o filters.o
smooth.o filters.o: filters.h

check: smooth
	./smooth

clean:
	rm -f smooth *.o

.PHONY: check clean

-include $(shell pkg-config --silence-errors --variable=makefile pa-profiling)
