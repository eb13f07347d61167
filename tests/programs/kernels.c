/* Everyday numerical loops. Each iteration has an effect, so that none can be dropped. */
#include <complex.h>
#include <math.h>
#define KERNEL __attribute__((noinline))
#define M 301
double A[M][M], B[M][M], C[M][M], x[M * M], y[M * M], z[M * M], T[24][120][120], U[24][120][120];
float f[M * M], g[M * M], h[M * M];
int idx[M * M], cnt[256], row[M + 1];
double complex cx[M * M], cy[M * M];
struct P {
    double x, y, z, vx, vy, vz, m;
} ps[M];
volatile double sink;

KERNEL void gemm(int n, double a, double b)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            C[i][j] *= b;
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++)
                C[i][j] += a * A[i][k] * B[k][j];
    }
}

KERNEL void ijk(int n, double *c, const double *a, const double *b)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double s = 0;
            for (int k = 0; k < n; k++)
                s += a[i * n + k] * b[k * n + j];
            c[i * n + j] = s;
        }
}

KERNEL void ijk2(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                C[i][j] += A[i][k] * B[k][j];
}

KERNEL void atax(int n)
{
    for (int i = 0; i < n; i++)
        y[i] = 0;
    for (int i = 0; i < n; i++) {
        z[i] = 0;
        for (int j = 0; j < n; j++)
            z[i] += A[i][j] * x[j];
        for (int j = 0; j < n; j++)
            y[j] += A[i][j] * z[i];
    }
}

KERNEL void mvt(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            z[i] += A[j][i] * x[j];
}

KERNEL void jacobi(int n, int steps)
{
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                B[i][j] = 0.2 * (A[i][j] + A[i][j - 1] + A[i][j + 1] + A[i + 1][j] + A[i - 1][j]);
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                A[i][j] = B[i][j];
    }
}

KERNEL void seidel(int n)
{
    for (int i = 1; i <= n - 2; i++)
        for (int j = 1; j <= n - 2; j++)
            A[i][j] = (A[i - 1][j] + A[i][j - 1] + A[i][j] + A[i][j + 1] + A[i + 1][j]) / 5;
}

KERNEL void heat(int n)
{
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            for (int k = 1; k < n - 1; k++)
                U[i][j][k] = 0.1 * (T[i + 1][j][k] + T[i - 1][j][k] + T[i][j + 1][k] + T[i][j - 1][k] +
                                    T[i][j][k + 1] + T[i][j][k - 1]);
}

KERNEL void lu(int n)
{
    for (int k = 0; k < n - 1; k++) {
        for (int i = k + 1; i < n; i++) {
            C[i][k] /= C[k][k] + 100;
            for (int j = k + 1; j < n; j++)
                C[i][j] -= C[i][k] * C[k][j];
        }
    }
}

KERNEL void trisolv(int n)
{
    for (int i = 0; i < n; i++) {
        z[i] = y[i];
        for (int j = 0; j < i; j++)
            z[i] -= A[i][j] * z[j];
        z[i] /= A[i][i] + 9;
    }
}

KERNEL void transpose(int n, double *restrict a, const double *restrict b)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[j * n + i] = b[i * n + j];
}

KERNEL void nbody(int n, double dt)
{
    for (int i = 0; i < n; i++) {
        double fx = 0, fy = 0, fz = 0;
        for (int j = 0; j < n; j++) {
            double dx = ps[j].x - ps[i].x, dy = ps[j].y - ps[i].y, dz = ps[j].z - ps[i].z;
            double r = 1 / sqrt(dx * dx + dy * dy + dz * dz + 0.1);
            fx += dx * r * r * r;
            fy += dy * r * r * r;
            fz += dz * r * r * r;
        }
        ps[i].vx += dt * fx;
        ps[i].vy += dt * fy;
        ps[i].vz += dt * fz;
    }
    for (int i = 0; i < n; i++) {
        ps[i].x += dt * ps[i].vx;
        ps[i].y += dt * ps[i].vy;
        ps[i].z += dt * ps[i].vz;
    }
}

KERNEL double norm(int n, const double *a)
{
    double s = 0;
    for (int i = 0; i < n; i++)
        s += a[i] * a[i];
    return sqrt(s);
}

KERNEL double maxdiff(int n, const double *a, const double *b)
{
    double m = 0;
    for (int i = 0; i < n; i++) {
        double d = fabs(a[i] - b[i]);
        if (d > m)
            m = d;
    }
    return m;
}

KERNEL void hist(int n)
{
    for (int i = 0; i < n; i++)
        cnt[idx[i] & 255]++;
}

KERNEL void prefix(int n, double *a)
{
    for (int i = 1; i < n; i++)
        a[i] += a[i - 1];
}

KERNEL void csr(int n)
{
    for (int i = 0; i < n; i++) {
        double s = 0;
        for (int k = row[i]; k < row[i + 1]; k++)
            s += x[k] * y[idx[k]];
        z[i] = s;
    }
}

KERNEL void relu(int n, float *a, const float *b)
{
    for (int i = 0; i < n; i++)
        a[i] = b[i] > 0 ? b[i] : 0;
}

KERNEL void trig(int n)
{
    for (int i = 0; i < n; i++)
        z[i] = sin(0.1 * i) + exp(-x[i]);
}

KERNEL void zaxpy(int n, double complex a)
{
    for (int i = 0; i < n; i++)
        cy[i] += a * cx[i];
}

KERNEL void conv(int n, int m)
{
    for (int i = 0; i < n; i++) {
        float s = 0;
        for (int k = 0; k < m; k++)
            s += f[i + k] * g[k];
        h[i] = s;
    }
}

KERNEL void conv3(int n)
{
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++) {
            double s = 0;
            for (int p = -1; p <= 1; p++)
                for (int q = -1; q <= 1; q++)
                    s += A[i + p][j + q] * x[(p + 1) * 3 + q + 1];
            B[i][j] = s;
        }
}

KERNEL double pi(int n)
{
    double s = 0;
    for (int i = 0; i < n; i++) {
        double t = (i + 0.5) / n;
        s += 4 / (1 + t * t);
    }
    return s / n;
}

KERNEL double horner(int n, double t)
{
    double s = 0;
    for (int i = n - 1; i >= 0; i--)
        s = s * t + x[i];
    return s;
}

KERNEL void fill(int n, double *a, double v)
{
    for (int i = 0; i < n; i++)
        a[i] = v;
}

KERNEL void ramp(int n, float *a)
{
    for (int i = 0; i < n; i++)
        a[i] = i * 0.5f;
}

KERNEL void swap(int n, double *a, double *b)
{
    for (int i = 0; i < n; i++) {
        double t = a[i];
        a[i] = b[i];
        b[i] = t;
    }
}

KERNEL void narrow(int n)
{
    for (int i = 0; i < n; i++)
        f[i] = x[i];
}

KERNEL void tiled(int n)
{
    for (int ii = 0; ii < n; ii += 16)
        for (int jj = 0; jj < n; jj += 16)
            for (int i = ii; i < ii + 16 && i < n; i++)
                for (int j = jj; j < (jj + 16 < n ? jj + 16 : n); j++)
                    C[i][j] = A[i][j] + B[j][i];
}

KERNEL int count(int n)
{
    int c = 0;
    for (int i = 0; i < n; i++)
        if (f[i] > 2)
            c++;
    return c;
}

KERNEL void fixed(void)
{
    for (int i = 0; i < M; i++)
        for (int j = 0; j < M; j++)
            A[i][j] = (double)(i * j % 7) / M;
    for (int i = 0; i < M; i++)
        for (int j = 0; j < M; j++)
            C[i][j] = A[i][j] + B[i][j];
    double s = 0;
    for (int i = 0; i < M * M; i++)
        s += x[i];
    for (int i = 0; i < M * M; i++)
        f[i] = i % 5;
    for (int i = 0; i < M * M; i++)
        x[i] = 1.0;
    for (int i = 0; i < 1000; i++)
        s += x[i] * y[i];
    for (int i = 0; i < 1001; i++)
        g[i] = f[i] * 2 + h[i];
    sink = s;
}

KERNEL void thomas(int n)
{
    for (int i = 1; i < n; i++) {
        double w = x[i] / (y[i - 1] + 3);
        y[i] -= w * x[i - 1];
        z[i] -= w * z[i - 1];
    }
    for (int i = n - 2; i >= 0; i--)
        z[i] = (z[i] - x[i] * z[i + 1]) / 3;
}

int main(int argc, char **argv)
{
    for (int i = 0; i < M * M; i++)
        idx[i] = i * 13 % 300;
    for (int i = 0; i < M; i++)
        row[i + 1] = row[i] + i % 23;
    for (int n = argc - 1; n < 67; n += 1 + n / 5) {
        int m = n * 7 + n % 3;
        fixed();
        gemm(n, 1, .5);
        ijk(n, z, x, y);
        ijk2(n);
        atax(n);
        mvt(n);
        jacobi(n + 3, 1 + !!argv);
        seidel(n);
        heat(n % 20);
        lu(n);
        trisolv(n);
        transpose(n, z, x);
        nbody(n, .1);
        sink = norm(m, x) + maxdiff(m, x, y) + pi(m) + horner(m, .5) + count(m);
        hist(m);
        prefix(m, z);
        csr(n);
        relu(m, g, f);
        relu(m, g + 1, g);
        trig(m);
        zaxpy(m, 1 + I * n);
        conv(m, n);
        conv3(n);
        fill(m, y, n);
        ramp(m, h);
        swap(m, x, y);
        swap(m, z, z + 1);
        narrow(m);
        tiled(n);
        thomas(m);
    }
    return 0;
}
