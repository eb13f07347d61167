! Calls the loops of remade.f90 from another file, so that they are not inlined here.
program main
  use remade
  implicit none
  integer, parameter :: n = 1003
  real :: x(n + 1) = 1, y(n + 1) = 1, z(n + 1) = 1, wide(2 * n) = 1
  real(8) :: total = 0
  integer :: round
  do round = 1, 10
    call scale(x(2:), wide(::merge(2, 1, round > 8)), n)
    call choose(x, y, n, round <= 3)
    call lagging(z, y, n)
    call copy(z, x, n)
    call fused()
    call jam(m)
    call columns()
    call halve(grid)
    call parallel(z, n)
    call plain(1d0, 2d0)
    total = total + fraction_of(line) + chain(line, n) + closed_form(n) + twice(x, y, n)
  end do
  print *, total, z(9), r(9), grid(9, 9)
end program
