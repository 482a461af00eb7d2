; Which condition a virtual case shows, and how hard a case of it.
;
; The paper's order can be worked out by the resident, who then knows the answer. So these rules weigh every condition
; and draw by weight, and no condition's chance passes the programme's best guess.

(defrule patients-first
  (declare (salience 190))
  (decide (kind virtual))
  ?c <- (candidate (patients-today ?n&:(> ?n 0)))
  => (pass-over ?c r2-patients-first))

(defrule empty-shelf
  (declare (salience 100))
  (decide (kind ~real))
  ?c <- (candidate (on-shelf 0))
  => (pass-over ?c empty-shelf))

; With a patient nearly every day there are no virtual cases, and scarce conditions would wait for Table 10's months.
(defrule crowded-out
  (declare (salience 145))
  (decide (kind catch-up))
  (programme (cases-goal ?goal))
  (candidate (id ?id) (real-share ?share&:(> ?share 70)) (prevalence ?prevalence&:(< ?prevalence 50))
             (competent ?competent) (seen ?n&:(or (< ?n ?goal) (not ?competent))))
  (not (overdue ?id))
  => (assert (overdue ?id)) (note-due ?id crowded-out))

; Table 10 still says when a resident is behind. Their extra case is drawn like any other, or it would give itself away.
(defrule on-time
  (declare (salience 99))
  (decide (kind catch-up))
  (not (and (overdue ?id) (candidate (id ?id))))
  ?c <- (candidate)
  => (pass-over ?c on-time))

; v1. Cases still needed: up to three, and one more for competence unless a mark is awaited or none would count.
(deffunction needed (?c ?goal)
  (bind ?to-prove (and (not (fact-slot-value ?c competent))
                       (= (fact-slot-value ?c unmarked) 0)
                       (> (+ (fact-slot-value ?c hard-on-shelf) (fact-slot-value ?c hard-in-all)) 0)))
  (max (- ?goal (fact-slot-value ?c seen)) (if ?to-prove then 1 else 0)))

; v2. Leave to patients what they will bring before the resident is through: the library is for the scarce.
(deffunction left-to-the-library (?c ?needed)
  (bind ?coming (* (fact-slot-value ?c lacking) (/ (fact-slot-value ?c real-share) 100) (/ (fact-slot-value ?c prevalence) 1000)))
  (* ?needed (exp (- 0 (/ (* 3 ?coming) ?needed)))))

; v3. What can be failed comes first: a failure found early is made good alongside the rest, and not at the end.
(deffunction risk (?c) (if (fact-slot-value ?c competent) then 1 else 12))

; v4. Spacing: not what they saw in the last few days.
(deffunction spacing (?c) (** (min 1 (/ (+ 1 (fact-slot-value ?c days-since)) 8)) 2))

; v5. Interleaving: another topic than last time, except for a look-alike of what they have just seen.
(deffunction contrast (?c)
  (if (fact-slot-value ?c look-alike) then (return 2))
  (if (fact-slot-value ?c same-topic) then 0.6 else 1))

; v6. Review what is weakest and longest unseen.
(deffunction fading (?c)
  (** (* (- 1.1 (/ (fact-slot-value ?c chance) 100)) (+ 1 (min 120 (fact-slot-value ?c days-since)))) 4))

; v7. Shares out a whole chance by weight. What would pass the cap goes to the next in weight.
(deffunction odds-of (?weights ?cap)
  (bind ?scale 0)
  (bind ?capped -1)
  (bind ?count 0)
  (while (> ?count ?capped)
    (bind ?capped ?count)
    (bind ?rest 0)
    (foreach ?weight ?weights (if (< (* ?weight ?scale) ?cap) then (bind ?rest (+ ?rest ?weight))))
    (if (> ?rest 0) then (bind ?scale (max ?scale (/ (- 1 (* ?capped ?cap)) ?rest))))
    (bind ?count 0)
    (foreach ?weight ?weights (if (>= (* ?weight ?scale) ?cap) then (bind ?count (+ ?count 1)))))
  (bind ?odds (create$))
  (foreach ?weight ?weights (bind ?odds (create$ ?odds (min ?cap (* ?weight ?scale)))))
  ?odds)

(defrule weighted-draw
  (declare (salience 50))
  (decide (kind virtual|catch-up))
  (programme (cases-goal ?goal) (best-guess ?best-guess) (lottery ?lottery))
  (exists (candidate))
  =>
  (bind ?candidates (find-all-facts ((?c candidate)) TRUE))
  (bind ?weights (create$))
  (foreach ?c ?candidates
    (bind ?needed (needed ?c ?goal))
    ; Any need outweighs any review.
    (bind ?weight (if (> ?needed 0) then (* 1e14 (+ 0.002 (left-to-the-library ?c ?needed)) (risk ?c) (spacing ?c))
                                    else (fading ?c)))
    (bind ?weights (create$ ?weights (* ?weight (contrast ?c)))))
  (bind ?odds (odds-of ?weights (max (/ ?best-guess 100) (/ 1 (length$ ?weights)))))
  (note-odds (implode$ ?odds))
  (bind ?left (/ ?lottery 10000))
  (foreach ?c ?candidates
    (bind ?drawn ?c)
    (bind ?left (- ?left (nth$ ?c-index ?odds)))
    (if (< ?left 0) then (break)))
  (assert (drawn (fact-slot-value ?drawn id))))

; v8. Until competence is shown, never an easy case, and one that they will probably pass.
(defrule v8-a-case-that-counts
  (declare (salience 40))
  (drawn ?id)
  (candidate (id ?id) (competent FALSE))
  => (note-want TRUE 80) (note-chosen ?id) (halt))

; v9. After that, one that stretches them.
(defrule v9-a-case-that-stretches
  (declare (salience 30))
  (drawn ?id)
  => (note-want FALSE 65) (note-chosen ?id) (halt))
