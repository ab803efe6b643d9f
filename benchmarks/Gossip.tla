------------------------------- MODULE Gossip -------------------------------
(* Replicas of a counter that merge the snapshots they send each other.     *)
(* Costs: function constructors and folds; a large symmetry group.          *)
EXTENDS Integers, FiniteSets, Functions, TLC

CONSTANTS Replicas, MaxIncrements, MaxInFlight

VARIABLES known, inFlight
vars == <<known, inFlight>>

Total(counts) == FoldFunction(+, 0, counts)
Truth == [replica \in Replicas |-> known[replica][replica]]
Join(a, b) == [replica \in Replicas |-> IF a[replica] > b[replica] THEN a[replica] ELSE b[replica]]

Init == known = [replica \in Replicas |-> [other \in Replicas |-> 0]] /\ inFlight = {}

Increment(replica) ==
    /\ Total(Truth) < MaxIncrements
    /\ known' = [known EXCEPT ![replica][replica] = @ + 1]
    /\ UNCHANGED inFlight

Send(from, to) ==
    /\ Cardinality(inFlight) < MaxInFlight /\ Join(known[from], known[to]) # known[to]
    /\ inFlight' = inFlight \cup {[to |-> to, counts |-> known[from]]}
    /\ UNCHANGED known

Merge == \E m \in inFlight :
    /\ known' = [known EXCEPT ![m.to] = Join(@, m.counts)]
    /\ inFlight' = inFlight \ {m}

Next == Merge \/ \E from \in Replicas : Increment(from) \/ \E to \in Replicas : Send(from, to)
Spec == Init /\ [][Next]_vars

Interchangeable == Permutations(Replicas)
NeverAhead == \A replica \in Replicas : Total(known[replica]) <= Total(Truth)
=============================================================================
