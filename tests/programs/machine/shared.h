// One function that every unit has a copy of.
extern volatile long sink;

inline __attribute__((noinline)) void shared(long n)
{
    for (long i = 0; i < n; i++) /* @shared */
        sink = i;
}
