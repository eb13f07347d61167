/* An OpenMP loop around a search: k-means clustering. Arguments: points, dimensions, rounds. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum { CLUSTERS = 16 };

static int nearest(int dimensions, const float *point, const float *centres)
{
    int best = 0;
    float least = FLT_MAX;
    for (int c = 0; c < CLUSTERS; c++) {
        float distance = 0;
        for (int d = 0; d < dimensions; d++) {
            float gap = point[d] - centres[c * dimensions + d];
            distance += gap * gap;
        }
        if (distance < least) {
            least = distance;
            best = c;
        }
    }
    return best;
}

static void move_centres(int count, int dimensions, const float *points, const int *cluster, float *centres)
{
    int members[CLUSTERS] = {0};
    for (int p = 0; p < count; p++) {
        float *centre = centres + (size_t)cluster[p] * dimensions;
        float weight = 1.0f / (float)++members[cluster[p]];
        for (int d = 0; d < dimensions; d++) {
            centre[d] += weight * (points[p * dimensions + d] - centre[d]);
        }
    }
}

int main(int argc, char **argv)
{
    int count = argc > 1 ? atoi(argv[1]) : 20000;
    int dimensions = argc > 2 ? atoi(argv[2]) : 3;
    int rounds = argc > 3 ? atoi(argv[3]) : 200;
    float *points = calloc((size_t)count * dimensions, sizeof *points);
    float *centres = calloc((size_t)CLUSTERS * dimensions, sizeof *centres);
    int *cluster = calloc(count, sizeof *cluster);
    unsigned seed = 1;
    for (int i = 0; i < count * dimensions; i++) {
        seed = seed * 1664525u + 1013904223u;
        points[i] = (float)(seed >> 22);
        cluster[i / dimensions] = i / dimensions % CLUSTERS;
    }
    for (int round = 0; round < rounds; round++) {
        move_centres(count, dimensions, points, cluster, centres);
#pragma omp parallel for
        for (int p = 0; p < count; p++) {
            cluster[p] = nearest(dimensions, points + (size_t)p * dimensions, centres);
        }
    }
    printf("%.1f\n", centres[0]);
    return 0;
}
