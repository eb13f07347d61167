/* The energy of charges on a line. Ranks and threads get equal numbers of charges, but those of the first
 * quarter lie in a cluster and have many more neighbours, so one thread does nearly all the work. */
#include <mpi.h>
#include <pa-profiling.h>
#include <stdio.h>

enum { CHARGES = 160000, CLUSTER = CHARGES / 4, NEIGHBOURS = 64 };
static double place[CHARGES];

static double energy_of_rows(int first, int end)
{
    PA_SCOPE("energy");
    double energy = 0;
#pragma omp parallel for schedule(static) reduction(+ : energy)
    for (int i = first; i < end; i++)
        for (int j = i < CLUSTER ? 0 : i - NEIGHBOURS; j < i; j++)
            energy += 1 / (place[i] - place[j]);
    return energy;
}

static double sum_over_ranks(double own)
{
    PA_SCOPE("wait");
    double all = 0;
    MPI_Allreduce(&own, &all, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return all;
}

int main(int argc, char **argv)
{
    int rank = 0, ranks = 1, provided = 0;
    pa_pause();
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int i = 0; i < CHARGES; i++)
        place[i] = i < CLUSTER ? i / 1000.0 : i;
    pa_resume();

    double energy = sum_over_ranks(energy_of_rows(CHARGES * rank / ranks, CHARGES * (rank + 1) / ranks));

    pa_pause();
    if (rank == 0)
        printf("energy %.1f\n", energy);
    return MPI_Finalize();
}
