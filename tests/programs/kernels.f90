! Everyday numerical loops and array statements. The size is volatile, so that no loop has a known bound.
module kernels
  implicit none
  integer, parameter :: side = 203
  real(8) :: ga(side,side) = 1, gb(side,side) = 2, gc(side,side) = 0
  type p
    real(8) :: x(3), v(3)
  end type
contains
  subroutine mxm(a, b, c, n)
    integer :: n, i, j, l
    real(8) :: a(n,n), b(n,n), c(n,n)
    c = 0
    do j = 1, n
      do l = 1, n
        do i = 1, n
          c(i,j) = c(i,j) + a(i,l) * b(l,j)
        end do
      end do
    end do
  end subroutine

  subroutine ijk(a, b, c, n)
    integer :: n, i, j, l
    real(8) :: a(n,n), b(n,n), c(n,n)
    do i = 1, n
      do j = 1, n
        do l = 1, n
          c(i,j) = c(i,j) + a(i,l) * b(l,j)
        end do
      end do
    end do
  end subroutine

  subroutine arrays(a, b, c, s)
    real(8) :: a(:,:), b(:,:), c(:,:), s
    integer :: n
    n = size(a, 1)
    c = a + 2 * b
    s = sum(a * b)
    s = s + maxval(abs(c))
    c(2:n-1,2:n-1) = 0.25d0 * (a(1:n-2,2:n-1) + a(3:n,2:n-1) + a(2:n-1,1:n-2) + a(2:n-1,3:n))
    where (c > 1) c = 1
    c(1,:) = 3
  end subroutine

  subroutine vectors(x, y, z, n, s)
    integer :: n, i
    real :: x(n), y(n), z(n), s
    z = x * y + 1
    s = dot_product(x, y)
    s = s + sum(z)
    x = x / 2
    s = s + count(x > 0.1)
    y(1:n:2) = 1
    forall (i = 1:n) z(i) = i
    do concurrent (i = 1:n)
      y(i) = sqrt(abs(z(i)))
    end do
    do i = n, 2, -1
      x(i) = x(i-1) * 0.5
    end do
    do i = 1, n, 3
      x(i) = x(i) + y(i)
    end do
    do i = 1, n
      if (y(i) > 3) x(i) = y(i)
    end do
    do i = 1, n
      z(i) = max(x(i), y(i))
    end do
  end subroutine

  subroutine fixed(s)
    real(8) :: s
    integer :: i, j
    do j = 1, side
      do i = 1, side
        ga(i,j) = real(i + j, 8) / side
      end do
    end do
    gc = ga * gb
    do j = 2, side - 1
      do i = 2, side - 1
        gb(i,j) = (ga(i-1,j) + ga(i+1,j) + ga(i,j-1) + ga(i,j+1)) / 4
      end do
    end do
    s = 0
    do j = 1, side
      do i = 1, side
        s = s + (ga(i,j) - gb(i,j))**2
      end do
    end do
    s = s + sum(gc)
  end subroutine

  subroutine move(ps, n, dt)
    integer :: n, i, j
    type(p) :: ps(n)
    real(8) :: dt, d(3)
    do i = 1, n
      do j = 1, n
        d = ps(j)%x - ps(i)%x
        ps(i)%v = ps(i)%v + dt * d / (1 + sum(d**2))
      end do
    end do
    do i = 1, n
      ps(i)%x = ps(i)%x + dt * ps(i)%v
    end do
  end subroutine

  subroutine wave(u, v, w, n)
    integer :: n, i, j, l
    real :: u(n,n,n), v(n,n,n), w(n,n,n)
    do l = 2, n - 1
      do j = 2, n - 1
        do i = 2, n - 1
          w(i,j,l) = 2 * v(i,j,l) - u(i,j,l) + 0.1 * (v(i-1,j,l) + v(i+1,j,l) + v(i,j-1,l) + v(i,j+1,l) + v(i,j,l-1))
          u(i,j,l) = v(i,j,l)
        end do
      end do
    end do
  end subroutine

  subroutine zz(a, b, n)
    integer :: n, i
    complex(8) :: a(n), b(n), s
    s = 0
    do i = 1, n
      s = s + conjg(a(i)) * b(i)
    end do
    do i = 1, n
      a(i) = a(i) + s * b(i)
    end do
  end subroutine
end module

program main
  use kernels
  implicit none
  real(8), allocatable :: a(:,:), b(:,:), c(:,:)
  real :: x(9000) = 1, y(9000) = 1, z(9000) = 1, r
  real(8) :: s
  real(8), volatile :: sink
  complex(8) :: ca(500) = 0, cb(500) = 0
  type(p) :: ps(60) = p(1, 0)
  integer, volatile :: n
  n = 3
  do while (n < 50)
    allocate (a(n,n), b(n,n), c(n,n))
    a = 1
    b = 2 * a
    call mxm(a, b, c, n)
    call ijk(a, b, c, n)
    call arrays(a, b, c, s)
    sink = s
    call vectors(x, y, z, n * 7, r)
    call fixed(s)
    call move(ps, n, 0.1d0)
    call wave(x, y, z, mod(n, 20))
    call zz(ca, cb, n * 3)
    sink = s + r + c(1,1)
    deallocate (a, b, c)
    n = n + 1 + n / 5
  end do
end program
