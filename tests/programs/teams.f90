! OpenMP loops with each kind of schedule. Each runs n iterations, but for the nest.
program teams
  implicit none
  integer, volatile :: size = 1003, side = 61
  integer :: n, m, i, j
  real(8), allocatable :: a(:), b(:), grid(:, :)
  real(8) :: total
  n = size
  m = side
  allocate (a(n), b(n), grid(m, m), source=1d0)
  total = 0
  !$omp parallel do num_threads(2)
  do i = 1, n                        ! @static
    a(i) = b(i) * 0.5d0 + 1
  end do
  !$omp parallel do schedule(static, 50) num_threads(2)
  do i = 1, n                        ! @chunks
    b(i) = a(i) / 3
  end do
  !$omp parallel do schedule(dynamic, 50) num_threads(2)
  do i = 1, n                        ! @dynamic
    a(i) = 1 / (a(i) + 2)
  end do                             ! @dynamic-end
  !$omp parallel do reduction(+:total) num_threads(2)
  do i = 1, n                        ! @reduction
    total = total + a(i) * b(i)
  end do
  !$omp parallel do collapse(2) num_threads(2)
  do j = 1, m                        ! @collapsed
    do i = 1, m                      ! @collapsed-inner
      grid(i, j) = grid(i, j) + a(i)
    end do
  end do
  !$omp parallel num_threads(2)
  !$omp do
  do j = 1, m                        ! @rows
    do i = 1, m                      ! @row
      grid(i, j) = grid(i, j) * b(i)
    end do
  end do
  !$omp end parallel
  !$omp simd
  do i = 1, n                        ! @simd
    a(i) = a(i) + b(i)
  end do
  print '(3f12.4)', total, grid(9, 9), a(9)
end program
