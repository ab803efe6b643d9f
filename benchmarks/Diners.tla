------------------------------- MODULE Diners -------------------------------
(* Diners who take their lower fork first, and wait for it in a queue.      *)
(* Costs: a fairness condition and a leads-to property for each process.    *)
EXTENDS Integers, Sequences

CONSTANT N

Seats == 0..N - 1
Forks(seat) == IF seat = N - 1 THEN <<0, seat>> ELSE <<seat, seat + 1>>

VARIABLES phase, line
vars == <<phase, line>>

Init == phase = [seat \in Seats |-> "thinking"] /\ line = [fork \in Seats |-> <<>>]

Move(seat, from, to) == phase[seat] = from /\ phase' = [phase EXCEPT ![seat] = to]
Queue(seat, which) == line' = [line EXCEPT ![Forks(seat)[which]] = Append(@, seat)]
Holds(seat, which) == Head(line[Forks(seat)[which]]) = seat

Hunger(seat) == Move(seat, "thinking", "first") /\ Queue(seat, 1)
Dine(seat) ==
    \/ Move(seat, "first", "second") /\ Holds(seat, 1) /\ Queue(seat, 2)
    \/ Move(seat, "second", "eating") /\ Holds(seat, 2) /\ UNCHANGED line
    \/ Move(seat, "eating", "thinking") /\ line' = [line EXCEPT ![Forks(seat)[1]] = Tail(@), ![Forks(seat)[2]] = Tail(@)]

Next == \E seat \in Seats : Hunger(seat) \/ Dine(seat)
Spec == Init /\ [][Next]_vars /\ \A seat \in Seats : WF_vars(Dine(seat))

NeighboursTakeTurns == \A seat \in Seats : phase[seat] = "eating" => phase[(seat + 1) % N] # "eating"
NobodyStarves == \A seat \in Seats : phase[seat] = "first" ~> phase[seat] = "eating"
=============================================================================
