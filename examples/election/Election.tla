------------------------------ MODULE Election ------------------------------
(* Leader election by majority, in numbered terms. A node that tires of    *)
(* waiting starts a new term and asks for votes. Each node votes at most   *)
(* once in a term, and any two majorities overlap, so no term has two      *)
(* leaders.                                                                *)
EXTENDS Naturals, FiniteSets

CONSTANTS Nodes, LastTerm

VARIABLES
    term,      \* The latest term that each node has taken part in.
    role,
    requests,  \* All requests for votes that were ever sent.
    votes      \* All votes that were ever cast.

\* Messages are never removed, and nothing forces a node to act on one. That
\* covers a network that delays, reorders, repeats and loses them.

vars == <<term, role, requests, votes>>

Terms == 1..LastTerm

TypeOK ==
    /\ term \in [Nodes -> 0..LastTerm]
    /\ role \in [Nodes -> {"follower", "candidate", "leader"}]
    /\ requests \subseteq [candidate : Nodes, term : Terms]
    /\ votes \subseteq [voter : Nodes, candidate : Nodes, term : Terms]

Init ==
    /\ term = [n \in Nodes |-> 0]
    /\ role = [n \in Nodes |-> "follower"]
    /\ requests = {}
    /\ votes = {}

\* A node votes only as it enters a term, and so only once in each.
Enter(n, t, candidate) ==
    /\ term[n] < t
    /\ term' = [term EXCEPT ![n] = t]
    /\ votes' = votes \cup {[voter |-> n, candidate |-> candidate, term |-> t]}

Campaign(n) ==
    /\ role[n] # "leader"
    /\ term[n] < LastTerm
    /\ Enter(n, term[n] + 1, n)
    /\ role' = [role EXCEPT ![n] = "candidate"]
    /\ requests' = requests \cup {[candidate |-> n, term |-> term[n] + 1]}

\* Even a leader steps down when it hears of a later term.
Vote(n) ==
    /\ \E r \in requests : Enter(n, r.term, r.candidate)
    /\ role' = [role EXCEPT ![n] = "follower"]
    /\ UNCHANGED requests

Supporters(n) ==
    {m \in Nodes : [voter |-> m, candidate |-> n, term |-> term[n]] \in votes}

Win(n) ==
    /\ role[n] = "candidate"
    /\ 2 * Cardinality(Supporters(n)) > Cardinality(Nodes)
    /\ role' = [role EXCEPT ![n] = "leader"]
    /\ UNCHANGED <<term, requests, votes>>

Next == \E n \in Nodes : Campaign(n) \/ Vote(n) \/ Win(n)

Spec == Init /\ [][Next]_vars

\* Two nodes may both think that they lead, but only in different terms.
OneLeaderPerTerm ==
    \A m, n \in Nodes :
        role[m] = "leader" /\ role[n] = "leader" /\ term[m] = term[n] => m = n
=============================================================================
