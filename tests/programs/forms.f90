! Loops of Fortran, marked as in forms.c. It is only compiled.
module grids
contains
  subroutine relax(a, b, n)
    real :: a(n, n), b(n, n)
    do i = 1, n ! @loop tests
      if (a(i, 1) > 0) cycle
      a(:, i) = 2 ! @loop tests inside
    end do
    a = b + 1 ! @loop tests
    do i = 1, n, m ! @loop
      call inner
    end do
    do; do while (n > 3 .and. & ! @loop @loop tests inside
                a(n, 1) > 0)
        if (b(n, 1) > 0) cycle
        n = n - 1
      end do
      if (b(n, 2) > 1) exit
    end do
    print *, (a(i, 1) * 2, i = 1, n) ! @loop tests
    !$omp parallel do
    do i = 1, n ! @loop
      b(i, 1) = 2
      b(i, 2) = 3
    end do
  contains
    subroutine inner
      n = n + 1
    end subroutine
  end subroutine
end module

subroutine sub1(n)
  do ! @loop
    if (n > 5) exit
    n = n + 1
  end do
end subroutine

program top
  call sub1(k)
end program
