; Who gets a patient with one of the 19 conditions. Each rule keeps those tied for best.

(defglobal ?*easy* = FALSE ?*goal* = 3)

(defrule graded-patient
  (declare (salience 100))
  (decide (kind real))
  (programme (easy ?easy) (cases-goal ?goal))
  (exists (candidate (graded TRUE)))
  => (bind ?*easy* ?easy) (bind ?*goal* ?goal) (assert (graded-patient)))

; What the case does for a resident's goals, from 0 to 3.
(deffunction gain (?c)
  (bind ?to-see (- ?*goal* (fact-slot-value ?c seen)))
  (bind ?to-prove (and (not (fact-slot-value ?c competent)) (= (fact-slot-value ?c unmarked) 0)))
  (if (not ?*easy*) then (return (+ (if ?to-prove then 2 else 0) (if (> ?to-see 0) then 1 else 0))))
  ; An easy case cannot show competence, so it spends one of three tries of a resident who has yet to.
  (if (<= ?to-see 0) then (return 0))
  (if (not ?to-prove) then (return 3))
  (- ?to-see 1))

(deffunction cases-today (?c) (fact-slot-value ?c today))
(deffunction patients-ahead (?c) (/ (fact-slot-value ?c ahead) 10))
(deffunction met-in-a-patient (?c) (min 1 (fact-slot-value ?c patients)))
(deffunction least-gain (?c) (- 0 (gain ?c)))
(deffunction nearness-to-goals (?c) (if (= (fact-slot-value ?c lacking) 0) then -1000 else (- 0 (fact-slot-value ?c lacking))))
(deffunction freshness (?c) (/ (fact-slot-value ?c chance) (+ 10 (fact-slot-value ?c days-since))))

; a1. Under a cap, a resident's last places of the day are kept for cases that they need.
(defrule a1-keep-places
  (declare (salience 95))
  (graded-patient)
  (programme (capped TRUE))
  ?c <- (candidate (today ?n&:(> ?n 0)) (lacking ?lacking&:(> ?lacking 0)))
  (test (= (gain ?c) 0))
  (not (scarce))
  => (pass-over ?c a1-keep-places))

; a2. A scarce condition goes to one who has never met it in a patient: the library cannot stand in for that.
(defrule a2-scarce
  (declare (salience 90))
  (graded-patient)
  (scarce)
  => (keep-least met-in-a-patient 0 a2-scarce))

; a3. Fewest cases today.
(defrule a3-fewest-today
  (declare (salience 80))
  (graded-patient)
  => (keep-least cases-today 0 a3-fewest-today))

; a4. Nobody runs far ahead of the others in patients.
(defrule a4-fair-share
  (declare (salience 70))
  (graded-patient)
  (programme (fair-within ?margin))
  => (keep-least patients-ahead ?margin a4-fair-share))

; a5. Whoever the case, at its level, takes furthest towards their goals.
(defrule a5-gains-most
  (declare (salience 60))
  (graded-patient)
  => (keep-least least-gain 0 a5-gains-most))

; a6. A case that nobody needs takes the place of a virtual one. It goes to one who has met their goals, or else to the
; furthest from them: those who are nearly through finish sooner, and then take such cases off the rest.
(defrule a6-least-held-up
  (declare (salience 50))
  (graded-patient)
  => (if (not (any-factp ((?c candidate)) (> (gain ?c) 0))) then (keep-least nearness-to-goals 0 a6-least-held-up)))

; a7. One who has never met the condition in a patient.
(defrule a7-first-patient
  (declare (salience 40))
  (graded-patient)
  => (keep-least met-in-a-patient 0 a7-first-patient))

; a8. The likeliest to have lost it: the weakest, and the longest since.
(defrule a8-most-faded
  (declare (salience 30))
  (graded-patient)
  => (keep-least freshness 0 a8-most-faded))
