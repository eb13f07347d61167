program scopes
  implicit none
  character(len=20) :: padded = 'solve'
  double precision :: x = 1
  integer :: round, i
  do round = 1, 5
    if (round == 1) call pa_pause()
    if (round == 3) call pa_resume()
    call pa_start(padded)
    do i = 1, 100000               ! @inner
      x = 1 / (x + round)
    end do
    call pa_stop('solve')
  end do
  print '(f6.3)', x
end program
