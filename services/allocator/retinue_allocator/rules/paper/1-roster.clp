; Who can be given a case at all (section 3.2).

; Nothing goes to a resident who is away.
(defrule away
  (declare (salience 220))
  ?c <- (candidate (present FALSE))
  => (pass-over ?c away))

; The first two months are for study, with no evaluation.
(defrule initiation
  (declare (salience 210))
  (programme (initiation ?months))
  ?c <- (candidate (months ?m&:(< ?m ?months)))
  => (pass-over ?c initiation))

; The module lasts twelve months.
(defrule module-over
  (declare (salience 200))
  (programme (length ?months))
  ?c <- (candidate (months ?m&:(>= ?m ?months)))
  => (pass-over ?c module-over))
