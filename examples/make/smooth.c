/* Smooths a narrow image again and again, and checks that it settles. */
#include "filters.h"

#include <stdio.h>

enum { WIDTH = 13, HEIGHT = 400, SIZE = WIDTH * HEIGHT, ROUNDS = 20000 };
static float image[SIZE], blurred[SIZE];

int main(void)
{
    for (int i = 0; i < SIZE; i++) {
        image[i] = (float)(i % 17);
    }
    float energy = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int row = 0; row < HEIGHT; row++) {
            filters_blur(&blurred[row * WIDTH], &image[row * WIDTH], WIDTH);
        }
        filters_blend(image, blurred, 0.5f, SIZE);
        filters_blend(image + 1, image, 0.25f, SIZE - 1);
        filters_compress(image, SIZE);
        energy = filters_energy(image, SIZE) / SIZE;
    }
    printf("mean energy %.3f\n", energy);
    return energy > 1 && energy < 3 ? 0 : 1;
}
