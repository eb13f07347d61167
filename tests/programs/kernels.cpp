// Everyday numerical loops, over containers and through inlined accessors.
#include <algorithm>
#include <complex>
#include <vector>
#define KERNEL __attribute__((noinline))
using V = std::vector<double>;
struct Mat {
    size_t n;
    V d;
    Mat(size_t n) : n(n), d(n * n, 1.0)
    {
    }
    double &operator()(size_t i, size_t j)
    {
        return d[i * n + j];
    }
    double operator()(size_t i, size_t j) const
    {
        return d[i * n + j];
    }
};
struct Vec3 {
    float x, y, z;
    Vec3 &operator+=(const Vec3 &o)
    {
        x += o.x;
        y += o.y;
        z += o.z;
        return *this;
    }
};

KERNEL void axpy(V &y, const V &x, double a)
{
    for (size_t i = 0; i < y.size(); ++i)
        y[i] += a * x[i];
}

KERNEL void scale(V &y, double a)
{
    for (auto &v : y)
        v *= a;
}

KERNEL double sum(const V &y)
{
    double s = 0;
    for (double v : y)
        s += v;
    return s;
}

KERNEL long isum(const std::vector<int> &y)
{
    long s = 0;
    for (auto it = y.begin(); it != y.end(); ++it)
        s += *it;
    return s;
}

KERNEL void mul(Mat &c, const Mat &a, const Mat &b)
{
    for (size_t i = 0; i < c.n; ++i)
        for (size_t k = 0; k < c.n; ++k)
            for (size_t j = 0; j < c.n; ++j)
                c(i, j) += a(i, k) * b(k, j);
}

KERNEL void lap(Mat &c, const Mat &a)
{
    for (size_t i = 1; i + 1 < c.n; ++i)
        for (size_t j = 1; j + 1 < c.n; ++j)
            c(i, j) = a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1) - 4 * a(i, j);
}

KERNEL void clampv(V &y)
{
    for (size_t i = 0; i < y.size(); ++i)
        y[i] = std::min(std::max(y[i], 0.0), 2.0);
}

KERNEL void step(std::vector<Vec3> &p, const std::vector<Vec3> &v)
{
    for (size_t i = 0; i < p.size(); ++i)
        p[i] += v[i];
}

KERNEL void tr(V &z, const V &x, const V &y)
{
    std::transform(x.begin(), x.end(), y.begin(), z.begin(), [](double a, double b) { return a * b + 1; });
}

KERNEL void rot(std::vector<std::complex<float>> &c)
{
    for (auto &v : c)
        v += std::complex<float>(1, 2);
}

template <class T> KERNEL T dot(const T *a, const T *b, int n)
{
    T s = 0;
    for (int i = 0; i < n; ++i)
        s += a[i] * b[i];
    return s;
}

KERNEL void rows(std::vector<V> &m)
{
    for (size_t i = 0; i < m.size(); ++i)
        for (size_t j = 0; j < m[i].size(); ++j)
            m[i][j] = m[i][j] * 0.5 + i;
}

volatile double sink;

int main(int argc, char **)
{
    for (int n = argc; n < 60; n += 1 + n / 5) {
        V x(n * 7, 1), y(n * 7, 2), z(n * 7);
        std::vector<int> p(n * 5, 3);
        Mat a(n), b(n), c(n);
        std::vector<Vec3> s(n), v(n);
        std::vector<std::complex<float>> w(n);
        std::vector<V> m(n, x);
        axpy(y, x, n);
        scale(y, n);
        mul(c, a, b);
        lap(c, a);
        clampv(y);
        step(s, v);
        tr(z, x, y);
        rot(w);
        rows(m);
        sink = sum(y) + isum(p) + dot(x.data(), y.data(), n) + dot(p.data(), p.data(), n);
    }
}
