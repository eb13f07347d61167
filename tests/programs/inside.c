/* With an argument, forks in the fourth of ten trips. Without, stays in one call-free loop until it is
 * killed. */
#include <sys/wait.h>
#include <unistd.h>

volatile long limit = 10;
volatile int forking = 3;

__attribute__((noinline)) static void maybe_fork(long trip)
{
    if (trip == forking && fork())
        wait(NULL);
}

int main(int argc, char **argv)
{
    (void)argv;
    long n = limit;
    double x = argc;
    if (argc > 1) {
        for (long i = 0; i < n; i++) { /* @forks */
            maybe_fork(i);
        }
        return 0;
    }
    n <<= 40;
    for (long i = 0; i < n; i++) { /* @endless */
        x = 1 / (x + 1);
    }
    return x > 1;
}
