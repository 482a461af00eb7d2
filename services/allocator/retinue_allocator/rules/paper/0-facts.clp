; What the rules know, and the one thing that they do.
;
; A candidate is a resident and a condition. For a patient, there is one for each resident; for a virtual case, one for
; each condition. Rules fire from the highest salience down, each passes over the candidates that another one beats,
; and the last one left is chosen.

(deftemplate decide
  (slot kind (allowed-symbols real virtual catch-up shared rare)))

; In whole months from each resident's own start.
(deftemplate programme
  (slot initiation) (slot length)
  (slot one-of-each-by) (slot three-of-each-by) (slot competent-by)
  (slot cases-goal))

(deftemplate candidate
  (slot id)
  (slot draw)            ; place in a seeded shuffle
  ; The resident
  (slot present)
  (slot months)
  (slot today)           ; cases today, not counting supplementary ones
  (slot patients-today)
  (slot of-the-19)       ; cases of all the graded conditions
  (slot overall)         ; cases of any condition
  ; The condition
  (slot graded)          ; one of the 19
  (slot on-shelf)        ; library cases that this resident could be given
  (slot hard-on-shelf)   ; those of them that are medium or difficult
  ; The two together. A case counts from when it is assigned, marked or not.
  (slot seen)
  (slot in-topic)
  (slot best-grade)
  (slot competent)
  (slot last-seen))      ; a day number; 0 for never

(deffunction pass-over (?candidate ?rule)
  (note-passed-over (fact-slot-value ?candidate id) ?rule)
  (retract ?candidate))

; A seeded draw breaks the last tie.
(defrule draw
  (declare (salience 1))
  ?c <- (candidate (draw ?n))
  (exists (candidate (draw ?m&:(< ?m ?n))))
  => (pass-over ?c draw))

(defrule choose
  (candidate (id ?id))
  => (note-chosen ?id))
