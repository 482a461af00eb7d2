; What the simulator compares the rules with: a patient goes to anyone present, and a virtual case shows anything.

(defrule patients-first
  (declare (salience 190))
  (decide (kind ?kind&~real))
  ?c <- (candidate (patients-today ?n&:(or (neq ?kind virtual) (> ?n 0))))
  => (pass-over ?c patients-first))

(defrule empty-shelf
  (declare (salience 100))
  (decide (kind ~real))
  ?c <- (candidate (on-shelf 0))
  => (pass-over ?c empty-shelf))
