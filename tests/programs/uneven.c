/* Work that grows with the row and with the rank, dealt out in equal blocks of rows. The slow rows sleep, so
 * that the imbalance shows on a busy machine too. */
#include <stdio.h>
#include <unistd.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

enum { ROWS = 8 };

int main(int argc, char **argv)
{
    int rank = 0;
#ifdef WITH_MPI
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#endif
#pragma omp parallel for schedule(static) num_threads(2)
    for (int row = 0; row < ROWS; row++) /* @rows */
        usleep((row < ROWS / 2 ? 2000 : 30000) * (1 + 3 * rank));
#ifdef WITH_MPI
    MPI_Finalize();
#endif
    return puts(argc > 1 ? argv[1] : "done") < 0;
}
