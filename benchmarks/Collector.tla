------------------------------ MODULE Collector ------------------------------
(* A marking garbage collector beside a program that changes pointers.      *)
(* Costs: sets of pairs, a recursive closure in every state, SUBSET.        *)
EXTENDS Integers, FiniteSets

CONSTANTS N, MaxPointers

Objects == 1..N

VARIABLES pointers, grey, black
vars == <<pointers, grey, black>>

Targets(sources) == {pointer[2] : pointer \in {any \in pointers : any[1] \in sources}}

RECURSIVE Closure(_)
Closure(found) == IF Targets(found) \subseteq found THEN found ELSE Closure(found \cup Targets(found))
Reachable == Closure({1})

Init == pointers = {} /\ grey = {1} /\ black = {}

Link ==
    /\ Cardinality(pointers) < MaxPointers
    /\ \E from \in Reachable, to \in Objects :
          /\ <<from, to>> \notin pointers
          /\ pointers' = pointers \cup {<<from, to>>}
          /\ grey' = grey \cup ({to} \ black)
    /\ UNCHANGED black

Unlink == \E pointer \in pointers : pointers' = pointers \ {pointer} /\ UNCHANGED <<grey, black>>

Scan == \E batch \in SUBSET grey :
    /\ Cardinality(batch) \in 1..2
    /\ black' = black \cup batch
    /\ grey' = (grey \cup Targets(batch)) \ black'
    /\ UNCHANGED pointers

Restart == grey = {} /\ grey' = {1} /\ black' = {} /\ UNCHANGED pointers

Next == Link \/ Unlink \/ Scan \/ Restart
Spec == Init /\ [][Next]_vars

TypeOK == pointers \subseteq Objects \X Objects /\ grey \in SUBSET Objects /\ black \in SUBSET Objects
NothingLiveIsFreed == grey = {} => Reachable \subseteq black
=============================================================================
