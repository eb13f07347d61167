/* Four loops that look alike in the source, and that the optimizer treats in four ways. */
#include "filters.h"

#include <math.h>

/* Vectorized, but called on rows so short that much of the work falls to the remainder. */
void filters_blur(float *to, const float *from, int n)
{
    for (int i = 1; i < n - 1; i++) {
        to[i] = (from[i - 1] + from[i] + from[i + 1]) / 3;
    }
}

/* Vectorized, but called on arrays that overlap, so the scalar fallback runs. */
void filters_blend(float *to, const float *from, float weight, int n)
{
    for (int i = 0; i < n; i++) {
        to[i] += weight * (from[i] - to[i]);
    }
}

/* Not vectorized, since sqrtf may set errno. */
void filters_compress(float *samples, int n)
{
    for (int i = 0; i < n; i++) {
        samples[i] = sqrtf(samples[i] + 1);
    }
}

/* The sum must keep its order. */
float filters_energy(const float *samples, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++) {
        sum += samples[i] * samples[i];
    }
    return sum;
}
