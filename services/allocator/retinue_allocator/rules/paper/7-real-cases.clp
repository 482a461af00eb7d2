; Table 7: a patient with one of the 19 conditions.

; r1. At least one case a day for each resident: fewest cases today.
(defrule r1-fewest-today
  (declare (salience 90))
  (decide (kind real))
  ?c <- (candidate (graded TRUE) (today ?n))
  (exists (candidate (today ?m&:(< ?m ?n))))
  => (pass-over ?c r1-fewest-today))

; r2. Patients come first: a virtual case goes only to a resident who has had no patient today.
(defrule r2-patients-first
  (declare (salience 190))
  (decide (kind virtual))
  ?c <- (candidate (patients-today ?n&:(> ?n 0)))
  => (pass-over ?c r2-patients-first))

; r3. One case of each condition for each resident.
(defrule r3-never-seen
  (declare (salience 80))
  (decide (kind real))
  ?c <- (candidate (graded TRUE) (seen ?n&:(> ?n 0)))
  (exists (candidate (seen 0)))
  => (pass-over ?c r3-never-seen))

; r4. Fewest cases of the condition, up to three.
(defrule r4-fewest-of-condition
  (declare (salience 70))
  (decide (kind real))
  (programme (cases-goal ?goal))
  ?c <- (candidate (graded TRUE) (seen ?n))
  (exists (candidate (seen ?m&:(< ?m (min ?n ?goal)))))
  => (pass-over ?c r4-fewest-of-condition))

; r5. Lowest best grade, among those who are not yet competent.
(defrule r5-lowest-grade
  (declare (salience 60))
  (decide (kind real))
  ?c <- (candidate (graded TRUE) (competent ?competent) (best-grade ?n))
  (exists (candidate (competent FALSE) (best-grade ?m&:(or ?competent (< ?m ?n)))))
  => (pass-over ?c r5-lowest-grade))

; r6. Oldest encounter with the condition.
(defrule r6-oldest-encounter
  (declare (salience 50))
  (decide (kind real))
  ?c <- (candidate (graded TRUE) (last-seen ?n))
  (exists (candidate (last-seen ?m&:(< ?m ?n))))
  => (pass-over ?c r6-oldest-encounter))

; r7. Fewest cases of the educational topic.
(defrule r7-fewest-in-topic
  (declare (salience 40))
  (decide (kind real))
  ?c <- (candidate (graded TRUE) (in-topic ?n))
  (exists (candidate (in-topic ?m&:(< ?m ?n))))
  => (pass-over ?c r7-fewest-in-topic))

; r8. Fewest cases of the condition, with no cap.
(defrule r8-fewest-of-condition
  (declare (salience 30))
  (decide (kind real))
  ?c <- (candidate (graded TRUE) (seen ?n))
  (exists (candidate (seen ?m&:(< ?m ?n))))
  => (pass-over ?c r8-fewest-of-condition))

; r9. Fewest cases of all 19 conditions.
(defrule r9-fewest-of-the-19
  (declare (salience 20))
  (decide (kind real))
  ?c <- (candidate (graded TRUE) (of-the-19 ?n))
  (exists (candidate (of-the-19 ?m&:(< ?m ?n))))
  => (pass-over ?c r9-fewest-of-the-19))
