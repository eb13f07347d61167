// Exceptions through, out of and into loops; with FAULTS, also one that a signal handler throws.
#include <csignal>
#include <cstdio>
#include <pthread.h>

#define KEEP __attribute__((noinline))

static volatile long size = 100, sink;

struct Guard {
    KEEP ~Guard()
    {
        for (long i = 0; i < size / 20; i++) /* @destructor */
            sink = i;
    }
};

KEEP static void check(long i)
{
    if (i % 10 == 9)
        throw i;
}

KEEP static void through(long n)
{
    Guard guard;
    for (long i = 0; i < n; i++) /* @through */
        check(i);
}

KEEP static long into(long n)
{
    long sum = 0;
    for (long i = 0; i < n; i++) { /* @into */
        try {
            sink = i;
            through(n);
        } catch (long thrown) {
            for (long j = 0; j < thrown; j++) /* @handler */
                sink = sum += j;
        }
    }
    return sum;
}

KEEP static void *cancelled(void *)
{
    Guard guard;
    for (long i = 0; i < size; i++) { /* @cancelled */
        sink = i;
        if (sink == 41)
            pthread_exit(nullptr);
    }
    return nullptr;
}

#ifdef FAULTS
struct Node {
    const Node *next;
};

// Only the handler needs these values, so they look dead to whoever misses that the load can throw.
KEEP static long walk(const Node *node, long a, long b, long c, long d, long e)
{
    try {
        for (;;)
            node = static_cast<const volatile Node *>(node)->next; /* @fault */
    } catch (int) {
        return printf("%ld %ld %ld %ld %ld\n", a, b, c, d, e);
    }
}

static void fault()
{
    static const Node third{nullptr}, second{&third}, first{&second};
    std::signal(SIGSEGV, [](int) { throw 1; });
    sink = walk(&first, size + 1, size + 2, size + 3, size + 4, size + 5);
}
#endif

int main()
{
    pthread_t thread;
    printf("%ld\n", into(size));
    if (pthread_create(&thread, nullptr, cancelled, nullptr) || pthread_join(thread, nullptr))
        return 1;
#ifdef FAULTS
    fault();
#endif
    return 0;
}
