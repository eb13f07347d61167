// clang-format off
/* Where each loop stands on its lines is part of the test. */
/* Loops of C++, marked as in forms.c. It is only compiled. */
struct Guard { Guard(); ~Guard(); };
int g(int);
[[noreturn]] void stop(const char *);
extern "C" int stop(int);
extern "C" [[noreturn]] void halt(int) noexcept;

namespace space {
struct Grid {
    template <class T, int N> T fold(const T (&values)[N]) const
    {
        T sum = 0;
        for (auto value : values) /* @loop tests */
            sum += value;
        for (int i = 1; N > 4 ? i < N : i > 0; i += N > 4 ? 1 : -1) /* @loop tests */
            sum += i;
        return sum;
    }
    int operator()(int n) { while (g(n)) n--; return n; } /* @loop tests */
};
}

int use(int (&a)[8], double (&b)[4], space::Grid &grid, int n)
{
    auto clear = [&](auto count) {
        for (int i = 0; i < count; i++) /* @loop tests */
            a[i] = 0;
    };
    clear(1);
    clear(2L);
    while (g(n)) { /* @loop tests */
        Guard guard;
        try { g(1); } catch (int) { continue; }
        if (g(2)) break;
    }
    while (int k = g(n)) /* @loop tests */
        n += k;
    if (stop(n)) stop("full");
    if (n > 9) halt(1);
    if (n > 8) { g(3); __builtin_unreachable(); }
    return grid.fold(a) + grid.fold(b) + grid(n);
}
