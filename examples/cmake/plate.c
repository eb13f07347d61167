/* plate WIDTH HEIGHT: heats one edge of a plate, and checks that the temperatures settle. */
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 4000 };

double heat_relax(int nx, int ny, double *u, double *t);

int main(int argc, char **argv)
{
    int nx = argc == 3 ? (int)strtol(argv[1], NULL, 10) : 0;
    int ny = argc == 3 ? (int)strtol(argv[2], NULL, 10) : 0;
    double *u = nx > 2 && ny > 2 ? calloc((size_t)nx * ny, 2 * sizeof *u) : NULL;
    if (!u) {
        fputs("usage: plate WIDTH HEIGHT\n", stderr);
        return 2;
    }

    for (int j = 0; j < ny; j++) {
        u[(size_t)j * nx] = 100;
    }
    double change = 0;
    for (int step = 0; step < STEPS; step++) {
        change = heat_relax(nx, ny, u, u + (size_t)nx * ny);
    }
    printf("last change %.2g\n", change);
    free(u);
    return change < 0.01 ? 0 : 1;
}
