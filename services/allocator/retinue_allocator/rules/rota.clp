; The rota, which comes before any set of teaching rules.

(deftemplate rota (slot id) (slot is))

; An attending's choice outranks every rule.
(defrule named-by-attending
  (declare (salience 300))
  (rota (id ?id) (is named))
  => (note-chosen ?id) (halt))

; Not in this clinic today, or has already given this patient up.
(defrule cannot-take-it
  (declare (salience 290))
  (rota (id ?id) (is ?why&on-leave|in-theatre|day-off|holiday|between-blocks|checked-out|not-checked-in|other-site|handed-back))
  ?c <- (candidate (id ?id))
  => (pass-over ?c ?why))

; Nobody gets more graded cases in a day than the cap, unless the condition is too scarce to let go.
(defrule daily-cap
  (declare (salience 198))
  (rota (id ?id) (is at-cap))
  (not (scarce))
  ?c <- (candidate (id ?id) (graded TRUE))
  => (pass-over ?c daily-cap))

; A returning patient goes to someone who does not know the diagnosis already...
(defrule knows-the-patient
  (declare (salience 195))
  (rota (id ?id) (is knows-the-patient))
  ?c <- (candidate (id ?id))
  (exists (candidate (id ?other)) (not (rota (id ?other) (is knows-the-patient))))
  => (pass-over ?c knows-the-patient))

; ...or, where the director wants continuity, to someone who does.
(defrule follow-up
  (declare (salience 195))
  (exists (rota (id ?other) (is follows-the-patient)) (candidate (id ?other)))
  ?c <- (candidate (id ?id))
  (not (rota (id ?id) (is follows-the-patient)))
  => (pass-over ?c follow-up))
