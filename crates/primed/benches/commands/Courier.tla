------------------------------ MODULE Courier ------------------------------
(* Parcels go round the depots, a few at a time. Costs: a narrow, deep      *)
(* graph; states of about 1 KB; an action under an \E over a changing set.  *)
EXTENDS Naturals, FiniteSets

CONSTANTS Depots, Parcels

VARIABLES sent, van, stock, recent
vars == <<sent, van, stock, recent>>

Init ==
    /\ sent = 0
    /\ van = {}
    /\ stock = [depot \in 1..Depots |-> [count |-> 0, last |-> 0]]
    /\ recent = {}

Send ==
    /\ sent < Parcels /\ Cardinality(van) < 4
    /\ \A parcel \in van : parcel.id + 4 > sent
    /\ sent' = sent + 1
    /\ van' = van \cup {[id |-> sent + 1, to |-> (sent % Depots) + 1]}
    /\ UNCHANGED <<stock, recent>>

Deliver(parcel) ==
    /\ van' = van \ {parcel}
    /\ stock' = [stock EXCEPT ![parcel.to] = [count |-> @.count + 1, last |-> parcel.id]]
    /\ recent' = {id \in recent \cup {parcel.id} : id + 50 > sent - (sent % 10)}
    /\ UNCHANGED sent

Next == Send \/ \E parcel \in van : Deliver(parcel)
Spec == Init /\ [][Next]_vars /\ WF_vars(Next)

Busy == sent < Parcels \/ van # {}
AlwaysReturns == []<>Busy
=============================================================================
