! Heat flow on a plate whose edges are held at fixed temperatures.
module heat
  use iso_c_binding
  implicit none
contains
  ! One Jacobi step. The result is the largest change of a cell.
  function relax(nx, ny, u, t) result(change) bind(c, name="heat_relax")
    integer(c_int), value :: nx, ny
    real(c_double), intent(inout) :: u(nx, ny), t(nx, ny)
    real(c_double) :: change
    integer :: i, j
    do j = 2, ny - 1
      do i = 2, nx - 1
        t(i, j) = (u(i-1, j) + u(i+1, j) + u(i, j-1) + u(i, j+1)) / 4
      end do
    end do
    change = maxval(abs(t(2:nx-1, 2:ny-1) - u(2:nx-1, 2:ny-1)))
    u(2:nx-1, 2:ny-1) = t(2:nx-1, 2:ny-1)
  end function
end module
