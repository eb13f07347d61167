/* Call-free nests whose probes keep their counts in registers. A signal handler runs the same nest meanwhile,
 * and with an argument the program dies in the middle of it. Prints what the nest must count. */
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

enum { ROWS = 5000, ROUNDS = 2000, FATAL_ROW = 4321 };

static volatile unsigned cells[8] = {1, 2, 3, 4, 5, 6, 7, 8};
static volatile unsigned *rows[ROWS];
static volatile sig_atomic_t handled;

/* The last four arguments stay in their registers throughout. */
__attribute__((noinline)) unsigned long nest(long count, long a, long b, long c, long d)
{
    unsigned long sum = 0;
    for (long row = 0; row < count; row++) { /* @outer */
        const volatile unsigned *at = rows[row];
        for (long k = 0; k <= (row & 7); k++) /* @inner */
            sum += at[k];
    }
    return (((sum ^ a) * 3 ^ b) * 5 ^ c) * 7 ^ d;
}

static volatile long eight = 8, all = ROWS;

static void on_alarm(int number)
{
    (void)number;
    nest(eight, 0, 0, 0, 0);
    handled++;
}

int main(int count, char **words)
{
    (void)words;
    for (int row = 0; row < ROWS; row++)
        rows[row] = cells;
    signal(SIGALRM, on_alarm);
    struct itimerval often = {{0, 100}, {0, 100}}, never = {{0, 0}, {0, 0}};
    setitimer(ITIMER_REAL, &often, NULL);
    unsigned long sum = 0;
    for (long round = 0; round < ROUNDS; round++)
        sum = sum * 3 + nest(all, round, count, eight, all);
    setitimer(ITIMER_REAL, &never, NULL);
    long entries = (long)ROUNDS * ROWS + 8L * handled;
    printf("%lu\n", sum);
    fprintf(stderr, "%ld %ld %d\n", entries + (count > 1 ? FATAL_ROW + 1 : 0), entries / 8 * 36,
            (int)handled);
    rows[FATAL_ROW] = NULL;
    return count > 1 && nest(all, 0, 0, 0, 0);
}
