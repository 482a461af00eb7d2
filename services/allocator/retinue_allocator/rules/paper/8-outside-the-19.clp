; Table 8: a patient with a condition outside the 19.

; r3b. Fewest cases today.
(defrule r3b-fewest-today
  (declare (salience 90))
  (decide (kind real))
  ?c <- (candidate (graded FALSE) (today ?n))
  (exists (candidate (today ?m&:(< ?m ?n))))
  => (pass-over ?c r3b-fewest-today))

; r3b, second half. Once in the library, the patient's case goes to each of the other residents.
(defrule r3b-share
  (declare (salience 190))
  (decide (kind shared))
  ?c <- (candidate (on-shelf 0))
  => (pass-over ?c r3b-share))

; r4b. Fewest cases of all conditions.
(defrule r4b-fewest-overall
  (declare (salience 80))
  (decide (kind real))
  ?c <- (candidate (graded FALSE) (overall ?n))
  (exists (candidate (overall ?m&:(< ?m ?n))))
  => (pass-over ?c r4b-fewest-overall))
