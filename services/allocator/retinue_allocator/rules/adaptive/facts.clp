; What the adaptive rules know. As in the paper's, a candidate is a resident and a condition.

(deftemplate decide
  (slot kind (allowed-symbols real virtual catch-up shared rare)))

(deftemplate programme
  (slot initiation) (slot length)
  (slot one-of-each-by) (slot three-of-each-by) (slot competent-by)
  (slot cases-goal)
  (slot fair-within)     ; in patients
  (slot best-guess)      ; in percent
  (slot capped)          ; the day has a cap
  (slot easy)            ; the patient's case is easy
  (slot lottery))        ; a seeded draw, from 0 to 9999

(deftemplate candidate
  (slot id)
  (slot draw)
  ; The resident
  (slot present)
  (slot months)
  (slot today)
  (slot patients-today)
  (slot overall)
  (slot ahead)           ; patients beyond an equal share of those who came while they were present, in tenths
  (slot lacking)         ; cases still needed over all conditions, if none is failed
  (slot real-share (default 0))  ; the percentage of their cases that are patients
  ; The condition
  (slot graded)
  (slot prevalence (default 0))  ; in a thousand of this clinic's patients
  (slot on-shelf)
  (slot hard-on-shelf)
  (slot hard-in-all)     ; with those that they have had, which return once the new ones are used up
  ; The two together
  (slot seen)
  (slot patients)        ; those seen that were real
  (slot competent)
  (slot unmarked)        ; medium and difficult cases that await their mark
  (slot chance)          ; of passing, in percent, from their grades and how hard those cases were for others
  (slot days-since)
  (slot same-topic)      ; as their last case
  (slot look-alike))     ; they confuse it with a condition that they have just seen

(deffunction pass-over (?candidate ?rule)
  (note-passed-over (fact-slot-value ?candidate id) ?rule)
  (retract ?candidate))

; Passes over every candidate whose measure is more than the margin above the least.
(deffunction keep-least (?measure ?margin ?rule)
  (bind ?least 1e9)
  (do-for-all-facts ((?c candidate)) TRUE (bind ?least (min ?least (funcall ?measure ?c))))
  (delayed-do-for-all-facts ((?c candidate)) (> (funcall ?measure ?c) (+ ?least ?margin)) (pass-over ?c ?rule)))

(deffunction place-in-draw (?c) (fact-slot-value ?c draw))

(defrule draw
  (declare (salience 1))
  => (keep-least place-in-draw 0 draw))

(defrule choose
  (candidate (id ?id))
  => (note-chosen ?id))
