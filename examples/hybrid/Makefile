# MPI and OpenMP with uneven work. `make PA_PROFILING=1 pa-report` shows the imbalance on the front page.
CC = mpicc
CFLAGS = -O3 -g -fopenmp
MPIRUN = mpirun --oversubscribe --bind-to none -n 2
OMP_NUM_THREADS ?= 2
export OMP_NUM_THREADS

pairs: pairs.c
	$(CC) $(CFLAGS) $(shell pkg-config --cflags pa-profiling) $< -o $@

check: pairs
	$(MPIRUN) ./pairs

clean:
	rm -f pairs

.PHONY: check clean

include $(shell pkg-config --variable=makefile pa-profiling)
