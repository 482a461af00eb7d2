; Table 10: one more virtual case a day for a resident who is behind. Table 9 then picks among the overdue conditions.

; r1s. After month 5, a condition never seen is overdue.
(defrule r1s-one-of-each
  (declare (salience 170))
  (decide (kind catch-up))
  (programme (one-of-each-by ?month))
  (candidate (id ?id) (months ?m&:(>= ?m ?month)) (seen 0))
  => (assert (overdue ?id)) (note-due ?id r1s-one-of-each))

; r4s. After month 7, so is one seen fewer than three times.
(defrule r4s-three-of-each
  (declare (salience 160))
  (decide (kind catch-up))
  (programme (three-of-each-by ?month) (cases-goal ?goal))
  (candidate (id ?id) (months ?m&:(>= ?m ?month)) (seen ?n&:(< ?n ?goal)))
  (not (overdue ?id))
  => (assert (overdue ?id)) (note-due ?id r4s-three-of-each))

; r5s. After month 9, so is one with no competence.
(defrule r5s-competent-in-each
  (declare (salience 150))
  (decide (kind catch-up))
  (programme (competent-by ?month))
  (candidate (id ?id) (months ?m&:(>= ?m ?month)) (competent FALSE))
  (not (overdue ?id))
  => (assert (overdue ?id) (needs-grade-7 ?id)) (note-due ?id r5s-competent-in-each))

; A condition that is on time needs no supplementary case.
(defrule on-time
  (declare (salience 140))
  (decide (kind catch-up))
  ?c <- (candidate (id ?id))
  (not (overdue ?id))
  => (pass-over ?c on-time))

; An easy case tops out at a grade of 6, so it cannot meet r5s.
(defrule only-easy-cases-on-shelf
  (declare (salience 110))
  (needs-grade-7 ?id)
  ?c <- (candidate (id ?id) (hard-on-shelf 0))
  => (pass-over ?c empty-shelf))

; Section 3.3. The rare classes wait until all three goals are met in all 19 conditions.
(defrule goals-come-first
  (declare (salience 170))
  (decide (kind rare))
  (programme (cases-goal ?goal))
  ?c <- (candidate (graded FALSE))
  (exists (candidate (graded TRUE) (competent ?competent) (seen ?n&:(or (< ?n ?goal) (not ?competent)))))
  => (pass-over ?c goals-come-first))

; Then one a day, until the resident has seen a case of each rare class.
(defrule one-of-each-rare-class
  (declare (salience 160))
  (decide (kind rare))
  ?c <- (candidate (graded ?graded) (seen ?n&:(or ?graded (> ?n 0))))
  => (pass-over ?c one-of-each-rare-class))
