! A loop for each thing that an optimizer can make of one. The tests choose the flags that provoke it.
module remade
  implicit none
  integer, parameter :: m = 61
  real :: p(4096) = 1, q(4096) = 1, r(4096) = 1, s(4096) = 1
  real(8) :: grid(m, m) = 1, other(m, m) = 1, line(m) = 1, weights(m) = 1
contains
  subroutine scale(a, b, n)
    real :: a(:), b(:)
    integer :: n, i
    do i = 1, n                      ! @scale
      a(i) = b(i) * 0.5 + 1
    end do
  end subroutine

  subroutine choose(a, b, n, up)
    integer :: n, i
    real :: a(n), b(n)
    logical, value :: up
    do i = 1, n                      ! @choose
      if (up) then
        a(i) = b(i) + 1
      else
        b(i) = a(i) * 0.5
      end if
    end do
  end subroutine

  subroutine lagging(a, b, n)
    integer :: n, i
    real :: a(n), b(n)
    do i = 1, n                      ! @lagging
      a(i) = b(i) / (a(i) + 1)
    end do
  end subroutine

  subroutine copy(a, b, n)
    integer :: n, i
    real :: a(n), b(n)
    do i = 1, n                      ! @copy
      a(i) = b(i)
    end do
  end subroutine

  real(8) function fraction_of(terms) result(value)
    real(8) :: terms(4)
    integer :: i
    value = 1
    do i = 1, 4                      ! @away
      value = terms(i) / (value + 1)
    end do
  end function

  real(8) function chain(terms, n) result(value)
    real(8) :: terms(3)
    integer :: n, i, k
    value = 1
    do i = 1, n                      ! @outer
      do k = 1, 3                    ! @unrolled
        value = terms(k) / (value + 1)
      end do
    end do
  end function

  integer function closed_form(n) result(total)
    integer :: n, i
    total = 0
    do i = 1, n                      ! @deleted
      total = total + 3
    end do
  end function

  subroutine fused()
    integer :: i
    do i = 1, 4096                   ! @first
      p(i) = q(i) * 3
    end do
    do i = 1, 4096                   ! @second
      r(i) = s(i) / (p(i) + 1)
    end do
  end subroutine

  subroutine jam(n)
    integer :: n, i, j
    do j = 1, n                      ! @jam
      do i = 1, n                    ! @jam-inner
        line(i) = line(i) + other(i, j) * weights(j)
      end do
    end do
  end subroutine

  subroutine columns()
    integer :: i, j
    do i = 1, m                      ! @columns
      do j = 1, m - 1                ! @columns-inner
        grid(i, j) = other(i, j) + 1
      end do
    end do
  end subroutine

  subroutine halve(a)
    real(8) :: a(:, :)
    a = a * 0.5d0                    ! @array
  end subroutine

  real function twice(a, b, n)
    integer :: n
    real :: a(n), b(n)
    twice = fold(a, n) + fold(b, n / 2)
  contains
    real function fold(c, count)
      integer :: count, i
      real :: c(count)
      fold = 1
      do i = 1, count                ! @fold
        fold = c(i) / (fold + 1)
      end do                         ! @fold-end
    end function
  end function

  subroutine parallel(a, n)
    integer :: n, i
    real :: a(n)
    !$omp parallel do schedule(dynamic, 100) num_threads(2)
    do i = 1, n                      ! @parallel
      a(i) = 1 / (a(i) + 2)
    end do                           ! @parallel-end
  end subroutine

  subroutine plain(a, b)
    real(8) :: a, b
    weights(1) = a / (b + 1)         ! @plain
    weights(2) = a * b               ! @plain-end
  end subroutine
end module
