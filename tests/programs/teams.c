/* OpenMP loops with each kind of schedule. Each runs N iterations, but for the nest. */
#include <stdio.h>

enum { N = 1003, M = 61 };
double a[N], b[N], grid[M][M];
volatile int size = N, side = M;

int main(void)
{
    int n = size, m = side;
    double sum = 0;
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < n; i++) { /* @static */
        a[i] = b[i] * 0.5 + 1;
    }
#pragma omp parallel for schedule(static, 50) num_threads(2)
    for (int i = 0; i < n; i++) { /* @chunks */
        b[i] = a[i] / 3;
    }
#pragma omp parallel for schedule(dynamic, 50) num_threads(2)
    for (int i = 0; i < n; i++) { /* @dynamic */
        a[i] = 1 / (a[i] + 2);
    } /* @dynamic-end */
#pragma omp parallel for reduction(+ : sum) num_threads(2)
    for (int i = 0; i < n; i++) { /* @reduction */
        sum += a[i] * b[i];
    }
#pragma omp parallel for collapse(2) num_threads(2)
    for (int i = 0; i < m; i++) {     /* @collapsed */
        for (int j = 0; j < m; j++) { /* @collapsed-inner */
            grid[i][j] += a[j];
        }
    }
#pragma omp parallel num_threads(2)
    {
#pragma omp for
        for (int i = 0; i < m; i++) {     /* @rows */
            for (int j = 0; j < m; j++) { /* @row */
                grid[i][j] *= b[j];
            }
        }
    }
#pragma omp simd
    for (int i = 0; i < n; i++) { /* @simd */
        a[i] += b[i];
    }
    printf("%g %g %g\n", sum, grid[9][9], a[9]);
    return 0;
}
