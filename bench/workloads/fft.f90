! Loops whose trips go from 1 to n/2: a radix-2 Fourier transform, there and back. Arguments: n, rounds.
module fourier
  implicit none
contains
  subroutine reorder(n, x)
    integer, intent(in) :: n
    complex(8), intent(inout) :: x(0:n-1)
    complex(8) :: kept
    integer :: i, j, bit
    j = 0
    do i = 1, n - 1
      bit = n / 2
      do while (iand(j, bit) /= 0)
        j = j - bit
        bit = bit / 2
      end do
      j = j + bit
      if (i < j) then
        kept = x(i)
        x(i) = x(j)
        x(j) = kept
      end if
    end do
  end subroutine

  subroutine transform(n, x, roots)
    integer, intent(in) :: n
    complex(8), intent(inout) :: x(0:n-1)
    complex(8), intent(in) :: roots(0:n/2-1)
    complex(8) :: turned
    integer :: half, first, k
    call reorder(n, x)
    half = 1
    do while (half < n)
      do first = 0, n - 1, 2 * half
        do k = 0, half - 1
          turned = roots(k * (n / (2 * half))) * x(first + half + k)
          x(first + half + k) = x(first + k) - turned
          x(first + k) = x(first + k) + turned
        end do
      end do
      half = 2 * half
    end do
  end subroutine
end module

program fft
  use fourier
  implicit none
  integer :: n, round, i
  complex(8), allocatable :: x(:), roots(:)
  n = argument(1, 64)
  allocate (x(n), roots(n / 2))
  do i = 1, n / 2
    roots(i) = exp(cmplx(0, -2 * acos(-1d0) * (i - 1) / n, 8))
  end do
  do i = 1, n
    x(i) = mod(i, 7)
  end do
  do round = 1, 2 * argument(2, 100000)
    call transform(n, x, roots)
    x = conjg(x) / sqrt(real(n, 8))
  end do
  print '(f12.1)', sum(real(x))
contains
  integer function argument(place, default)
    integer, intent(in) :: place, default
    character(20) :: text
    argument = default
    call get_command_argument(place, text)
    if (text /= '') read (text, *) argument
  end function
end program
