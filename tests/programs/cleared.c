/* Loops that become library calls, and one that is unrolled in another. Each function runs 10 times. */
float x[1003], terms[3] = {1, 2, 3};
volatile long size = 1003;

__attribute__((noinline)) void clear(float *a, long n)
{
    for (long i = 0; i < n; i++) /* @last */
        a[i] = 0;
}

__attribute__((noinline)) float restart(float *a, long n)
{
    float value = 1;
    for (long i = 0; i < n; i++) /* @first */
        a[i] = 0;
    for (long i = 0; i < n; i++)    /* @outer */
        for (int k = 0; k < 3; k++) /* @unrolled */
            value = terms[k] / (value + 1);
    return value;
}

int main(void)
{
    for (volatile int round = 0; round < 10; round++) {
        clear(x, size);
        x[0] = restart(x, size);
    }
    return 0;
}
