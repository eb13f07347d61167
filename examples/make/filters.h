/* Filters over rows of samples. */
#ifndef FILTERS_H
#define FILTERS_H

void filters_blur(float *to, const float *from, int n);
void filters_blend(float *to, const float *from, float weight, int n);
void filters_compress(float *samples, int n);
float filters_energy(const float *samples, int n);

#endif
