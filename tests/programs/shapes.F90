! Loops of many shapes. Built with -DTRUTH, the program prints each loop's line and its true iterations.
#ifdef TRUTH
#define TICK truth(__LINE__ - 1) = truth(__LINE__ - 1) + 1
#else
#define TICK
#endif

module shapes
  implicit none
  integer(8) :: truth(1000) = 0
  real :: fixed(1024) = 1, source(1024) = 2
  complex :: waves(512) = 0
contains
  subroutine axpy(a, b, n)
    integer :: n, i
    real :: a(n), b(n)
    do i = 1, n
      TICK
      a(i) = a(i) + 0.5 * b(i)
    end do
  end subroutine

  subroutine assumed(a, b)
    real(8) :: a(:, :), b(:, :)
    integer :: i, j
    do j = 1, size(a, 2)
      TICK
      do i = 1, size(a, 1)
        TICK
        a(i, j) = 0.5d0 * a(i, j) + b(i, j)
      end do
    end do
  end subroutine

  real function dot(a, b, n)
    integer :: n, i
    real :: a(n), b(n)
    dot = 0
    do i = 1, n
      TICK
      dot = dot + a(i) * b(i)
    end do
  end function

  real function by_hand(a, b, n)
    integer :: n, i
    real :: a(n), b(n)
    by_hand = 0
    do i = 1, n - 3, 4
      TICK
      by_hand = by_hand + a(i) * b(i) + a(i + 1) * b(i + 1) + a(i + 2) * b(i + 2) + a(i + 3) * b(i + 3)
    end do
  end function

  integer function both(p, q, n)
    integer :: n, i, p(n), q(n)
    both = 0
    do i = 1, n
      TICK
      both = both + p(i) + q(i)
    end do
  end function

  subroutine product(a, b, c, n)
    integer :: n, i, j
    real(8) :: a(n), b(n, n), c(n)
    do j = 1, n
      TICK
      do i = 1, n
        TICK
        a(i) = a(i) + b(i, j) * c(j)
      end do
    end do
  end subroutine

  subroutine relax(a, b, n)
    integer :: n, i, j
    real(8) :: a(n, n), b(n, n)
    do j = 2, n - 1
      TICK
      do i = 2, n - 1
        TICK
        a(i, j) = (b(i - 1, j) + b(i + 1, j) + b(i, j - 1) + b(i, j + 1)) / 4
      end do
    end do
  end subroutine

  subroutine split(a, b, c, n)
    integer :: n, i
    real :: a(n), b(n), c(n)
    do i = 2, n
      TICK
      a(i) = a(i - 1) * 0.5 + 1
      c(i) = c(i) * b(i)
    end do
  end subroutine

  subroutine clear_and_scale(a, b, n)
    integer :: n, i
    real :: a(n), b(n)
    do i = 1, n
      TICK
      a(i) = 0
      b(i) = b(i) * 0.5
    end do
  end subroutine

  subroutine choose(p, q, n, up)
    integer :: n, i, p(n), q(n)
    logical :: up
    do i = 1, n
      TICK
      if (up) then
        p(i) = q(i) + 1
      else
        q(i) = iand(p(i), 255)
      end if
    end do
  end subroutine

  subroutine rotate(w, n)
    integer :: n, i
    complex :: w(n)
    do i = 1, n
      TICK
      w(i) = w(i) * (0.0, 1.0)
    end do
  end subroutine

  subroutine fixed_counts()
    integer :: i
    do i = 1, 1024
      TICK
      fixed(i) = fixed(i) * 0.5 + source(i)
    end do
    do i = 1, 512
      TICK
      waves(i) = waves(i) + (1.0, 2.0)
    end do
  end subroutine

  integer function find(p, n, wanted)
    integer :: n, p(n), wanted
    do find = 1, n
      TICK
      if (p(find) == wanted) exit
    end do
  end function

  integer function halvings(n)
    integer :: n, left
    halvings = 0
    left = n
    do while (left > 1)
      TICK
      left = left / 2
      halvings = halvings + 1
    end do
  end function

  subroutine norms(a, points, n)
    integer :: n, i, k
    real :: a(n), points(3, n)
    do i = 1, n
      TICK
      a(i) = 0
      do k = 1, 3
        TICK
        a(i) = a(i) + points(k, i) * points(k, i)
      end do
    end do
  end subroutine
end module

program main
  use shapes
  implicit none
  real :: x(1200) = 1, y(3600) = 1, z(1200) = 1
  real(8) :: u(64, 64) = 1, v(64, 64) = 1, w(64) = 1
  integer :: p(1200) = 1, q(1200) = 2, n, m, line
  real, volatile :: sink
  n = 0
  do while (n < 1100)
    TICK
    m = mod(n, 64)
    call axpy(x, y, n)
    call assumed(u(1:m, 1:m), v(1:m, 1:m))
    call assumed(u(1:m:2, 1:m), v(1:m:2, 1:m))
    sink = dot(x, y, n) + by_hand(x, y, n) + both(p, q, n) + find(q, n, 7) + halvings(n)
    call product(u, v, w, m)
    call relax(u, v, m)
    call split(x, y, z, n)
    call clear_and_scale(x, z, n)
    call choose(p, q, n, mod(n, 3) == 0)
    call rotate(waves, n / 3)
    call fixed_counts()
    call norms(x, y, n)
    n = n + 1 + n / 8
  end do
#ifdef TRUTH
  do line = 1, size(truth)
    if (truth(line) > 0) print '(i0, 1x, i0)', line, truth(line)
  end do
#endif
  if (sink < 0) print *, x, z, u, p, waves, fixed
end program
