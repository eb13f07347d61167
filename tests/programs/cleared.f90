! Loops that become library calls, and one that is unrolled in another. Each routine runs 10 times.
subroutine clear(a, n)
  integer :: n, i
  real :: a(n)
  do i = 1, n                        ! @last
    a(i) = 0
  end do
end subroutine

real function restart(a, terms, n)
  integer :: n, i, k
  real :: a(n), terms(3)
  restart = 1
  do i = 1, n                        ! @first
    a(i) = 0
  end do
  do i = 1, n                        ! @outer
    do k = 1, 3                      ! @unrolled
      restart = terms(k) / (restart + 1)
    end do
  end do
end function

program main
  real :: x(1003), terms(3) = [1, 2, 3]
  real, external :: restart
  integer, volatile :: size = 1003, done = 0
  do while (done < 10)
    call clear(x, size)
    x(1) = restart(x, terms, size)
    done = done + 1
  end do
  print *, x(1)
end program
