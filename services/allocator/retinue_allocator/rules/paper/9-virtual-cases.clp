; Table 9: which condition a virtual case should show.

; Only what the library holds can be handed out.
(defrule empty-shelf
  (declare (salience 100))
  (decide (kind ~real))
  ?c <- (candidate (on-shelf 0))
  => (pass-over ?c empty-shelf))

; r3v. One case of each condition.
(defrule r3v-never-seen
  (declare (salience 80))
  (decide (kind virtual|catch-up))
  ?c <- (candidate (seen ?n&:(> ?n 0)))
  (exists (candidate (seen 0)))
  => (pass-over ?c r3v-never-seen))

; r4v. The condition with the fewest cases, up to three.
(defrule r4v-fewest-cases
  (declare (salience 70))
  (decide (kind virtual|catch-up))
  (programme (cases-goal ?goal))
  ?c <- (candidate (seen ?n))
  (exists (candidate (seen ?m&:(< ?m (min ?n ?goal)))))
  => (pass-over ?c r4v-fewest-cases))

; r5v. The lowest best grade, among the conditions with no competence yet.
(defrule r5v-lowest-grade
  (declare (salience 60))
  (decide (kind virtual|catch-up))
  ?c <- (candidate (competent ?competent) (best-grade ?n))
  (exists (candidate (competent FALSE) (best-grade ?m&:(or ?competent (< ?m ?n)))))
  => (pass-over ?c r5v-lowest-grade))

; r6v. The oldest encounter.
(defrule r6v-oldest-encounter
  (declare (salience 50))
  (decide (kind virtual|catch-up))
  ?c <- (candidate (last-seen ?n))
  (exists (candidate (last-seen ?m&:(< ?m ?n))))
  => (pass-over ?c r6v-oldest-encounter))

; r7v. The fewest cases, with no cap.
(defrule r7v-fewest-cases
  (declare (salience 40))
  (decide (kind virtual|catch-up))
  ?c <- (candidate (seen ?n))
  (exists (candidate (seen ?m&:(< ?m ?n))))
  => (pass-over ?c r7v-fewest-cases))
